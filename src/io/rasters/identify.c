/* Saying what a file is, and what to do with it, when it is no raster that can be read. */
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <errno.h>
#include <string.h>

#define SEARCHED_BYTES 1024

#define MODEL_ADVICE "not ground; place it with \"props\" or \"scatter\" in a scene file"
#define VECTOR_ADVICE                                                                              \
    "which holds points, lines or polygons and no grid; name it under \"vectors\", or make a "     \
    "raster of it with gdal_rasterize or gdal_grid"
#define OTHER_VECTOR_ADVICE "in a format that is not read; convert it to a GeoPackage with ogr2ogr"
#define CLOUD_ADVICE "not a grid; make a raster of it with PDAL (writers.gdal)"
#define ARCHIVE_ADVICE "unpack it, and name the file inside"
#define UTF16_WORDS "text in UTF-16; save it as UTF-8"
#define TILES_ADVICE "convert it to a GeoTIFF with gdal_translate"

/* A file is of a kind if it has the mark near its start, or else one of the endings. */
typedef struct file_kind {
    const char *start; /* its first bytes, or NULL */
    const char *mark;  /* text within its first bytes, or NULL */
    const char *endings;
    const char *words;
} file_kind;

static const file_kind kinds[] = {
    {"version https://git-lfs", NULL, NULL,
     "a Git LFS pointer, not the file itself; fetch that with git lfs pull"},
    {NULL, "<html", NULL, "a web page, perhaps from a download that failed; fetch the file again"},
    {NULL, "MPBX", ".mbtiles", "an MBTiles archive of map tiles; give it the ending .mbtiles"},
    {"PMTiles", NULL, ".pmtiles", "a PMTiles archive of map tiles; give it the ending .pmtiles"},
    {NULL, "<gpx", ".gpx", "a GPX track, " VECTOR_ADVICE},
    {NULL, "OSMHeader", ".osm.pbf", "OpenStreetMap PBF data, " VECTOR_ADVICE},
    {NULL, "<osm", ".osm .o5m", "OpenStreetMap data, " VECTOR_ADVICE},
    {NULL, NULL, ".pbf .mvt", "a PBF vector tile, " OTHER_VECTOR_ADVICE},
    {NULL, "<kml", ".kml .kmz", "a KML file, " VECTOR_ADVICE},
    {NULL, "\"FeatureCollection\"", GEOJSON_ENDINGS, "GeoJSON, " VECTOR_ADVICE},
    {NULL, NULL, ".shp .shx .dbf", "part of a shapefile, " VECTOR_ADVICE},
    {NULL, NULL, ".fgb", "FlatGeobuf, " VECTOR_ADVICE},
    {NULL, NULL, ".gml .dxf .dwg .dgn .mif .parquet .geoparquet",
     "a vector file, " OTHER_VECTOR_ADVICE},
    {"LASF", NULL, ".las .laz", "a LAS or LAZ point cloud, " CLOUD_ADVICE},
    {"ASTM-E57", NULL, ".e57 .pcd .ptx", "a point cloud, " CLOUD_ADVICE},
    {"glTF", NULL, MODEL_ENDINGS, "a model, " MODEL_ADVICE},
    {NULL, NULL, ".ply .stl .dae", "a model, " MODEL_ADVICE},
    {NULL, NULL, ".blend .usd .usda .usdc .usdz .3ds .max .skp .3mf .abc",
     "a model in a format that is not read; export it as glTF, and place that with \"props\" or "
     "\"scatter\" in a scene file"},
    {"PK\3\4", NULL, ".zip", "a ZIP archive; " ARCHIVE_ADVICE},
    {GZIP_MAGIC, NULL, ".gz .tgz", "a gzip archive; " ARCHIVE_ADVICE},
    {NULL, NULL, ".tar .7z .rar .bz2 .xz .zst", "an archive; " ARCHIVE_ADVICE},
    {UTF16_LITTLE_MARK, NULL, NULL, UTF16_WORDS},
    {UTF16_BIG_MARK, NULL, NULL, UTF16_WORDS},
    {"%PDF", NULL, NULL, "a PDF; " TILES_ADVICE},
    {NULL, NULL, ".prj .tfw .pgw .jgw .wld .hdr .aux.xml",
     "a sidecar, which only describes a raster; name the raster beside it"}};

/* Some builds of GDAL have these drivers as plugins, which are installed apart. */
static const struct {
    const char *endings, *name, *driver;
} optional_formats[] = {{".nc .nc4 .cdf", "netCDF", "netCDF"},
                        {".h5 .hdf5 .he5 .bag", "HDF5", "HDF5"},
                        {".hdf .hdf4", "HDF4", "HDF4"},
                        {".jp2 .j2k", "JPEG 2000", "JP2OpenJPEG"},
                        {".grib .grib2 .grb .grb2", "GRIB", "GRIB"},
                        {".fits .fit", "FITS", "FITS"},
                        {".jxl", "JPEG XL", "JPEGXL"},
                        {".heic .heif", "HEIF", "HEIF"}};

/* `start` holds `size` bytes, and then a NUL. NULL if it is of no known kind. */
static const char *words_for(const char *name, const char *start, size_t size) {
    for (const file_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        bool by_start = kind->start && starts_with(start, kind->start);
        bool by_mark = kind->mark && memmem(start, size, kind->mark, strlen(kind->mark));
        if (by_start || by_mark || (kind->endings && has_ending(name, kind->endings)))
            return kind->words;
    }
    return NULL;
}

static trl_status refuse_missing_driver(const char *name, trl_error *error) {
    for (size_t k = 0; k < COUNT_OF(optional_formats); k++)
        if (has_ending(name, optional_formats[k].endings) &&
            !gdal.GDALGetDriverByName(optional_formats[k].driver))
            return FAIL(error, TRL_ERROR_FORMAT,
                        "it is a %s file, and this GDAL lacks the %s driver; install GDAL's plugin "
                        "for it, or convert the file to a GeoTIFF",
                        optional_formats[k].name, optional_formats[k].driver);
    return TRL_OK;
}

trl_status raster_refuse(const char *name, const gdal_scope *scope, trl_error *error) {
    char start[SEARCHED_BYTES];
    errno = 0;
    size_t size = file_start(name, start, sizeof start);
    if (!size && errno)
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    if (!size)
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty");
    const char *words = words_for(name, start, size);
    if (words)
        return FAIL(error, TRL_ERROR_FORMAT, "it is %s", words);
    if (has_ending(name, ".gpkg") && !scope->failed)
        return FAIL(error, TRL_ERROR_FORMAT, "it is a GeoPackage of vectors, " VECTOR_ADVICE);
    TRY(refuse_missing_driver(name, error));
    return FAIL(error, TRL_ERROR_FORMAT,
                "it is not a raster that GDAL can read, or it is truncated%s%s",
                scope->failed ? ": " : "", gdal_reason(scope, ""));
}
