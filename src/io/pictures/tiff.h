/* Writing a TIFF, with or without a place. */
#ifndef IO_PICTURES_TIFF_H
#define IO_PICTURES_TIFF_H

#include "io/common/output.h"
#include "io/gdal/scope.h"

#include <math.h>

typedef struct tiff {
    uint32_t width, height, bands;
    GDALDataType type; /* of four bytes */
    const void *values;
    const double *transform; /* these three may be NULL */
    OGRSpatialReferenceH system;
    char **metadata;
} tiff;

trl_status write_tiff(const char *file, const tiff *t, trl_error *error);

#endif
