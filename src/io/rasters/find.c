/* Getting at a raster's cells: headerless files, containers, and formats that cannot seek. */
#include "io/rasters/raster.h"

#include "base/maths.h"
#include "io/common/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNPACK_IN_MEMORY (64u << 20)

/* A headerless file is described to GDAL as a virtual raster. */
static trl_status describe_raw(raster *r, const trl_raster_desc *d, uint64_t bytes,
                               trl_error *error) {
    static const struct {
        const char *name;
        GDALDataType type;
    } types[] = {{"uint8", GDT_Byte},
                 {"uint16", GDT_UInt16},
                 {"int16", GDT_Int16},
                 {"int32", GDT_Int32},
                 {"float32", GDT_Float32}};
    const char *name = d->type                       ? d->type
                       : has_ending(d->file, ".r32") ? "float32"
                       : has_ending(d->file, ".r8")  ? "uint8"
                                                     : "uint16";
    size_t k = 0;
    while (k < COUNT_OF(types) && strcasecmp(types[k].name, name) != 0)
        k++;
    if (k == COUNT_OF(types))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the type \"%s\" is unknown; use uint8, uint16, int16, int32 or float32", name);
    unsigned long long each = (unsigned long long)gdal.GDALGetDataTypeSizeBytes(types[k].type),
                       width = d->size[0], height = d->size[1];
    if (!width && !height)
        width = height = (unsigned long long)llround(sqrt((double)bytes / (double)each));
    if (!bytes || width > INT32_MAX / 8 || height > INT32_MAX || width * height * each != bytes)
        return d->size[0] || d->size[1] ? FAIL(error, TRL_ERROR_FORMAT,
                                               "it has %llu bytes, but a size of %llux%llu in %s "
                                               "needs %.0f; it may be truncated",
                                               (unsigned long long)bytes, width, height, name,
                                               (double)width * (double)height * (double)each)
                                        : FAIL(error, TRL_ERROR_FORMAT,
                                               "its %llu bytes are not a square of %s; set "
                                               "\"size\" and \"type\" in a scene file",
                                               (unsigned long long)bytes, name);
    if (!d->size[0] || !d->type)
        host_log(&r->host, TRL_LOG_NOTE,
                 "%s: it has no header, and is assumed to be %llux%llu, %s, %s-endian; set "
                 "\"size\", \"type\" and \"byte_order\" in a scene file to change that",
                 r->name, width, height, name, d->big_endian ? "big" : "little");
    char *file = gdal.CPLEscapeString(d->file, -1, CPLES_XML);
    snprintf(r->open_name, sizeof r->open_name,
             "<VRTDataset rasterXSize=\"%llu\" rasterYSize=\"%llu\"><VRTRasterBand dataType=\"%s\" "
             "band=\"1\" subClass=\"VRTRawRasterBand\">"
             "<SourceFilename "
             "relativeToVRT=\"0\">%s</SourceFilename><ByteOrder>%s</ByteOrder></VRTRasterBand></"
             "VRTDataset>",
             width, height, gdal.GDALGetDataTypeName(types[k].type), file,
             d->big_endian ? "MSB" : "LSB");
    gdal.VSIFree(file);
    return TRL_OK;
}

/* A netCDF or HDF file with several variables: takes the one named like heights, else the first. */
static void choose_variable(raster *r, GDALDatasetH container) {
    static const char *const likely[] = {":elevation", ":z",       ":height", ":topo", ":dem",
                                         ":altitude",  ":surface", ":bed",    ":band1"};
    char **list = gdal.GDALGetMetadata(container, "SUBDATASETS");
    size_t best = COUNT_OF(likely) + 1;
    for (; list && *list; list++) {
        const char *name = strstr(*list, "_NAME="), *last = strrchr(*list, ':');
        size_t rank = 0;
        while (rank < COUNT_OF(likely) && (!last || strcasecmp(last, likely[rank]) != 0))
            rank++;
        if (!name || rank >= best || strstr(name, "_bnds"))
            continue;
        best = rank;
        snprintf(r->open_name, sizeof r->open_name, "%s", name + strlen("_NAME="));
    }
    if (best <= COUNT_OF(likely))
        host_log(
            &r->host, TRL_LOG_NOTE,
            "%s: it holds several rasters, and %s is assumed; name another in a VRT to change that",
            r->name, r->open_name);
}

/* These formats read the missing part of a short file as zeros. */
static bool is_cut_short(const char *name, GDALDatasetH dataset) {
    struct stat info;
    if (!gdal.GDALGetRasterCount(dataset) || stat(name, &info) != 0)
        return false;
    char magic[4] = {0};
    file_start(name, magic, sizeof magic);
    bool classic_netcdf = strcmp(magic, "CDF") == 0;
    bool envi =
        strcmp(gdal.GDALGetDriverShortName(gdal.GDALGetDatasetDriver(dataset)), "ENVI") == 0;
    bool gzipped = memcmp(magic, "\x1f\x8b", 2) == 0;
    if (!classic_netcdf && (!envi || gzipped))
        return false;
    return (uint64_t)info.st_size <
           (uint64_t)gdal.GDALGetRasterXSize(dataset) * (uint64_t)gdal.GDALGetRasterYSize(dataset) *
               (uint64_t)gdal.GDALGetRasterCount(dataset) *
               (uint64_t)gdal.GDALGetDataTypeSizeBytes(
                   gdal.GDALGetRasterDataType(gdal.GDALGetRasterBand(dataset, 1)));
}

/* A mosaic can have many thousands of members, so those of the usual formats are not opened. */
static trl_status check_members(raster *r, GDALDatasetH mosaic, trl_error *error) {
    char **files = gdal.GDALGetFileList(mosaic);
    trl_status status = TRL_OK;
    for (char **file = files; file && *file && status == TRL_OK; file++) {
        r->remote |= r->allow_network && is_remote(*file);
        if (has_ending(*file, ".tif .tiff .hgt .png .jpg .jp2 .asc .vrt") ||
            access(*file, R_OK) != 0)
            continue;
        GDALDatasetH member = gdal.GDALOpenEx(
            *file, GDAL_OF_RASTER, (const char *const[]){"ENVI", "netCDF", NULL}, NULL, NULL);
        if (member && is_cut_short(*file, member))
            status = FAIL(error, TRL_ERROR_FORMAT, "its member %s is truncated", *file);
        if (member)
            gdal.GDALClose(member);
    }
    gdal.CSLDestroy(files);
    return status;
}

GDALDatasetH raster_open_dataset(const raster *r, unsigned flags) {
    /* Each sidecar that GDAL looks for would be a request, and a TIFF needs none. */
    const char *slash = strrchr(r->open_name, '/');
    bool alone = slash && is_remote(r->open_name) && has_ending(slash, ".tif .tiff");
    return gdal.GDALOpenEx(r->open_name, GDAL_OF_RASTER | flags, NULL, NULL,
                           alone ? (const char *const[]){slash + 1, NULL} : NULL);
}

static trl_status find_local(raster *r, const trl_raster_desc *d, struct stat *info, bool *raw,
                             trl_error *error) {
    if (stat(d->file, info) != 0 || access(d->file, R_OK) != 0)
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    if (!S_ISREG(info->st_mode) && !S_ISDIR(info->st_mode))
        return FAIL(error, TRL_ERROR_FILE, "a raster must be a file, not a pipe or a device");
    r->remote = describes_service(d->file);
    if (r->remote && !r->allow_network)
        return FAIL(error, TRL_ERROR_FILE,
                    "it describes a web service, and the network is off; " NETWORK_ADVICE);
    snprintf(r->open_name, sizeof r->open_name, "%s", d->file);
    *raw = d->size[0] || d->size[1] || d->type ||
           (has_ending(d->file, ".raw .r16 .r32 .r8") && !gdal.GDALIdentifyDriver(d->file, NULL));
    return *raw ? describe_raw(r, d, (uint64_t)info->st_size, error) : TRL_OK;
}

trl_status raster_find(raster *r, const trl_raster_desc *d, const gdal_scope *scope,
                       GDALDatasetH *dataset, trl_error *error) {
    struct stat info = {0};
    bool raw = false;
    TRY(is_remote(d->file) ? raster_find_remote(r, error) : find_local(r, d, &info, &raw, error));
    *dataset = raster_open_dataset(r, r->remote ? GDAL_OF_VERBOSE_ERROR : 0);
    if (*dataset && !gdal.GDALGetRasterCount(*dataset)) {
        choose_variable(r, *dataset);
        gdal.GDALClose(*dataset);
        *dataset = raster_open_dataset(r, 0);
    }
    if (!*dataset && r->remote)
        return FAIL(error, TRL_ERROR_FILE, "it cannot be fetched as a raster: %s",
                    gdal_reason(scope, "GDAL gives no reason"));
    /* Some formats, such as Arc/Info grids and Zarr, are folders. */
    if (!*dataset && S_ISDIR(info.st_mode))
        return FAIL(error, TRL_ERROR_FILE,
                    "it is a folder; to use the rasters in it, join them with gdalbuildvrt");
    if (!*dataset && has_ending(d->file, MODEL_ENDINGS))
        return FAIL(
            error, TRL_ERROR_FORMAT,
            "it is a model, not ground; place it with \"props\" or \"scatter\" in a scene file");
    if (!*dataset || !gdal.GDALGetRasterCount(*dataset))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is not a raster that GDAL can read, or it is truncated%s%s",
                    scope->failed ? ": " : "", gdal_reason(scope, ""));
    snprintf(r->format, sizeof r->format, "%s",
             raw ? "raw" : gdal.GDALGetDriverShortName(gdal.GDALGetDatasetDriver(*dataset)));
    if (strcmp(r->format, "VRT") == 0)
        TRY(check_members(r, *dataset, error));
    return is_cut_short(r->name, *dataset)
               ? FAIL(error, TRL_ERROR_FORMAT,
                      "it is truncated: it has fewer bytes than its cells need")
               : TRL_OK;
}

uint64_t raster_identity(const raster *r, GDALDatasetH dataset) {
    char text[256];
    snprintf(text, sizeof text, "1 %d %d %d %a %d", r->use, r->band, r->has_nodata, r->nodata,
             r->colours.linear);
    uint64_t hash =
        hash_text(hash_text(0, text), strcmp(r->open_name, r->name) != 0 ? r->open_name : "");
    for (size_t k = 0; k < r->class_count; k++)
        hash = hash_pair(hash, (uint64_t)(int64_t)(r->classes[k] * 1024));
    char **files = gdal.CSLAddString(gdal.GDALGetFileList(dataset), r->name);
    for (char **file = files; *file; file++) {
        struct stat info;
        if (stat(*file, &info) != 0)
            continue;
        const uint64_t facts[] = {info.st_dev, info.st_ino, (uint64_t)info.st_size,
                                  (uint64_t)info.st_mtim.tv_sec, (uint64_t)info.st_mtim.tv_nsec};
        for (size_t k = 0; k < COUNT_OF(facts); k++)
            hash = hash_pair(hash, facts[k]);
    }
    gdal.CSLDestroy(files);
    return hash;
}

static int CPL_STDCALL report_unpacking(double fraction, const char *message, void *user) {
    (void)message;
    const raster *r = user;
    char task[PATH_SIZE + 16];
    snprintf(task, sizeof task, "unpacking %s", r->name);
    host_progress(&r->host, task, fraction);
    return TRUE;
}

static trl_status copy_to_tiff(raster *r, const char *path, GDALDatasetH dataset,
                               const gdal_scope *scope, trl_error *error) {
    output out;
    TRY(output_open(&out, path, error));
    char *options[] = {"TILED=YES", "BIGTIFF=IF_SAFER", NULL};
    /* Only the one file is kept, so no void or mask may be left in a sidecar. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
    gdal.CPLSetThreadLocalConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES");
    GDALDatasetH copy = gdal.GDALCreateCopy(gdal.GDALGetDriverByName("GTiff"), out.partial, dataset,
                                            FALSE, options, report_unpacking, r);
    if (copy)
        gdal.GDALClose(copy);
    gdal.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", NULL);
    gdal.CPLSetThreadLocalConfigOption("GDAL_TIFF_INTERNAL_MASK", NULL);
    return output_close(&out,
                        copy && !scope->failed
                            ? TRL_OK
                            : FAIL(error, TRL_ERROR_FILE, "cannot unpack it to %s: %s", path,
                                   gdal_reason(scope, "GDAL gives no reason")),
                        error);
}

static trl_status unpack_to_cache(raster *r, const char *path, GDALDatasetH *dataset,
                                  const gdal_scope *scope, trl_error *error) {
    if (access(path, R_OK) != 0)
        TRY(copy_to_tiff(r, path, *dataset, scope, error));
    gdal.GDALClose(*dataset);
    *dataset = NULL;
    snprintf(r->open_name, sizeof r->open_name, "%s", path);
    return TRL_OK;
}

trl_status raster_unpack(raster *r, GDALDatasetH *dataset, const gdal_scope *scope,
                         trl_error *error) {
    char format[80], path[PATH_SIZE];
    snprintf(format, sizeof format, " %s ", r->format);
    if (!strstr(" PNG JPEG GIF BIGGIF WEBP AAIGrid GRASSASCIIGrid USGSDEM XYZ GSAG GRIB DTED ",
                format))
        return TRL_OK;
    size_t width = r->source.width, height = r->source.height;
    if (4 * width * height > UNPACK_IN_MEMORY)
        return !r->remote && cache_path(raster_identity(r, *dataset), ".tif", path)
                   ? unpack_to_cache(r, path, dataset, scope, error)
                   : TRL_OK;
    r->source.levels = 0;
    if (!(r->cells = NEW_RAW(&r->host, uint8_t, 4 * width * height)))
        return FAIL_MEMORY(error);
    for (trl_window band = {.width = r->source.width}; band.y < height; band.y += band.height) {
        band.height = MIN(64, r->source.height - band.y);
        if (!raster_read(r, *dataset, &band, r->cells + 4 * width * band.y) || scope->failed)
            return FAIL(error, TRL_ERROR_FILE,
                        "cannot read the rows from %u; it may be truncated or damaged: %s", band.y,
                        gdal_reason(scope, "out of memory"));
    }
    gdal.GDALClose(*dataset);
    *dataset = NULL;
    return TRL_OK;
}
