/* Writing a TIFF, with or without a place. */
#ifndef IO_PICTURES_TIFF_H
#define IO_PICTURES_TIFF_H

#include "io/gdal/functions.h"

typedef struct tiff_image {
    uint32_t width, height, bands;
    GDALDataType type;  /* GDT_Float32, GDT_UInt32 or GDT_UInt16 */
    const void *values; /* `bands` of them for each pixel in turn, in rows from the top */

    /* Each of these may be NULL. */
    const char *unit; /* of the values */
    const double *geotransform;
    OGRSpatialReferenceH system;
    char **metadata; /* "KEY=value" strings, and then NULL */
} tiff_image;

/* Whole or not at all. It loads GDAL if need be. */
trl_status write_tiff(const char *file, const tiff_image *image, trl_error *error);

#endif
