/* Rasters that are not local files. The checks here only give early and clear messages; what keeps
 * GDAL off the network is in gdal/confine.c. */
#include "base/maths.h"
#include "base/urls.h"
#include "io/rasters/steps.h"

#include <string.h>

/* In cells along a level's longer side. One up to the first is cheap to fetch whole, and one over
 * the second draws a warning. */
#define CHEAP_SIDE 512u
#define COSTLY_SIDE 2048u

/* An overview is about twice as coarse as the one before, but its size is rounded. */
#define MIN_OVERVIEW_STEP 1.8

/* How much of a file's start is searched for the marks of a web service. */
#define SEARCHED_BYTES 4096

trl_status raster_find_remote(raster *r, trl_error *error) {
    if (!r->allow_network)
        return FAIL(error, TRL_ERROR_FILE,
                    "it is not a local file, and the network is off; " NETWORK_ADVICE);
    /* Given a bare URL, GDAL would download all of it. */
    bool is_url = strncasecmp(r->name, "http", 4) == 0 || strncasecmp(r->name, "ftp:", 4) == 0;
    snprintf(r->open_name, sizeof r->open_name, "%s%s", is_url ? "/vsicurl/" : "", r->name);
    r->remote = true;
    redact_urls(r->name);
    return TRL_OK;
}

bool describes_service(const char *file) {
    static const char *const marks[] = {"<GDAL_WMS", "<GDAL_WMTS", "<WCS_GDAL", "stac_version"};
    char start[SEARCHED_BYTES];
    file_start(file, start, sizeof start);
    /* A mosaic of local files can quote these in its metadata. */
    if (strstr(start, "<VRTDataset"))
        return false;
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (strstr(start, marks[k]))
            return true;
    return false;
}

/* How many of the file's cells lie across one of its coarsest overview's. */
static double coarsest_overview(const raster *r, GDALDatasetH dataset) {
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, 1);
    /* A mosaic has no overviews of its own, but reads those of its members. */
    double coarsest = strcmp(r->format, "VRT") == 0 ? INFINITY : 1;
    for (int k = 0; k < gdal.GDALGetOverviewCount(band); k++) {
        GDALRasterBandH overview = gdal.GDALGetOverview(band, k);
        if (overview)
            coarsest =
                greater(coarsest, (double)r->source.width / gdal.GDALGetRasterBandXSize(overview));
    }
    return coarsest;
}

uint32_t raster_remote_levels(const raster *r, GDALDatasetH dataset) {
    double coarsest = coarsest_overview(r, dataset);
    uint32_t longer = MAX(r->source.width, r->source.height);
    uint32_t shorter = MIN(r->source.width, r->source.height);
    uint32_t levels = 0;
    while (longer > CHEAP_SIDE && shorter > 1 && ldexp(MIN_OVERVIEW_STEP, (int)levels) < coarsest) {
        levels++;
        longer /= 2;
        shorter /= 2;
    }
    if (longer > COSTLY_SIDE)
        raster_note(r, TRL_LOG_WARNING,
                    "it has too few overviews, so a picture will fetch much of it; convert it "
                    "with gdal_translate -of COG");
    return levels;
}

/* The guard itself is silent, so its refusals are known by what GDAL could not open. */
trl_status raster_advise_network(const raster *r, trl_status status, trl_error *error) {
    if (status == TRL_OK || !error)
        return status;
    redact_urls(error->message);
    if (r->allow_network)
        return status;
    bool names_remote_file = strstr(error->message, "/vsi") || strstr(error->message, "://");
    if (!names_remote_file || strstr(error->message, NETWORK_ADVICE))
        return status;
    trl_error cause = *error;
    return FAIL(error, status, "%.800s; if that needs the network, " NETWORK_ADVICE, cause.message);
}
