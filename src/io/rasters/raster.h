/* A raster file as a source. */
#ifndef IO_RASTERS_RASTER_H
#define IO_RASTERS_RASTER_H

#include "io/gdal/cells.h"
#include "io/gdal/thread.h"

#include <pthread.h>

/* Neither a dataset nor a transformation may be used by two threads at once, so each thread borrows
 * one of its own. */
#define MOST_HANDLES 8
typedef struct handle_pool {
    void *idle[MOST_HANDLES];
    uint32_t idle_count, made;
} handle_pool;

typedef struct raster {
    trl_host outer_host, host; /* the second is for jobs, and calls the first */
    bool allow_network;
    bool remote; /* it, or a member of its mosaic, is not a local file */
    trl_source source;
    trl_raster_use use;
    bool use_as_found;
    char name[PATH_SIZE], pyramid[PATH_SIZE];
    char open_name[3 * PATH_SIZE]; /* what GDAL is given */
    char format[64], unit[32], system[128];
    int band;
    GDALDataType type;
    bool has_nodata;
    double nodata;
    colour_bands colours;
    double *classes;
    size_t class_count;
    uint8_t *cells; /* all of them, for a format that cannot be read out of order */

    trl_body body;
    bool georeferenced;
    char *crs;         /* as WKT, or NULL */
    double to_cell[6]; /* from the file's own coordinates */
    double place_unit; /* metres in a unit of flat ground's system */
    double middle_x;   /* a geographic file's longitudes are taken within 180 degrees of this; else
                          NaN */
    OGRCoordinateTransformationH transform; /* only ever cloned; NULL if none is needed */
    double centre[2], reach, cell_size;

    pthread_mutex_t lock;
    pthread_cond_t returned;
    handle_pool datasets, transforms;
} raster;

/* On success the raster is owned by its source, whose release function frees it. */
trl_status raster_open(const trl_raster_desc *desc, raster **made, trl_error *error);

/* The same, but a colour picture is opened as imagery, whatever the desc's use is. */
trl_status raster_open_as_found(const trl_raster_desc *desc, raster **made, trl_error *error);

/* raster_file.c: opens the dataset, working out `open_name`, and unpacks it if that is needed. */
trl_status raster_find(raster *r, const trl_raster_desc *desc, const gdal_scope *scope,
                       GDALDatasetH *dataset, trl_error *error);
trl_status raster_unpack(raster *r, GDALDatasetH *dataset, const gdal_scope *scope,
                         trl_error *error);
uint64_t raster_identity(const raster *r, GDALDatasetH dataset);

/* Opens `open_name` once more, or gives NULL. */
GDALDatasetH raster_open_dataset(const raster *r, unsigned flags);

/* raster_remote.c */
#define NETWORK_ADVICE "allow it with --allow-network (allow_network in C)"
trl_status raster_find_remote(raster *r, trl_error *error);
bool describes_service(const char *file);
uint32_t raster_remote_levels(const raster *r, GDALDatasetH dataset);

/* raster_values.c */
trl_status raster_values(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                         trl_error *error);

/* raster_place.c */
trl_status raster_place(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                        const gdal_scope *scope, trl_error *error);
void raster_to_cells(const raster *r, OGRCoordinateTransformationH transform, size_t count,
                     const double (*at)[2], double (*cells)[2]);

/* raster.c: false on failure. */
bool raster_read(const raster *r, GDALDatasetH dataset, const trl_window *window, void *cells);

#endif
