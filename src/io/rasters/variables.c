/* Choosing among the variables of a netCDF or HDF file. GDAL lists each as two items:
 *
 *     SUBDATASET_1_NAME=NETCDF:"file":orog
 *     SUBDATASET_1_DESC=[33x33] surface_altitude (32-bit floating-point)
 */
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <string.h>

#define MAX_NAME_SIZE 256
#define MAX_LIST_SIZE 400

typedef struct variable {
    const char *open_name;
    const char *path;          /* its name, after those of any groups that it is in */
    const char *name;          /* the last part of that */
    char label[MAX_NAME_SIZE]; /* its CF standard name, if it has one */
} variable;

/* Names, and beginnings of standard names, with the likeliest to be the ground's height first. */
static const struct {
    const char *name, *standard_name;
} likely[] = {{.name = "elevation"},
              {.standard_name = "surface_altitude"},
              {.standard_name = "ground_level_altitude"},
              {.name = "z"},
              {.standard_name = "height_above_"},
              {.name = "height"},
              {.name = "topo"},
              {.name = "dem"},
              {.name = "altitude"},
              {.name = "surface"},
              {.name = "bed"},
              {.standard_name = "bedrock_altitude"},
              {.standard_name = "sea_floor_depth"},
              {.standard_name = "altitude"},
              {.standard_name = "surface_geopotential"},
              {.name = "band1"},
              {.name = "orog"},
              {.name = "orography"},
              {.name = "topography"},
              {.name = "elev"},
              {.name = "hgt"},
              {.name = "hgt_m"},
              {.standard_name = "geopotential"},
              {.name = "bathymetry"},
              {.name = "depth"},
              {.standard_name = "depth"}};
#define UNLIKELY COUNT_OF(likely)

/* The first of these names that a file has, or else its first variable, is its plain choice. That
 * stands if its standard name is one of the ground's, so a stored scene keeps its variable. */
static const char *const plain_names[] = {"elevation", "z",       "height", "topo", "dem",
                                          "altitude",  "surface", "bed",    "band1"};
static const char *const ground_names[] = {"surface_altitude", "ground_level_altitude",
                                           "height_above_",    "bedrock_altitude",
                                           "sea_floor_depth",  "altitude"};

static bool has_standard_name(const variable *v, const char *beginning) {
    /* Such as "surface_altitude standard_error". */
    bool has_modifier = strchr(v->label, ' ') != NULL;
    /* With no standard name, the label is the name. */
    return !has_modifier && strcmp(v->label, v->name) != 0 && starts_with(v->label, beginning);
}

static bool is_ground(const variable *v) {
    for (size_t k = 0; k < COUNT_OF(ground_names); k++)
        if (has_standard_name(v, ground_names[k]))
            return true;
    return false;
}

static size_t plain_rank_of(const variable *v) {
    size_t rank = 0;
    while (rank < COUNT_OF(plain_names) && strcasecmp(v->name, plain_names[rank]) != 0)
        rank++;
    return rank;
}

/* Such as lon_rho, nav_lat or XLONG_M. */
static bool is_coordinate(const variable *v) {
    char words[2 * MAX_NAME_SIZE];
    snprintf(words, sizeof words, "%.200s_%s", v->name, v->label);
    char *rest = NULL;
    for (char *word = strtok_r(words, "_", &rest); word; word = strtok_r(NULL, "_", &rest))
        if (is_word_of("lat lon lats lons latitude longitude Latitude Longitude LAT LON XLAT XLONG",
                       word, strlen(word)))
            return true;
    return false;
}

static size_t rank_of(const variable *v) {
    /* Whatever it is called, it may be that of a pressure level. */
    bool may_be_aloft = has_standard_name(v, "geopotential");
    for (size_t rank = 0; rank < UNLIKELY; rank++) {
        if (likely[rank].name && !may_be_aloft && strcasecmp(v->name, likely[rank].name) == 0)
            return rank;
        if (likely[rank].standard_name && has_standard_name(v, likely[rank].standard_name))
            return rank;
    }
    return is_coordinate(v) ? UNLIKELY + 1 : UNLIKELY;
}

/* `item` is one of the list's. False unless it begins a variable. */
static bool read_variable(char **item, variable *v) {
    const char *key_end = strstr(*item, "_NAME=");
    /* A variable that ends in _bnds holds the edges of an axis's cells. */
    if (!key_end || has_ending(key_end, "_bnds _bounds"))
        return false;
    *v = (variable){.open_name = key_end + strlen("_NAME=")};
    const char *colon = strrchr(v->open_name, ':');
    v->path = colon ? colon + 1 : v->open_name;
    v->path += strspn(v->path, "/");
    v->name = path_last_part(v->path);

    const char *label = item[1] ? strstr(item[1], "] ") : NULL;
    const char *label_end = label ? strstr(label, " (") : NULL;
    if (label_end && label_end > label + strlen("] ")) {
        label += strlen("] ");
        snprintf(v->label, sizeof v->label, "%.*s", (int)(label_end - label), label);
    }
    return true;
}

/* 0 for the best match. */
static size_t rank_by_key(const variable *v, const char *wanted) {
    wanted += strspn(wanted, "/");
    const char *const names[] = {v->path, v->name, v->label};
    for (size_t rank = 0; rank < COUNT_OF(names); rank++)
        if (strcmp(names[rank], wanted) == 0)
            return rank;
    return UNLIKELY;
}

static void add_to_list(char list[MAX_LIST_SIZE], const char *name) {
    size_t size = strlen(list);
    snprintf(list + size, MAX_LIST_SIZE - size, "%s%s", size ? ", " : "", name);
}

/* GDAL opens a file of one variable as that variable. */
static trl_status check_only_variable(GDALDatasetH dataset, const char *wanted, trl_error *error) {
    const char *name = band_item(gdal.GDALGetRasterBand(dataset, 1), "NETCDF_VARNAME");
    const char *label = band_item(gdal.GDALGetRasterBand(dataset, 1), "standard_name");
    if (*name && strcmp(name, path_last_part(wanted)) != 0 && strcmp(label, wanted) != 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it has no variable \"%.200s\"; it has %s", wanted,
                    name);
    const char *format = dataset_format(dataset);
    if (!*name && !starts_with(format, "HDF") && strcmp(format, "Zarr") != 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "it is a %s file, which has no variables; choose with \"band\"", format);
    return TRL_OK;
}

/* The ocean model ROMS calls its sea floor h, which in other files is a thickness. */
static bool is_roms_floor(const variable *v, char **items) {
    if (strcmp(v->name, "h") != 0)
        return false;
    for (char **item = items; *item; item++)
        if (strstr(*item, ":lon_rho") || strstr(*item, ":x_rho"))
            return true;
    return false;
}

trl_status raster_choose_variable(raster *r, const char *wanted, GDALDatasetH *dataset,
                                  trl_error *error) {
    bool has_bands = gdal.GDALGetRasterCount(*dataset) > 0;
    if (has_bands && !wanted)
        return TRL_OK;
    char **items = gdal.GDALGetMetadata(*dataset, "SUBDATASETS");
    if (!items || !*items)
        return has_bands ? check_only_variable(*dataset, wanted, error) : TRL_OK;

    variable best = {0};
    size_t best_rank = SIZE_MAX;
    variable plain = {0};
    size_t plain_rank = SIZE_MAX;
    char list[MAX_LIST_SIZE] = "";
    for (char **item = items; *item; item++) {
        variable v;
        if (!read_variable(item, &v))
            continue;
        add_to_list(list, v.path);
        size_t rank = wanted ? rank_by_key(&v, wanted) : rank_of(&v);
        if (!wanted && is_roms_floor(&v, items))
            rank = UNLIKELY - 1;
        if (plain_rank_of(&v) < plain_rank) {
            plain = v;
            plain_rank = plain_rank_of(&v);
        }
        if (rank < best_rank) {
            best = v;
            best_rank = rank;
        }
    }
    if (wanted && best_rank >= UNLIKELY)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it has no variable \"%.200s\"; it has %s", wanted,
                    list);
    if (!best.open_name)
        return TRL_OK;
    if (!wanted && plain.open_name && is_ground(&plain))
        best = plain;
    bool is_blind_guess = best_rank >= UNLIKELY && r->use == TRL_USE_ELEVATION;
    if (!wanted)
        raster_note(r, is_blind_guess ? TRL_LOG_WARNING : TRL_LOG_NOTE,
                    "it holds several rasters (%s), and %s is assumed; set \"variable\" in a scene "
                    "file to change that",
                    list, best.path);
    snprintf(r->open_name, sizeof r->open_name, "%s", best.open_name);
    gdal.GDALClose(*dataset);
    *dataset = raster_open_dataset(r, 0);
    return TRL_OK;
}
