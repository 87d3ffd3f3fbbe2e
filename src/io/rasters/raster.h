/* A raster file as a source of heights, colours or a mask. */
#ifndef IO_RASTERS_RASTER_H
#define IO_RASTERS_RASTER_H

#include "io/common/files.h"
#include "io/gdal/colours.h"
#include "io/gdal/geotransform.h"
#include "io/gdal/thread.h"

/* Neither a dataset nor a transformation may be used by two threads at once, so each thread borrows
 * one of its own. */
#define MAX_HANDLES 8
typedef struct handle_pool {
    void *idle[MAX_HANDLES];
    uint32_t idle_count;
    uint32_t total_count; /* with those that are borrowed */
} handle_pool;

typedef struct raster {
    trl_source source; /* what a world is given */
    trl_host outer_host;
    trl_host host; /* for jobs; it calls the outer one */
    trl_raster_use use;
    bool detect_imagery; /* a colour picture is imagery, whatever use was asked for */
    bool allow_network;

    /* The file. */
    char name[PATH_SIZE];
    char open_name[3 * PATH_SIZE]; /* what GDAL is given, which may be the text of a VRT */
    char format[64];
    bool remote;                  /* it, or a member of its mosaic, is not a local file */
    char pyramid_file[PATH_SIZE]; /* where the world may keep its coarser levels */
    uint8_t *unpacked;            /* all its cells, for a format that cannot be read out of order */

    /* Its values. */
    int band; /* from 1 */
    GDALDataType type;
    bool has_nodata;
    double nodata;
    char unit[32];        /* of elevation */
    colour_bands colours; /* of imagery */
    double *classes;      /* of a mask: the values that count as 1 */
    size_t class_count;

    /* Its place. */
    trl_body body;
    bool georeferenced;
    char system_name[128];
    char *system_wkt;                       /* or NULL */
    double metres_per_unit;                 /* of flat ground's system; 1 on a globe */
    OGRCoordinateTransformationH transform; /* into its own system, or NULL; only ever cloned */
    double middle_longitude; /* its longitudes lie within 180 degrees of this; NaN if it has none */
    double to_cell[GEO_SIZE]; /* from its own system */

    /* Once it is open, only these change. */
    system_mutex lock;
    system_condition handle_returned;
    handle_pool datasets, transforms;
} raster;

/* On success the raster is owned by its source, whose release function frees it. */
trl_status raster_open(const trl_raster_desc *desc, raster **opened, trl_error *error);

/* The same, but a colour picture is opened as imagery, whatever the desc's use is. */
trl_status raster_open_as_found(const trl_raster_desc *desc, raster **opened, trl_error *error);

#endif
