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

#endif
