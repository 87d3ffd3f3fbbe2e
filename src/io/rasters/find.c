/* From a raster's name to one of GDAL's datasets, or to the reason why there is none. */
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GZIP_MAGIC "\x1f\x8b"
#define CLASSIC_NETCDF_MAGIC "CDF"

/* What a local file turned out to be. */
typedef enum file_kind { ORDINARY_FILE, HEADERLESS_FILE, FOLDER } file_kind;

/* 0 for the name that is most likely to be of heights, and the most for one that is not listed. */
static size_t rank_of_variable(const char *subdataset) {
    static const char *const likely[] = {":elevation", ":z",       ":height", ":topo", ":dem",
                                         ":altitude",  ":surface", ":bed",    ":band1"};
    const char *variable = strrchr(subdataset, ':');
    for (size_t rank = 0; variable && rank < COUNT_OF(likely); rank++)
        if (strcasecmp(variable, likely[rank]) == 0)
            return rank;
    return COUNT_OF(likely);
}

/* A netCDF or HDF file with several variables: takes the one named like heights, else the first.
 * GDAL lists each as SUBDATASET_1_NAME=NETCDF:"file":variable. */
static void choose_variable(raster *r, GDALDatasetH container) {
    const char *best = NULL;
    for (char **item = gdal.GDALGetMetadata(container, "SUBDATASETS"); item && *item; item++) {
        const char *key_end = strstr(*item, "_NAME=");
        /* A variable that ends in _bnds holds the edges of an axis's cells. */
        if (!key_end || strstr(key_end, "_bnds"))
            continue;
        const char *name = key_end + strlen("_NAME=");
        if (!best || rank_of_variable(name) < rank_of_variable(best))
            best = name;
    }
    if (!best)
        return;
    snprintf(r->open_name, sizeof r->open_name, "%s", best);
    host_log(&r->host, TRL_LOG_NOTE,
             "%s: it holds several rasters, and %s is assumed; name another in a VRT to change "
             "that",
             r->name, r->open_name);
}

static uint64_t bytes_of_cells(GDALDatasetH dataset) {
    GDALDataType type = gdal.GDALGetRasterDataType(gdal.GDALGetRasterBand(dataset, 1));
    return (uint64_t)gdal.GDALGetRasterXSize(dataset) * (uint64_t)gdal.GDALGetRasterYSize(dataset) *
           (uint64_t)gdal.GDALGetRasterCount(dataset) *
           (uint64_t)gdal.GDALGetDataTypeSizeBytes(type);
}

/* GDAL reads the missing part of a short ENVI or classic netCDF file as zeros. */
static bool is_truncated(const char *name, GDALDatasetH dataset) {
    struct stat info;
    if (!gdal.GDALGetRasterCount(dataset) || stat(name, &info) != 0)
        return false;
    char magic[sizeof CLASSIC_NETCDF_MAGIC];
    file_start(name, magic, sizeof magic);
    bool classic_netcdf = starts_with(magic, CLASSIC_NETCDF_MAGIC);
    bool plain_envi =
        strcmp(dataset_format(dataset), "ENVI") == 0 && !starts_with(magic, GZIP_MAGIC);
    return (classic_netcdf || plain_envi) && (uint64_t)info.st_size < bytes_of_cells(dataset);
}

/* A mosaic can have many thousands of members, so those of the usual formats are not opened. */
static bool member_is_truncated(const char *name) {
    static const char *const drivers[] = {"ENVI", "netCDF", NULL};
    if (has_ending(name, ".tif .tiff .hgt .png .jpg .jp2 .asc .vrt") || access(name, R_OK) != 0)
        return false;
    GDALDatasetH member = gdal.GDALOpenEx(name, GDAL_OF_RASTER, drivers, NULL, NULL);
    if (!member)
        return false;
    bool truncated = is_truncated(name, member);
    gdal.GDALClose(member);
    return truncated;
}

static trl_status check_members(raster *r, GDALDatasetH mosaic, trl_error *error) {
    char **files = gdal.GDALGetFileList(mosaic);
    trl_status status = TRL_OK;
    for (char **file = files; file && *file && status == TRL_OK; file++) {
        if (r->allow_network && is_remote(*file))
            r->remote = true;
        if (member_is_truncated(*file))
            status = FAIL(error, TRL_ERROR_FORMAT, "its member %s is truncated", *file);
    }
    gdal.CSLDestroy(files);
    return status;
}

GDALDatasetH raster_open_dataset(const raster *r, unsigned flags) {
    /* Each sidecar that GDAL looks for would be a request, and a TIFF needs none. So GDAL is told
     * that a remote one is alone in its folder. */
    const char *slash = strrchr(r->open_name, '/');
    bool alone = slash && is_remote(r->open_name) && has_ending(slash, ".tif .tiff");
    const char *const folder_list[] = {alone ? slash + 1 : NULL, NULL};
    return gdal.GDALOpenEx(r->open_name, GDAL_OF_RASTER | flags, NULL, NULL,
                           alone ? folder_list : NULL);
}

static trl_status find_local(raster *r, const trl_raster_desc *desc, file_kind *kind,
                             trl_error *error) {
    struct stat info;
    if (stat(desc->file, &info) != 0 || access(desc->file, R_OK) != 0)
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    /* Some formats, such as Arc/Info grids and Zarr, are folders. */
    if (S_ISDIR(info.st_mode))
        *kind = FOLDER;
    else if (!S_ISREG(info.st_mode))
        return FAIL(error, TRL_ERROR_FILE, "a raster must be a file, not a pipe or a device");
    r->remote = describes_service(desc->file);
    if (r->remote && !r->allow_network)
        return FAIL(error, TRL_ERROR_FILE,
                    "it describes a web service, and the network is off; " NETWORK_ADVICE);

    snprintf(r->open_name, sizeof r->open_name, "%s", desc->file);
    if (!raster_is_headerless(desc))
        return TRL_OK;
    if (*kind != FOLDER)
        *kind = HEADERLESS_FILE;
    return raster_describe_headerless(r, desc, (uint64_t)info.st_size, error);
}

/* `dataset` is NULL, or has no bands. */
static trl_status explain_failure(const raster *r, GDALDatasetH dataset, file_kind kind,
                                  const gdal_scope *scope, trl_error *error) {
    if (!dataset && r->remote)
        return FAIL(error, TRL_ERROR_FILE, "it cannot be fetched as a raster: %s",
                    gdal_reason(scope, "GDAL gives no reason"));
    if (!dataset && kind == FOLDER)
        return FAIL(error, TRL_ERROR_FILE,
                    "it is a folder; to use the rasters in it, join them with gdalbuildvrt");
    if (!dataset && has_ending(r->name, MODEL_ENDINGS))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is a model, not ground; place it with \"props\" or \"scatter\" in a scene "
                    "file");
    return FAIL(error, TRL_ERROR_FORMAT,
                "it is not a raster that GDAL can read, or it is truncated%s%s",
                scope->failed ? ": " : "", gdal_reason(scope, ""));
}

trl_status raster_find(raster *r, const trl_raster_desc *desc, const gdal_scope *scope,
                       GDALDatasetH *dataset, trl_error *error) {
    file_kind kind = ORDINARY_FILE;
    if (is_remote(desc->file))
        TRY(raster_find_remote(r, error));
    else
        TRY(find_local(r, desc, &kind, error));

    *dataset = raster_open_dataset(r, r->remote ? GDAL_OF_VERBOSE_ERROR : 0);
    bool is_container = *dataset && !gdal.GDALGetRasterCount(*dataset);
    if (is_container) {
        choose_variable(r, *dataset);
        gdal.GDALClose(*dataset);
        *dataset = raster_open_dataset(r, 0);
    }
    if (!*dataset || !gdal.GDALGetRasterCount(*dataset))
        return explain_failure(r, *dataset, kind, scope, error);

    snprintf(r->format, sizeof r->format, "%s",
             kind == HEADERLESS_FILE ? "raw" : dataset_format(*dataset));
    if (strcmp(r->format, "VRT") == 0)
        TRY(check_members(r, *dataset, error));
    if (is_truncated(r->name, *dataset))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is truncated: it has fewer bytes than its cells need");
    return TRL_OK;
}
