/* What the writers of pictures share. */
#ifndef IO_PICTURES_WRITE_H
#define IO_PICTURES_WRITE_H

#include "base/status.h"

#include <terrella/io.h>

#include <stdio.h>

/* Fails, naming the file, unless there are pixels and they are within the limit. */
trl_status picture_check(const char *file, const void *pixels, uint32_t width, uint32_t height,
                         trl_error *error);

/* png.c and jpeg.c. Both leave alpha out, and are false on failure. */
bool write_png(FILE *stream, const trl_image *image);
bool write_jpeg(FILE *stream, const trl_image *image);

typedef struct png_levels {
    uint32_t width, height;
    uint32_t channels; /* 1 or 3 */
    bool is_wide;      /* 16 bits, not 8 */
    const uint16_t *levels;
} png_levels;

bool write_png_levels(FILE *stream, const png_levels *image);

#endif
