/* The axes of a netCDF variable. GDAL takes them to be even, to have X last, and mostly to be in
 * the unit of the coordinate system. Where they are not, the grid is placed by their own values. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/place.h"
#include "io/rasters/units.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

/* A centre may be this many cells from an even grid, as rounding leaves it. */
#define EVEN_TOLERANCE 0.02

/* Steps or units that differ by less than this fraction are taken to be one. */
#define SAME_SIZE_TOLERANCE 0.01

#define MAX_FALSE_ORIGIN 4e7 /* metres: once round the Earth */
#define MAX_AXIS_LENGTH (1u << 24)
#define MAX_WORD_SIZE 64

typedef enum direction { UNKNOWN_WAY, EASTWARD, NORTHWARD } direction;

typedef struct axis {
    direction way;
    bool in_degrees;
    bool is_rotated; /* its degrees are about another pole, and are not latitude or longitude */
    double metres;   /* in its unit; 0 if that is no length */
    double *values;
    uint32_t count;
} axis;

static void copy_lower(const char *text, char word[MAX_WORD_SIZE]) {
    snprintf(word, MAX_WORD_SIZE, "%s", text ? text : "");
    for (char *c = word; *c; c++)
        *c = (char)tolower((unsigned char)*c);
}

static void read_attribute(GDALMDArrayH array, const char *name, char word[MAX_WORD_SIZE]) {
    GDALAttributeH attribute = gdal.GDALMDArrayGetAttribute(array, name);
    copy_lower(attribute ? gdal.GDALAttributeReadAsString(attribute) : NULL, word);
    if (attribute)
        gdal.GDALAttributeRelease(attribute);
}

static bool is_one_of(const char *list, const char *word) {
    return is_word_of(list, word, strlen(word));
}

/* By the CF conventions, or else by its name. */
static void recognise(GDALDimensionH dimension, GDALMDArrayH array, axis *found) {
    char name[MAX_WORD_SIZE], unit[MAX_WORD_SIZE], standard[MAX_WORD_SIZE], letter[MAX_WORD_SIZE];
    copy_lower(gdal.GDALDimensionGetName(dimension), name);
    copy_lower(gdal.GDALMDArrayGetUnit(array), unit);
    read_attribute(array, "standard_name", standard);
    read_attribute(array, "axis", letter);
    found->is_rotated = is_one_of("grid_longitude grid_latitude", standard);
    if (found->is_rotated) {
        found->way = is_one_of("grid_longitude", standard) ? EASTWARD : NORTHWARD;
        return;
    }
    found->metres = metres_in_length(unit);
    bool is_longitude = is_one_of("degrees_east degree_east degrees_e degree_e", unit) ||
                        is_one_of("longitude", standard) || is_one_of("lon long longitude", name);
    bool is_latitude = is_one_of("degrees_north degree_north degrees_n degree_n", unit) ||
                       is_one_of("latitude", standard) || is_one_of("lat latitude", name);
    found->in_degrees = found->metres == 0 && (is_longitude || is_latitude);
    if (is_longitude || is_one_of("projection_x_coordinate", standard) || is_one_of("x", letter) ||
        is_one_of("x easting", name))
        found->way = EASTWARD;
    else if (is_latitude || is_one_of("projection_y_coordinate", standard) ||
             is_one_of("y", letter) || is_one_of("y northing", name))
        found->way = NORTHWARD;
}

/* Leaves `values` NULL if they cannot be read. */
static trl_status read_centres(const trl_host *host, GDALMDArrayH array, axis *found,
                               trl_error *error) {
    size_t count = (size_t)gdal.GDALMDArrayGetTotalElementsCount(array);
    if (count > MAX_AXIS_LENGTH)
        return FAIL(error, TRL_ERROR_LIMIT, "an axis has %zu cells; the limit is %u", count,
                    MAX_AXIS_LENGTH);
    if (count < 2 || gdal.GDALMDArrayGetDimensionCount(array) != 1)
        return TRL_OK;
    double *values = NEW(host, double, count);
    if (!values)
        return FAIL_MEMORY(error);
    GDALExtendedDataTypeH type = gdal.GDALExtendedDataTypeCreate(GDT_Float64);
    const GUInt64 start = 0;
    bool read = gdal.GDALMDArrayRead(array, &start, &count, NULL, NULL, type, values, NULL, 0);
    gdal.GDALExtendedDataTypeRelease(type);
    if (!read) {
        host_free(host, values);
        return TRL_OK;
    }
    int is_packed = FALSE;
    double scale = gdal.GDALMDArrayGetScale(array, &is_packed);
    double offset = gdal.GDALMDArrayGetOffset(array, NULL);
    for (size_t k = 0; k < count; k++) {
        if (is_packed)
            values[k] = values[k] * scale + offset;
        /* Longitudes may jump at 180 or 360. */
        if (k && (found->in_degrees || found->is_rotated) && found->way == EASTWARD)
            values[k] -= 360 * round((values[k] - values[k - 1]) / 360);
    }
    found->values = values;
    found->count = (uint32_t)count;
    return TRL_OK;
}

static trl_status read_axis(const trl_host *host, GDALDimensionH dimension, axis *found,
                            trl_error *error) {
    GDALMDArrayH array = gdal.GDALDimensionGetIndexingVariable(dimension);
    if (!array)
        return TRL_OK;
    recognise(dimension, array, found);
    trl_status status = found->way ? read_centres(host, array, found, error) : TRL_OK;
    gdal.GDALMDArrayRelease(array);
    return status;
}

/* `axes` gets the one along GDAL's rows, and then the one down its columns. */
static trl_status read_last_two(const raster *r, GDALMDArrayH variable, axis axes[2],
                                trl_error *error) {
    size_t count = 0;
    GDALDimensionH *dimensions = gdal.GDALMDArrayGetDimensions(variable, &count);
    trl_status status = TRL_OK;
    for (size_t k = 0; k < 2 && k < count && status == TRL_OK; k++)
        status = read_axis(&r->host, dimensions[count - 1 - k], &axes[k], error);
    gdal.GDALReleaseDimensions(dimensions, count);
    return status;
}

static trl_status read_from_file(const raster *r, GDALDatasetH dataset, axis axes[2],
                                 trl_error *error) {
    /* Only the name that it was opened by says which group a variable is in. */
    const char *colon = strrchr(r->open_name, ':');
    bool is_in_group = starts_with(r->open_name, "NETCDF:") && colon[1] == '/';
    const char *name = band_item(gdal.GDALGetRasterBand(dataset, 1), "NETCDF_VARNAME");
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/%s", is_in_group ? colon + strlen(":/") : name);

    static const char *const drivers[] = {"netCDF", NULL};
    GDALDatasetH file = gdal.GDALOpenEx(r->name, GDAL_OF_MULTIDIM_RASTER, drivers, NULL, NULL);
    if (!file)
        return TRL_OK;
    GDALGroupH root = gdal.GDALDatasetGetRootGroup(file);
    GDALMDArrayH variable = root ? gdal.GDALGroupOpenMDArrayFromFullname(root, path, NULL) : NULL;
    trl_status status = TRL_OK;
    if (variable) {
        status = read_last_two(r, variable, axes, error);
        gdal.GDALMDArrayRelease(variable);
    }
    if (root)
        gdal.GDALGroupRelease(root);
    gdal.GDALClose(file);
    return status;
}

static bool is_same_size(double a, double b) {
    return fabs(fabs(a / b) - 1) < SAME_SIZE_TOLERANCE;
}

static double mean_step(const axis *a) {
    return (a->values[a->count - 1] - a->values[0]) / (a->count - 1);
}

static bool is_in_order(const axis *a) {
    double step = mean_step(a);
    for (uint32_t k = 1; k < a->count; k++)
        if (!((a->values[k] - a->values[k - 1]) / step > 0))
            return false;
    return true;
}

/* Many files keep their axes as floats. */
static bool is_even(const axis *a) {
    double step = mean_step(a);
    double largest = greater(fabs(a->values[0]), fabs(a->values[a->count - 1]));
    double tolerance = EVEN_TOLERANCE * fabs(step) + FLT_EPSILON * largest;
    for (uint32_t k = 0; k < a->count; k++)
        if (!(fabs(a->values[k] - a->values[0] - k * step) <= tolerance))
            return false;
    return true;
}

/* The false easting or northing of a system that is given only by CF's attributes, in metres; or
 * else NaN. CF has it in the unit of the axis, but many files keep it in metres. */
static double stated_false_origin(GDALDatasetH dataset, const axis *a) {
    const char *key = a->way == EASTWARD ? "#false_easting=" : "#false_northing=";
    double stated = NAN;
    for (char **item = gdal.GDALGetMetadata(dataset, NULL); item && *item; item++) {
        if (strstr(*item, "#crs_wkt=") || strstr(*item, "#spatial_ref="))
            return NAN;
        const char *found = strstr(*item, key);
        if (found)
            stated = gdal.CPLAtof(found + strlen(key));
    }
    return fabs(stated * a->metres) < MAX_FALSE_ORIGIN ? stated * a->metres : stated;
}

/* Brings the values into the unit of the system, which may be NULL. Gives whether they also had to
 * be moved, because GDAL took its false origin in another unit. */
static bool convert_to_system(axis *a, const trl_raster_desc *desc, GDALDatasetH dataset,
                              OGRSpatialReferenceH system) {
    /* Older versions of GDAL wrote "m" for axes in any unit of their system. */
    if (a->metres == 0 || a->metres == 1 || (system && gdal.OSRIsGeographic(system)))
        return false;
    double system_metres = system ? gdal.OSRGetLinearUnits(system, NULL) : 1;
    double factor = is_same_size(a->metres, system_metres) ? 1 : a->metres / system_metres;
    double shift = 0;
    if (system && !desc->crs) {
        const char *name = a->way == EASTWARD ? SRS_PP_FALSE_EASTING : SRS_PP_FALSE_NORTHING;
        shift = gdal.OSRGetNormProjParm(system, name, 0, NULL) - stated_false_origin(dataset, a);
    }
    bool is_moved = a->metres > 1 && fabs(shift) > 1;
    for (uint32_t k = 0; k < a->count; k++)
        a->values[k] = a->values[k] * factor + (is_moved ? shift / system_metres : 0);
    return is_moved;
}

/* Takes over the axis's values. */
static void keep_uneven(axis *a, uneven_axis *kept) {
    double first = a->values[0];
    double step = mean_step(a);
    for (uint32_t k = 0; k < a->count; k++)
        a->values[k] = 0.5 + (a->values[k] - first) / step;
    *kept = (uneven_axis){a->values, a->count};
    a->values = NULL;
}

static bool gdal_has_it_right(GDALDatasetH dataset, const axis *x, const axis *y) {
    double geo[GEO_SIZE];
    if (!is_even(x) || !is_even(y))
        return false;
    /* Axes with no unit may only count cells. */
    if (gdal.GDALGetGeoTransform(dataset, geo) != CE_None)
        return !x->in_degrees && !x->is_rotated && x->metres == 0;
    return is_same_size(geo[GEO_X_PER_COLUMN], mean_step(x)) &&
           is_same_size(geo[GEO_Y_PER_ROW], mean_step(y));
}

static trl_status place_by_axes(raster *r, const trl_raster_desc *desc, OGRSpatialReferenceH system,
                                axis axes[2], GDALDatasetH *dataset, trl_error *error) {
    r->axes.lacks_one =
        (axes[0].in_degrees && !axes[1].way) || (axes[1].in_degrees && !axes[0].way);
    if (!axes[0].values || !axes[1].values || axes[0].way == axes[1].way)
        return TRL_OK;
    bool has_mapping = *band_item(gdal.GDALGetRasterBand(*dataset, 1), "grid_mapping");
    if (axes[0].is_rotated && !has_mapping)
        return TRL_OK;
    bool transposed = axes[0].way == NORTHWARD;
    axis *x = &axes[transposed ? 1 : 0];
    axis *y = &axes[transposed ? 0 : 1];
    if (!is_even(x) && !is_in_order(x))
        return FAIL(error, TRL_ERROR_FORMAT, "its X axis neither rises nor falls; sort it");
    if (!is_even(y) && !is_in_order(y))
        return FAIL(error, TRL_ERROR_FORMAT, "its Y axis neither rises nor falls; sort it");
    bool is_moved = convert_to_system(x, desc, *dataset, system);
    is_moved |= convert_to_system(y, desc, *dataset, system);
    r->axes.understood = true;
    r->axes.in_degrees = x->in_degrees && y->in_degrees;
    r->axes.in_lengths = x->metres > 0 && y->metres > 0;
    if (!transposed && !is_moved && gdal_has_it_right(*dataset, x, y))
        return TRL_OK;

    r->axes.replace_geotransform = true;
    r->axes.transposed = transposed;
    geotransform_north_up(x->values[0] - mean_step(x) / 2, y->values[0] - mean_step(y) / 2,
                          mean_step(x), -mean_step(y), r->axes.geotransform);
    if (!is_even(x))
        keep_uneven(x, &r->axes.columns);
    if (!is_even(y))
        keep_uneven(y, &r->axes.rows);
    /* From now on it is opened with its rows in the file's order. */
    gdal.GDALClose(*dataset);
    *dataset = raster_open_dataset(r, 0);
    return *dataset ? TRL_OK : FAIL(error, TRL_ERROR_FILE, "it cannot be opened again");
}

trl_status raster_read_axes(raster *r, const trl_raster_desc *desc, GDALDatasetH *dataset,
                            trl_error *error) {
    if (strcmp(r->format, "netCDF") != 0 || r->remote || desc->cell_size > 0)
        return TRL_OK;
    /* What GDAL says on this second look is about variables that are not read. */
    gdal_scope unheard;
    gdal_enter(&unheard);
    axis axes[2] = {0};
    trl_status status = read_from_file(r, *dataset, axes, error);
    gdal_leave();

    OGRSpatialReferenceH system = NULL;
    if (status == TRL_OK)
        status = stated_system(desc, *dataset, &system, error);
    if (status == TRL_OK)
        status = place_by_axes(r, desc, system, axes, dataset, error);
    if (system)
        gdal.OSRRelease(system);
    host_free(&r->host, axes[0].values);
    host_free(&r->host, axes[1].values);
    return status;
}
