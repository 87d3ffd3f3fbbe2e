/* The state of every file that a raster's cells come from. */
#ifndef IO_RASTERS_CACHE_INPUTS_H
#define IO_RASTERS_CACHE_INPUTS_H

#include "io/gdal/cells.h"

/* Gives a hash that changes when the file `name` does, or any sidecar or member of it, however
 * deep. False if some cannot be accounted for. It must be called within a job of gdal_run. */
bool hash_raster_files(const trl_host *host, GDALDatasetH dataset, const char *name,
                       uint64_t *hash);

#endif
