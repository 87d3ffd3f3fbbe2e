/* What GDAL leaves unread in PDS3 labels and in the .prj files of Arc/Info. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <string.h>

#define SEARCHED_BYTES 32768
#define MAP_OBJECT "IMAGE_MAP_PROJECTION"
#define CELL_TOLERANCE 0.01

/* The first word of a key's value in an object of the label, or "". */
static void read_pds_word(const char *label, const char *object, const char *key,
                          char word[UNIT_NAME_SIZE]) {
    bool in_object = false;
    for (const char *line = label; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, WHITE_SPACE);
        char found[32];
        if (sscanf(line, "%31[A-Z_] = %47s", found, word) != 2)
            continue;
        if (strcmp(found, "OBJECT") == 0)
            in_object = strcmp(word, object) == 0;
        else if (in_object && strcmp(found, key) == 0)
            return;
    }
    *word = 0;
}

static double read_map_number(const char *label, const char *key) {
    char word[UNIT_NAME_SIZE];
    read_pds_word(label, MAP_OBJECT, key, word);
    return *word ? gdal.CPLAtof(word) : NAN;
}

/* Its FEET are those of the US survey. */
static void read_prj_unit(GDALDatasetH dataset, char unit[UNIT_NAME_SIZE]) {
    char **files = gdal.GDALGetFileList(dataset);
    for (char **file = files; file && *file; file++) {
        if (!has_ending(*file, ".prj") && !strcasestr(*file, "prj.adf"))
            continue;
        char text[SEARCHED_BYTES];
        file_start(*file, text, sizeof text);
        const char *line = strcasestr(text, "Zunits");
        if (line && sscanf(line, "%*s %47s", unit) == 1 && strcasecmp(unit, "FEET") == 0)
            snprintf(unit, UNIT_NAME_SIZE, "us-ft");
    }
    gdal.CSLDestroy(files);
}

void read_label_unit(GDALDatasetH dataset, char unit[UNIT_NAME_SIZE]) {
    const char *format = dataset_format(dataset);
    *unit = 0;
    if (is_word_of("AAIGrid AIG EHdr", format, strlen(format)))
        read_prj_unit(dataset, unit);
    if (strcmp(format, "PDS") != 0)
        return;
    char label[SEARCHED_BYTES];
    file_start(gdal.GDALGetDescription(dataset), label, sizeof label);
    read_pds_word(label, "IMAGE", "UNIT", unit);
}

static bool is_simple_cylindrical(const char *label) {
    char projection[UNIT_NAME_SIZE], direction[UNIT_NAME_SIZE];
    read_pds_word(label, MAP_OBJECT, "MAP_PROJECTION_TYPE", projection);
    read_pds_word(label, MAP_OBJECT, "POSITIVE_LONGITUDE_DIRECTION", direction);
    return strstr(projection, "SIMPLE") && !strstr(direction, "WEST") &&
           read_map_number(label, "CENTER_LATITUDE") == 0;
}

/* Whether it is none, a half or one. */
static bool is_miscount(double cells) {
    return fabs(cells) < 1 + CELL_TOLERANCE && fabs(remainder(cells, 0.5)) < CELL_TOLERANCE;
}

void raster_mend_pds_place(const raster *r, GDALDatasetH dataset, double geo[GEO_SIZE]) {
    OGRSpatialReferenceH system =
        strcmp(r->format, "PDS") == 0 ? gdal.GDALGetSpatialRef(dataset) : NULL;
    if (!system)
        return;
    char label[SEARCHED_BYTES];
    file_start(r->name, label, sizeof label);
    /* All of these are in cells, from the centre of the projection. */
    double per_degree = read_map_number(label, "MAP_RESOLUTION");
    double centre = read_map_number(label, "CENTER_LONGITUDE");
    double north = read_map_number(label, "MAXIMUM_LATITUDE") * per_degree;
    double south = read_map_number(label, "MINIMUM_LATITUDE") * per_degree;
    double west = (read_map_number(label, "WESTERNMOST_LONGITUDE") - centre) * per_degree;
    double east = (read_map_number(label, "EASTERNMOST_LONGITUDE") - centre) * per_degree;
    double round_globe = 360 * per_degree;
    double placed_west = geo[GEO_X_ORIGIN] / geo[GEO_X_PER_COLUMN];
    double eastward = remainder(west - placed_west, round_globe);
    double northward = north + geo[GEO_Y_ORIGIN] / geo[GEO_Y_PER_ROW];

    bool are_edges = fabs(north - south - r->source.height) < CELL_TOLERANCE &&
                     fabs(remainder(east - west - r->source.width, round_globe)) < CELL_TOLERANCE;
    bool is_off = is_miscount(eastward) && is_miscount(northward) &&
                  hypot(eastward, northward) > 2 * CELL_TOLERANCE;
    if (!are_edges || !is_off || !is_simple_cylindrical(label))
        return;
    /* The label's own scale is rounded. */
    double size = 2 * PI * gdal.OSRGetSemiMajor(system, NULL) / round_globe;
    geotransform_north_up((placed_west + eastward) * size, north * size, size, size, geo);
    raster_note(r, TRL_LOG_NOTE,
                "its projection offsets put it up to a cell from the edges that its label states, "
                "and the edges are believed");
}
