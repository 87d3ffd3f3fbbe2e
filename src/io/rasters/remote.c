/* Rasters that are not local files. The checks here only give early and clear messages; what keeps
 * GDAL off the network is in gdal_thread.c. */
#include "io/rasters/raster.h"

#include "base/maths.h"

#include <string.h>

/* A level with no more cells than this along its side is cheap to fetch whole. */
#define SMALL_SIDE 512u

trl_status raster_find_remote(raster *r, trl_error *error) {
    if (!r->allow_network)
        return FAIL(error, TRL_ERROR_FILE,
                    "it is not a local file, and the network is off; " NETWORK_ADVICE);
    /* Given a bare URL, GDAL would download all of it. */
    bool url = strncasecmp(r->name, "http", 4) == 0 || strncasecmp(r->name, "ftp:", 4) == 0;
    snprintf(r->open_name, sizeof r->open_name, "%s%s", url ? "/vsicurl/" : "", r->name);
    r->remote = true;
    return TRL_OK;
}

bool describes_service(const char *file) {
    static const char *const marks[] = {"<GDAL_WMS", "<GDAL_WMTS", "<WCS_GDAL", "stac_version"};
    char start[4096];
    file_start(file, start, sizeof start);
    /* A mosaic of local files can quote these in its metadata. */
    for (size_t k = 0; k < COUNT_OF(marks) && !strstr(start, "<VRTDataset"); k++)
        if (strstr(start, marks[k]))
            return true;
    return false;
}

uint32_t raster_remote_levels(const raster *r, GDALDatasetH dataset) {
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, 1);
    uint32_t longer = MAX(r->source.width, r->source.height), levels = 0;
    /* A mosaic has no overviews of its own, but reads those of its members. */
    double coarsest = strcmp(r->format, "VRT") == 0 ? INFINITY : 1;
    for (int k = 0; k < gdal.GDALGetOverviewCount(band); k++) {
        GDALRasterBandH overview = gdal.GDALGetOverview(band, k);
        if (overview)
            coarsest =
                greater(coarsest, (double)r->source.width / gdal.GDALGetRasterBandXSize(overview));
    }
    while (longer >> levels > SMALL_SIDE && MIN(r->source.width, r->source.height) >> levels > 1 &&
           ldexp(1.8, (int)levels) < coarsest)
        levels++;
    if (longer >> levels > 4 * SMALL_SIDE)
        host_log(&r->host, TRL_LOG_WARNING,
                 "%s: it has too few overviews, so a picture will fetch much of it; convert it "
                 "with gdal_translate -of COG",
                 r->name);
    return levels;
}
