/* gdalbuildvrt drops the units, descriptions and metadata of bands, so a mosaic's members are
 * asked. Only the start of a VRT's text is read, since it can name many thousands. */
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <string.h>

#define SEARCHED_BYTES 32768
#define MAX_NESTING 8

/* Whether a VRT gives its members' values as they are, and begins with their first band. */
static bool is_plain(const char *text) {
    static const char *const changes[] = {"subClass", "ScaleRatio", "<LUT", "<Exponent"};
    for (size_t k = 0; k < COUNT_OF(changes); k++)
        if (strstr(text, changes[k]))
            return false;
    const char *band = strstr(text, "<SourceBand>");
    return !band || starts_with(band, "<SourceBand>1<");
}

static bool describes_its_bands(const char *text) {
    return strstr(text, "<UnitType>") || strstr(text, "<Description>") ||
           strstr(text, "\"positive\"") || strstr(text, "\"standard_name\"");
}

/* `source` is a local file, or a variable of one, such as NETCDF:"file":depth. It is taken from
 * `folder` unless that is NULL. */
static bool resolve(const char *folder, const char *source, char name[PATH_SIZE]) {
    bool is_variable = starts_with(source, "NETCDF:") || starts_with(source, "HDF5:");
    int driver_size = is_variable ? (int)strcspn(source, ":") + 1 : 0;
    const char *file = source + driver_size;
    file += is_variable && *file == '"';
    int file_size = (int)strcspn(file, is_variable ? "\":" : "");
    const char *variable = file + file_size + (file[file_size] == '"');
    bool is_beside = folder && *folder && !path_is_absolute(file);
    char path[PATH_SIZE];
    int size = snprintf(path, sizeof path, "%s%s%.*s", is_beside ? folder : "",
                        is_beside ? "/" : "", file_size, file);
    if (size >= PATH_SIZE || is_remote(path) || !path_exists(path))
        return false;
    const char *quote = is_variable ? "\"" : "";
    return snprintf(name, PATH_SIZE, "%.*s%s%s%s%s", driver_size, source, quote, path, quote,
                    variable) < PATH_SIZE;
}

/* Cuts the text short. `mosaic` is the name of its file, and may be `name`. */
static bool find_first_source(const char *mosaic, char *text, char name[PATH_SIZE]) {
    const char *start = strstr(text, "<SourceFilename");
    char *end = start ? strstr(start, "</SourceFilename>") : NULL;
    if (!end)
        return false;
    end[strlen("</SourceFilename>")] = 0;
    CPLXMLNode *element = gdal.CPLParseXMLString(start);
    if (!element)
        return false;
    bool is_relative = strcmp(gdal.CPLGetXMLValue(element, "relativeToVRT", "0"), "1") == 0;
    bool found = resolve(is_relative ? gdal.CPLGetPath(mosaic) : NULL,
                         gdal.CPLGetXMLValue(element, NULL, ""), name);
    gdal.CPLDestroyXMLNode(element);
    return found;
}

static bool find_member(const raster *r, int which, char name[PATH_SIZE]) {
    if (strcmp(r->format, "VRT") != 0 || (which && !*r->members[which]))
        return false;
    char text[SEARCHED_BYTES];
    file_start(r->name, text, sizeof text);
    if (!is_plain(text))
        return false;
    /* GDAL lists no variables among a mosaic's files. */
    memcpy(name, r->members[which], PATH_SIZE);
    if (!*name && !find_first_source(r->name, text, name))
        return false;
    for (int depth = 0; depth < MAX_NESTING && has_ending(name, ".vrt"); depth++) {
        file_start(name, text, sizeof text);
        if (describes_its_bands(text) || !is_plain(text))
            return true;
        if (!find_first_source(name, text, name))
            return false;
    }
    return true;
}

GDALDatasetH raster_open_member(const raster *r, GDALDatasetH mosaic, int which) {
    char name[PATH_SIZE];
    if (!find_member(r, which, name))
        return NULL;
    GDALDatasetH member = gdal.GDALOpenEx(name, GDAL_OF_RASTER, NULL, NULL, NULL);
    if (!member)
        return NULL;
    int count = gdal.GDALGetRasterCount(member);
    int mosaic_count = gdal.GDALGetRasterCount(mosaic);
    if (count == mosaic_count || (count > 1 && mosaic_count == 1))
        return member;
    gdal.GDALClose(member);
    return NULL;
}
