/* Calling GDAL without letting it print, and reading its datasets as heights or colours. */
#ifndef IO_GDAL_USE_H
#define IO_GDAL_USE_H

#include "io/files.h"
#include "io/gdal_functions.h"

/* From enter to leave, GDAL's first error on this thread is kept here. */
typedef struct gdal_scope {
    bool failed, named;
    char message[700];
} gdal_scope;

/* GDAL must have been loaded. */
void gdal_enter(gdal_scope *scope);
void gdal_leave(void);

/* What GDAL said, or else `fallback`. */
static inline const char *gdal_reason(const gdal_scope *scope, const char *fallback) {
    return scope->failed ? scope->message : fallback;
}

/* How a dataset's bands become sRGB and alpha. */
typedef struct colour_bands {
    int bands[3];
    double white; /* the value of full brightness */
    bool linear, has_palette;
    uint8_t palette[256][4];
} colour_bands;

void colour_bands_choose(GDALDatasetH dataset, bool linear, colour_bands *how);

/* Both are false on failure. Voids, by the band's mask, come out as alpha 0 or as NaN. */
bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *window, uint8_t *pixels);
bool read_values(const trl_host *host, GDALRasterBandH band, const double *nodata,
                 const trl_window *window, float *values);

/* Decodes an image file's bytes. Free the pixels with the host. */
trl_status decode_image(const trl_host *host, const char *name, const void *bytes, size_t size,
                        trl_image *image, trl_error *error);

#endif
