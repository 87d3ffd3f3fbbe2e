/* The axes and variables of netCDF files, and XYZ files in any order. */
#include "support/scratch.h"

#include <gdal_utils.h>

#define MAX_CELLS 40
#define LOG (scratch_heard.log)

typedef struct axis {
    const char *name, *unit;
    size_t count;
    double first, step, bend; /* value k is first + k * step + k * k * bend */
} axis;

typedef struct variable {
    const char *name;
    double factor;             /* on the heights below */
    const char *attributes[7]; /* names and values in turn */
} variable;

static const axis lat = {"lat", "degrees_north", 30, 60, 0.01, 0};
static const axis lon = {"lon", "degrees_east", 40, 4, 0.01, 0};
static const variable elevation[] = {{"elevation", 1, {"units", "m"}}, {0}};

static double value_on(const axis *a, size_t k) {
    return a->first + (double)k * (a->step + (double)k * a->bend);
}

static double height_at(double north, double east) {
    return 500 + 300 * (east - 4) + 700 * (north - 60);
}

static void write_array(GDALGroupH root, const char *name, size_t rank, GDALDimensionH *dimensions,
                        const double *values, const char *const *attributes) {
    GDALExtendedDataTypeH number = GDALExtendedDataTypeCreate(GDT_Float64);
    GDALExtendedDataTypeH text = GDALExtendedDataTypeCreateString(0);
    GDALMDArrayH array = GDALGroupCreateMDArray(root, name, rank, dimensions, number, NULL);
    for (; *attributes; attributes += 2) {
        GDALAttributeH attribute =
            GDALMDArrayCreateAttribute(array, attributes[0], 0, NULL, text, NULL);
        assert_true(GDALAttributeWriteString(attribute, attributes[1]));
        GDALAttributeRelease(attribute);
    }
    size_t counts[2] = {0};
    for (size_t k = 0; k < rank; k++)
        counts[k] = GDALDimensionGetSize(dimensions[k]);
    assert_true(
        GDALMDArrayWrite(array, (GUInt64[]){0, 0}, counts, NULL, NULL, number, values, NULL, 0));
    GDALMDArrayRelease(array);
    GDALExtendedDataTypeRelease(text);
    GDALExtendedDataTypeRelease(number);
}

/* The variables end with one that has no name. `mapping` may be NULL. */
static void write_netcdf(axis north, axis east, bool east_first, const variable *variables,
                         const char *const *mapping) {
    scratch_need_driver("netCDF");
    GDALDatasetH file =
        GDALCreateMultiDimensional(GDALGetDriverByName("netCDF"), "a.nc", NULL, NULL);
    GDALGroupH root = GDALDatasetGetRootGroup(file);
    const axis *axes[2] = {east_first ? &east : &north, east_first ? &north : &east};
    GDALDimensionH dimensions[2];
    double values[MAX_CELLS * MAX_CELLS] = {0};
    for (int d = 0; d < 2; d++) {
        dimensions[d] =
            GDALGroupCreateDimension(root, axes[d]->name, NULL, NULL, axes[d]->count, NULL);
        for (size_t k = 0; k < axes[d]->count; k++)
            values[k] = value_on(axes[d], k);
        const char *rotated = axes[d] == &east ? "grid_longitude" : "grid_latitude";
        bool is_rotated = strcmp(axes[d]->unit, "degrees") == 0;
        write_array(root, axes[d]->name, 1, &dimensions[d], values,
                    (const char *[]){"units", axes[d]->unit, is_rotated ? "standard_name" : NULL,
                                     rotated, NULL});
    }
    if (mapping)
        write_array(root, "crs", 0, NULL, values, mapping);
    for (const variable *v = variables; v->name; v++) {
        for (size_t y = 0; y < north.count; y++)
            for (size_t x = 0; x < east.count; x++)
                values[east_first ? x * north.count + y : y * east.count + x] =
                    v->factor * height_at(value_on(&north, y), value_on(&east, x));
        write_array(root, v->name, 2, dimensions, values, v->attributes);
    }
    GDALDimensionRelease(dimensions[0]);
    GDALDimensionRelease(dimensions[1]);
    GDALGroupRelease(root);
    GDALClose(file);
}

static axis reversed(axis a) {
    size_t last = a.count - 1;
    a.first = value_on(&a, last);
    a.step = -a.step - 2 * (double)last * a.bend;
    return a;
}

TEST(axes_may_be_in_either_order_run_either_way_and_be_uneven) {
    enum { EAST_FIRST = 1, SOUTHWARD = 2, WESTWARD = 4, UNEVEN = 8, KINDS = 16 };
    for (int kind = 0; kind < KINDS; kind++) {
        axis north = lat;
        axis east = lon;
        north.bend = kind & UNEVEN ? 0.0003 : 0;
        east.bend = kind & UNEVEN ? -0.00005 : 0;
        write_netcdf(kind & SOUTHWARD ? reversed(north) : north,
                     kind & WESTWARD ? reversed(east) : east, kind & EAST_FIRST, elevation, NULL);
        trl_scene *scene = scratch_open("a.nc");
        DOES_NOT_SAY(LOG, "warning");
        DOES_NOT_SAY(LOG, "no coordinate system");
        for (int k = 0; k < 20; k++)
            NEAR(scratch_height(scene, 60.25 - k * 0.011, 4.03 + k * 0.013),
                 height_at(60.25 - k * 0.011, 4.03 + k * 0.013), 0.001);
        trl_scene_close(scene);
    }
}

TEST(longitudes_may_run_past_180) {
    write_netcdf(lat, (axis){"lon", "degrees_east", 40, 200.25, 0.5, 0}, false, elevation, NULL);
    NEAR(scratch_entry_height("'a.nc'", 60.2, -151.75), height_at(60.2, 208.25), 0.01);
}

TEST(an_axis_that_turns_back_is_refused) {
    write_netcdf((axis){"lat", "degrees_north", 30, 60, 0.01, -0.0002}, lon, false, elevation,
                 NULL);
    scratch_refused("'elevation': ['a.nc']", "its Y axis neither rises nor falls");
}

TEST(axes_may_be_in_kilometres) {
    const axis y = {"y", "km", 20, -10, 1, 0};
    const axis x = {"x", "km", 20, 490, 1, 0};
    const double wanted = height_at(0, 500);
    write_netcdf(y, x, false, elevation, NULL);
    NEAR(scratch_entry_height("'a.nc'", 500e3, 0), wanted, 0.1);
    /* The middle of zone 32 on the equator. */
    NEAR(scratch_entry_height("{'file': 'a.nc', 'crs': 'EPSG:32632'}", 0, 9), wanted, 0.1);
    const variable mapped[] = {{"z", 1, {"grid_mapping", "crs"}}, {0}};
    static const char *const false_eastings[] = {"500", "500000"};
    for (size_t k = 0; k < COUNT_OF(false_eastings); k++) {
        write_netcdf(y, x, false, mapped,
                     (const char *[]){"grid_mapping_name", "transverse_mercator",
                                      "longitude_of_central_meridian", "9", "false_easting",
                                      false_eastings[k], NULL});
        NEAR(scratch_entry_height("'a.nc'", 0, 9), wanted, 0.1);
    }
}

static double at_middle(const char *entry) {
    return scratch_entry_height(entry, 60.2, 4.05);
}

TEST(a_variable_is_chosen_by_its_standard_name_or_by_the_key) {
    const variable three[] = {
        {"lsm", 0, {"standard_name", "land_binary_mask"}},
        {"gp", 9.80665 * 2, {"standard_name", "geopotential", "units", "m2 s-2"}},
        {"ground", 1, {"standard_name", "surface_altitude"}},
        {0}};
    write_netcdf(lat, lon, false, three, NULL);
    NEAR(at_middle("'a.nc'"), 655, 0.001);
    SAYS(LOG, "note: a.nc: it holds several rasters (lsm, gp, ground), and ground is assumed");
    NEAR(at_middle("{'file': 'a.nc', 'variable': 'gp'}"), 2 * 655, 0.001);
    SAYS(LOG, "note: a.nc: it holds geopotential");
    scratch_refused("'elevation': [{'file': 'a.nc', 'variable': 'z'}]", "it has lsm, gp, ground");
    write_netcdf(lat, lon, false, elevation, NULL);
    NEAR(at_middle("{'file': 'a.nc', 'variable': 'elevation'}"), 655, 0.001);
    scratch_refused("'elevation': [{'file': 'a.nc', 'variable': 'z'}]", "it has elevation");
}

TEST(depths_point_down) {
    const variable stated[][2] = {{{"d", 1, {"positive", "down"}}},
                                  {{"d", 1, {"standard_name", "sea_floor_depth_below_geoid"}}},
                                  {{"depth", -1, {"positive", "up"}}}};
    for (size_t k = 0; k < COUNT_OF(stated); k++) {
        write_netcdf(lat, lon, false, stated[k], NULL);
        NEAR(at_middle("'a.nc'"), -655, 0.001);
        DOES_NOT_SAY(LOG, "warning");
    }
    write_netcdf(lat, lon, false, (variable[]){{"depth", 1, {NULL}}, {0}}, NULL);
    NEAR(at_middle("'a.nc'"), 655, 0.001);
    SAYS(LOG, "set \"scale\": -1");
    NEAR(at_middle("{'file': 'a.nc', 'scale': -1}"), -655, 0.001);
}

enum { COLUMNS = 12, ROWS = 9, POINTS = COLUMNS * ROWS };
typedef enum point_order { BY_ROWS, BY_COLUMNS, BACKWARD, SNAKE, SHUFFLED, ORDERS } point_order;

/* Which cell, counted along the rows, is on a line. */
static int cell_on_line(point_order order, int line) {
    int row = line / COLUMNS;
    const int cells[] = {[BY_ROWS] = line,
                         [BY_COLUMNS] = line % ROWS * COLUMNS + line / ROWS,
                         [BACKWARD] = POINTS - 1 - line,
                         [SNAKE] = row % 2 ? (2 * row + 1) * COLUMNS - 1 - line : line,
                         [SHUFFLED] = line * 37 % POINTS};
    return cells[order];
}

TEST(xyz_points_may_come_in_any_order_and_their_columns_too) {
    static const char *const headers[] = {"", "lon,lat,elevation\n", "lat,lon,elevation\n",
                                          "Northing (m),Easting (m),Z\n"};
    for (size_t h = 0; h < COUNT_OF(headers); h++) {
        for (point_order order = BY_ROWS; order < ORDERS; order++) {
            char text[POINTS * 32];
            snprintf(text, sizeof text, "%s", headers[h]);
            for (int line = 0; line < POINTS; line++) {
                int row = cell_on_line(order, line) / COLUMNS;
                double y = 60 + row * 0.01;
                double x = 4 + cell_on_line(order, line) % COLUMNS * 0.01;
                sprintf(text + strlen(text), "%.2f,%.2f,%.1f\n", h < 2 ? x : y, h < 2 ? y : x,
                        height_at(y, x));
            }
            scratch_text("a.xyz", text);
            NEAR(scratch_entry_height("'a.xyz'", 60.02, 4.075), height_at(60.02, 4.075), 0.001);
            DOES_NOT_SAY(LOG, "warning");
        }
    }
}

TEST(xyz_points_that_are_no_grid_are_refused) {
    scratch_text("a.xyz", "0 0 1\n9.13 4.7 1\n2.9 8.01 1\n3 0.02 1\n");
    scratch_refused("'elevation': ['a.xyz']", "do not lie on an even grid; make a raster of it");
    scratch_text("a.xyz", "1 0 1\n0 0 1\n0 1 1\n1 1 1\n0 0 2\n");
    scratch_refused("'elevation': ['a.xyz']", "it has two heights at 0, 0");
}

TEST(the_likeliest_variable_is_the_ground) {
    const variable files[][4] = {
        {{"topg", 1, {"standard_name", "bedrock_altitude"}},
         {"usurf", 2, {"standard_name", "surface_altitude"}}},
        {{"usurf", 2, {"standard_name", "surface_altitude"}},
         {"bed", 1, {"standard_name", "bedrock_altitude"}}},
        {{"z", 80, {"standard_name", "geopotential"}}, {"orog", 1, {NULL}}},
        {{"lon_rho", 2, {NULL}}, {"angle", 0, {NULL}}, {"h", 1, {NULL}}},
        {{"nav_lat", 2, {NULL}}, {"zs", 1, {NULL}}, {"h", 0, {NULL}}}};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        write_netcdf(lat, lon, false, files[k], NULL);
        NEAR(at_middle("'a.nc'"), 655, 0.001);
    }
}

TEST(a_mosaic_of_a_variable_of_depths_points_down) {
    write_netcdf(lat, lon, false,
                 (variable[]){{"mask", 0, {NULL}}, {"d", 1, {"positive", "down"}}, {0}}, NULL);
    scratch_run("mkdir sea && cp a.nc sea/b.nc");
    GDALClose(
        GDALBuildVRT("sea/a.vrt", 1, NULL, (const char *[]){"NETCDF:\"sea/b.nc\":d"}, NULL, NULL));
    NEAR(at_middle("{'file': 'sea/a.vrt', 'crs': 'EPSG:4326'}"), -655, 0.001);
}

TEST(xyz_text_is_read_as_its_writers_leave_it) {
    static const struct {
        const char *name, *start, *end;
        double metres;
    } files[] = {{"a.csv", "\xef\xbb\xbfX;Y;Z\n", "", 1},
                 {"a.xyz", "", "\x1a", 1},
                 {"a.xyz", "x;y;elevation_ft\n", "", 0.3048},
                 {"a.xyz", "X;Y;Z (ft)\n", "", 0.3048},
                 {"a.csv", "x;y;altitude\nm;m;ft\n", "", 0.3048}};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        scratch_json(files[k].name, "%s0;0;100\n1;0;100\n0;1;100\n1;1;100\n%s", files[k].start,
                     files[k].end);
        trl_scene *scene = scratch_open(files[k].name);
        NEAR(scratch_height(scene, 0.5, 0.5), 100 * files[k].metres, 1e-6);
        trl_scene_close(scene);
    }
    scratch_bytes("wide.xyz", "\xff\xfex\0 \0y\0", 8);
    scratch_refused("'elevation': ['wide.xyz']", "text in UTF-16; save it as UTF-8");
    scratch_text("packed.xyz", "0 0 1\n9.13 4.7 1\n2.9 8.01 1\n3 0.02 1\n");
    scratch_run("gzip packed.xyz");
    scratch_refused("'elevation': ['packed.xyz.gz']", "a gzip archive; unpack it");
}

TEST(a_rotated_pole_needs_no_radius) {
    write_netcdf((axis){"rlat", "degrees", 21, -0.1, 0.01, 0},
                 (axis){"rlon", "degrees", 21, -0.1, 0.01, 0}, false,
                 (variable[]){{"lat", 0, {"units", "degrees_north"}},
                              {"lon", 0, {"units", "degrees_east"}},
                              {"orog", 1, {"grid_mapping", "crs", "coordinates", "lon lat"}},
                              {0}},
                 (const char *[]){"grid_mapping_name", "rotated_latitude_longitude",
                                  "grid_north_pole_latitude", "39.25", "grid_north_pole_longitude",
                                  "-162", NULL});
    /* The grid's own origin is a quarter of a turn from its pole. */
    NEAR(scratch_entry_height("'a.nc'", 90 - 39.25 + 0.05, 180 - 162), height_at(0.05, 0), 0.1);
}

TEST(axes_that_do_not_place_a_file_are_named) {
    write_netcdf(lat, (axis){"time", "days", 3, 0, 1, 0}, false, elevation, NULL);
    trl_scene_close(scratch_open("a.nc"));
    SAYS(LOG, "warning: a.nc: its latitude and longitude are not its last two dimensions");
    write_netcdf((axis){"y", "", 9, 5e6, 30, 0}, (axis){"x", "", 9, 5e5, 30, 0}, false, elevation,
                 NULL);
    trl_scene_close(scratch_open("a.nc"));
    DOES_NOT_SAY(LOG, "no georeferencing");
    write_netcdf((axis){"lat", "", 30, 60, 0.01, 0}, (axis){"lon", "", 40, 4, 0.01, 0}, false,
                 elevation, NULL);
    NEAR(at_middle("'a.nc'"), 655, 0.001);
    SAYS(LOG, "latitude and longitude are assumed; set \"crs\"");
}

TEST(a_few_large_cells_around_the_origin_are_not_degrees) {
    scratch_text("a.asc",
                 "ncols 2\nnrows 2\nxllcorner -500\nyllcorner -500\ncellsize 500\n1 2\n3 4\n");
    NEAR(scratch_entry_height("'a.asc'", 250, -250), 4, 1e-6);
    SAYS(LOG, "assumed to lie flat");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_may_be_in_either_order_run_either_way_and_be_uneven),
        cmocka_unit_test(longitudes_may_run_past_180),
        cmocka_unit_test(an_axis_that_turns_back_is_refused),
        cmocka_unit_test(a_few_large_cells_around_the_origin_are_not_degrees),
        cmocka_unit_test(axes_may_be_in_kilometres),
        cmocka_unit_test(a_variable_is_chosen_by_its_standard_name_or_by_the_key),
        cmocka_unit_test(depths_point_down),
        cmocka_unit_test(xyz_points_may_come_in_any_order_and_their_columns_too),
        cmocka_unit_test(xyz_points_that_are_no_grid_are_refused),
        cmocka_unit_test(the_likeliest_variable_is_the_ground),
        cmocka_unit_test(a_mosaic_of_a_variable_of_depths_points_down),
        cmocka_unit_test(xyz_text_is_read_as_its_writers_leave_it),
        cmocka_unit_test(a_rotated_pole_needs_no_radius),
        cmocka_unit_test(axes_that_do_not_place_a_file_are_named)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
