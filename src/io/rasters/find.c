/* From a raster's name to one of GDAL's datasets, or to the reason why there is none. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <errno.h>
#include <string.h>

#define CLASSIC_NETCDF_MAGIC "CDF"
#define HEADERLESS_FORMAT "raw"

static uint64_t bytes_of_cells(GDALDatasetH dataset) {
    GDALDataType type = gdal.GDALGetRasterDataType(gdal.GDALGetRasterBand(dataset, 1));
    return (uint64_t)gdal.GDALGetRasterXSize(dataset) * (uint64_t)gdal.GDALGetRasterYSize(dataset) *
           (uint64_t)gdal.GDALGetRasterCount(dataset) *
           (uint64_t)gdal.GDALGetDataTypeSizeBytes(type);
}

/* GDAL reads the missing part of a short ENVI or classic netCDF file as zeros. */
static bool is_truncated(const char *name, GDALDatasetH dataset) {
    file_facts facts;
    if (!gdal.GDALGetRasterCount(dataset) || !file_facts_of(name, &facts))
        return false;
    char magic[sizeof CLASSIC_NETCDF_MAGIC];
    file_start(name, magic, sizeof magic);
    bool classic_netcdf = starts_with(magic, CLASSIC_NETCDF_MAGIC);
    bool plain_envi =
        strcmp(dataset_format(dataset), "ENVI") == 0 && !starts_with(magic, GZIP_MAGIC);
    return (classic_netcdf || plain_envi) && facts.size < bytes_of_cells(dataset);
}

/* A mosaic can have many thousands of members, so those of the usual formats are not opened. */
static bool member_is_truncated(const char *name) {
    static const char *const drivers[] = {"ENVI", "netCDF", NULL};
    if (has_ending(name, ".tif .tiff .hgt .png .jpg .jp2 .asc .vrt") || !path_is_readable(name))
        return false;
    GDALDatasetH member = gdal.GDALOpenEx(name, GDAL_OF_RASTER, drivers, NULL, NULL);
    if (!member)
        return false;
    bool truncated = is_truncated(name, member);
    gdal.GDALClose(member);
    return truncated;
}

/* GDAL also lists the mosaic itself, and its sidecars. */
static bool is_member(const raster *r, const char *file) {
    return !starts_with(file, r->name) && !is_remote(file) && path_exists(file);
}

static void keep_asked_members(raster *r, char **files) {
    while (*files && !is_member(r, *files))
        files++;
    size_t count = 0;
    while (files[count])
        count++;
    size_t asked = MIN(count, ASKED_MEMBERS);
    for (size_t k = 0; k < asked; k++) {
        const char *file = files[k ? k * (count - 1) / (asked - 1) : 0];
        if (is_member(r, file))
            snprintf(r->members[k], sizeof r->members[k], "%s", file);
    }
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
    if (files)
        keep_asked_members(r, files);
    gdal.CSLDestroy(files);
    return status;
}

static GDALDatasetH open_with_setting(const raster *r, unsigned flags, const char *key,
                                      const char *value) {
    gdal.CPLSetThreadLocalConfigOption(key, value);
    GDALDatasetH dataset = gdal.GDALOpenEx(r->open_name, GDAL_OF_RASTER | flags, NULL, NULL, NULL);
    gdal.CPLSetThreadLocalConfigOption(key, NULL);
    return dataset;
}

GDALDatasetH raster_open_dataset(const raster *r, unsigned flags) {
    if (*r->decoded_name)
        return gdal.GDALOpenEx(r->decoded_name, GDAL_OF_RASTER | flags, NULL, NULL, NULL);
    /* From version 3.12, a VRT may take bare cells only from a file beside it. This one is ours. */
    if (strcmp(r->format, HEADERLESS_FORMAT) == 0)
        return open_with_setting(r, flags, "GDAL_VRT_RAWRASTERBAND_ALLOWED_SOURCE", "ALL");
    if (r->axes.replace_geotransform)
        return open_with_setting(r, flags, "GDAL_NETCDF_BOTTOMUP", "NO");
    /* Each sidecar that GDAL looks for would be a request, and a TIFF needs none. So GDAL is told
     * that a remote one is alone in its folder. */
    const char *slash = strrchr(r->open_name, '/');
    bool alone = slash && is_remote(r->open_name) && has_ending(slash, ".tif .tiff");
    const char *const folder_list[] = {alone ? slash + 1 : NULL, NULL};
    return gdal.GDALOpenEx(r->open_name, GDAL_OF_RASTER | flags, NULL, NULL,
                           alone ? folder_list : NULL);
}

static trl_status find_local(raster *r, const trl_raster_desc *desc, bool *is_folder,
                             trl_error *error) {
    file_facts facts;
    if (!file_facts_of(desc->file, &facts) || !path_is_readable(desc->file))
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    /* Some formats, such as Arc/Info grids and Zarr, are folders. */
    *is_folder = facts.is_folder;
    if (!*is_folder && !facts.is_regular)
        return FAIL(error, TRL_ERROR_FILE, "a raster must be a file, not a pipe or a device");
    r->remote = describes_service(desc->file);
    if (r->remote && !r->allow_network)
        return FAIL(error, TRL_ERROR_FILE,
                    "it describes a web service, and the network is off; " NETWORK_ADVICE);

    snprintf(r->open_name, sizeof r->open_name, "%s", desc->file);
    if (!raster_is_headerless(desc))
        return is_exr(r->name) ? raster_decode_exr(r, desc, error) : TRL_OK;
    snprintf(r->format, sizeof r->format, HEADERLESS_FORMAT);
    return raster_describe_headerless(r, desc, facts.size, error);
}

static trl_status explain_failure(const raster *r, bool is_folder, const gdal_scope *scope,
                                  trl_error *error) {
    if (r->remote)
        return FAIL(error, TRL_ERROR_FILE, "it cannot be fetched as a raster: %s",
                    gdal_reason(scope, "GDAL gives no reason"));
    if (is_folder)
        return FAIL(error, TRL_ERROR_FILE,
                    "it is a folder; to use the rasters in it, join them with gdalbuildvrt, or "
                    "name its tiles as 'FOLDER/{z}/{x}/{y}.png'");
    return raster_refuse(r->name, scope, error);
}

trl_status raster_find(raster *r, const trl_raster_desc *desc, gdal_scope *scope,
                       GDALDatasetH *dataset, trl_error *error) {
    bool is_folder = false;
    if (is_remote(desc->file))
        TRY(raster_find_remote(r, error));
    else
        TRY(find_local(r, desc, &is_folder, error));

    *dataset = raster_open_dataset(r, r->remote ? GDAL_OF_VERBOSE_ERROR : 0);
    /* So far, only a file that GDAL does not read by itself has a format. */
    if (!*r->format && !r->remote && !is_folder)
        TRY(raster_mend_xyz(r, scope, dataset, error));
    if (*dataset && strcmp(r->format, "EXR") != 0)
        TRY(raster_choose_variable(r, desc->variable, dataset, error));
    if (!*dataset || !gdal.GDALGetRasterCount(*dataset))
        return explain_failure(r, is_folder, scope, error);

    if (!*r->format)
        snprintf(r->format, sizeof r->format, "%s", dataset_format(*dataset));
    if (strcmp(r->format, "VRT") == 0)
        TRY(check_members(r, *dataset, error));
    if (is_truncated(r->name, *dataset))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is truncated: it has fewer bytes than its cells need");
    return TRL_OK;
}
