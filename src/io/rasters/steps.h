/* The steps of opening and reading a raster, for the files of this folder alone. Whatever takes a
 * dataset or a scope must be called within a job of gdal_run. */
#ifndef IO_RASTERS_STEPS_H
#define IO_RASTERS_STEPS_H

#include "io/rasters/raster.h"

/* find.c */

/* Works out `open_name` and opens it. Unless `dataset` is left NULL it must be closed, even after a
 * failure. */
trl_status raster_find(raster *r, const trl_raster_desc *desc, const gdal_scope *scope,
                       GDALDatasetH *dataset, trl_error *error);

/* Opens `open_name` once more, with these of GDAL's flags, or gives NULL. */
GDALDatasetH raster_open_dataset(const raster *r, unsigned flags);

/* headerless.c */

/* Whether the desc, or the file's name, says that it is bare cells. */
bool raster_is_headerless(const trl_raster_desc *desc);

/* Sets `open_name` to a VRT that gives such a file's size and type. */
trl_status raster_describe_headerless(raster *r, const trl_raster_desc *desc, uint64_t file_size,
                                      trl_error *error);

/* remote.c */

#define NETWORK_ADVICE "allow it with --allow-network (allow_network in C)"

/* Sets `open_name` for a URL, if the network is allowed. */
trl_status raster_find_remote(raster *r, trl_error *error);

/* Whether a local file only says where a web service is. */
bool describes_service(const char *file);

/* How many coarser levels the server can give. */
uint32_t raster_remote_levels(const raster *r, GDALDatasetH dataset);

/* Gives `status` back, with advice added to a failure that the lack of a network may explain. */
trl_status raster_advise_network(const raster *r, trl_status status, trl_error *error);

/* values.c */

/* Chooses the band, and works out what its values mean. */
trl_status raster_interpret_values(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                   trl_error *error);

/* place.c */

/* Works out its body, and which cell is at which place. */
trl_status raster_place(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                        const gdal_scope *scope, trl_error *error);

/* cache.c */

/* A name in the user's cache folder that changes when the file does, or the way that it is read.
 * False if nothing of it can be kept. */
bool raster_cache_path(const raster *r, GDALDatasetH dataset, const char *ending,
                       char path[PATH_SIZE]);

/* unpack.c */

/* If the format cannot be read out of order, copies its cells into memory or the cache folder, and
 * then closes `dataset` and sets it to NULL. */
trl_status raster_unpack(raster *r, GDALDatasetH *dataset, const gdal_scope *scope,
                         trl_error *error);

/* source.c */

/* False on failure. */
bool raster_read_window(const raster *r, GDALDatasetH dataset, const trl_window *window,
                        void *cells);

/* The `read` and `locate` of its trl_source, for any thread. `user` is the raster. */
trl_status raster_source_read(void *user, const trl_window *window, void *cells, trl_error *error);
trl_status raster_source_locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                                trl_error *error);

#endif
