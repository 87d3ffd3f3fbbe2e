/* Writing the ground around a place: as a mesh, or as a GeoTIFF of heights. */
#include "base/maths.h"
#include "base/system.h"
#include "io/common/bodies.h"
#include "io/gdal/geotransform.h"
#include "io/gdal/scope.h"
#include "io/models/write.h"
#include "io/pictures/tiff.h"
#include "io/scenes/scene.h"

#define MESH_ENDINGS ".glb .obj"
#define BODY_NAME "Terrella body"

/* A grid is near a pole if that is within this many of its half widths. */
#define POLAR_HALF_WIDTHS 10

/* A square of cells around a place. On a globe it is of latitude and longitude, or near a pole
 * stereographic. On flat ground it is in the scene's own system, if it has one. */
typedef struct height_grid {
    uint32_t side;
    double geotransform[GEO_SIZE];
    OGRSpatialReferenceH system;
    bool stereographic;
    double metres_per_unit; /* of flat ground's system; 1 on a globe */
} height_grid;

/* Room for all of a grid's heights, and for the query of one row. */
typedef struct grid_samples {
    float *heights;
    double (*places)[2];
    trl_ground *ground;
} grid_samples;

static void set_body(OGRSpatialReferenceH system, const trl_body *body) {
    if (is_same_body(body->radius, TRL_EARTH_RADIUS)) {
        gdal.OSRSetWellKnownGeogCS(system, "WGS84");
        return;
    }
    /* To GDAL, 0 means a sphere. */
    bool is_flattened = body->polar_radius > 0 && body->polar_radius < body->radius;
    double inverse_flattening =
        is_flattened ? body->radius / (body->radius - body->polar_radius) : 0;
    gdal.OSRSetGeogCS(system, BODY_NAME, BODY_NAME, BODY_NAME, body->radius, inverse_flattening,
                      NULL, 0, NULL, 0);
}

static void centre_grid(height_grid *grid, double x, double y, double step_x, double step_y) {
    double half = grid->side / 2.0;
    geotransform_north_up(x - half * step_x, y + half * step_y, step_x, step_y, grid->geotransform);
}

static void lay_out_on_globe(height_grid *grid, const trl_body *body, const trl_export_desc *desc) {
    double latitude = desc->at[0];
    double longitude = desc->at[1];
    double half = grid->side / 2.0;
    double polar_margin = POLAR_HALF_WIDTHS * half * desc->spacing / body->radius / DEGREE;
    grid->stereographic = fabs(latitude) + polar_margin > 90;
    grid->system = gdal.OSRNewSpatialReference(NULL);
    if (grid->stereographic) {
        gdal.OSRSetStereographic(grid->system, latitude, longitude, 1, 0, 0);
        centre_grid(grid, 0, 0, desc->spacing, desc->spacing);
    } else {
        double latitude_step = desc->spacing / body->radius / DEGREE;
        double longitude_step = latitude_step / cos(latitude * DEGREE);
        centre_grid(grid, longitude, latitude, longitude_step, latitude_step);
    }
    set_body(grid->system, body);
}

static void lay_out_flat(height_grid *grid, const char *crs, const trl_export_desc *desc) {
    grid->system = gdal.OSRNewSpatialReference(crs);
    if (crs)
        grid->metres_per_unit = gdal.OSRGetLinearUnits(grid->system, NULL);
    double unit = grid->metres_per_unit;
    double step = desc->spacing / unit;
    centre_grid(grid, desc->at[0] / unit, desc->at[1] / unit, step, step);
}

/* Its system must be released. */
static height_grid lay_out_grid(const trl_scene *scene, const trl_export_desc *desc,
                                uint32_t side) {
    const trl_body *body = trl_world_body(scene->world);
    height_grid grid = {.side = side, .metres_per_unit = 1};
    if (body->radius > 0)
        lay_out_on_globe(&grid, body, desc);
    else
        lay_out_flat(&grid, scene->flat_crs, desc);
    gdal.OSRSetAxisMappingStrategy(grid.system, OAMS_TRADITIONAL_GIS_ORDER);
    return grid;
}

/* At the middle of each cell; a hole is NaN. `to_degrees` is NULL unless the grid needs it. */
static trl_status sample_rows(const trl_world *world, const height_grid *grid,
                              OGRCoordinateTransformationH to_degrees, const grid_samples *samples,
                              trl_error *error) {
    bool flat = trl_world_body(world)->radius == 0;
    for (uint32_t row = 0; row < grid->side; row++) {
        for (uint32_t column = 0; column < grid->side; column++) {
            double x = geotransform_x(grid->geotransform, column + 0.5, row + 0.5);
            double y = geotransform_y(grid->geotransform, column + 0.5, row + 0.5);
            if (to_degrees)
                gdal.OCTTransform(to_degrees, 1, &x, &y, NULL);
            samples->places[column][east_index(flat)] = x * grid->metres_per_unit;
            samples->places[column][north_index(flat)] = y * grid->metres_per_unit;
        }
        TRY(trl_world_ground(world, grid->side, (const double(*)[2])samples->places,
                             samples->ground, error));
        float *heights = samples->heights + (size_t)row * grid->side;
        for (uint32_t column = 0; column < grid->side; column++) {
            const trl_ground *ground = &samples->ground[column];
            heights[column] = ground->hole ? NAN : (float)ground->height;
        }
    }
    return TRL_OK;
}

static trl_status sample_grid(const trl_world *world, const height_grid *grid,
                              const grid_samples *samples, const gdal_scope *scope,
                              trl_error *error) {
    if (!grid->stereographic)
        return sample_rows(world, grid, NULL, samples, error);
    OGRSpatialReferenceH degrees = gdal.OSRCloneGeogCS(grid->system);
    OGRCoordinateTransformationH to_degrees = NULL;
    if (degrees) {
        to_degrees = gdal.OCTNewCoordinateTransformation(grid->system, degrees);
        gdal.OSRRelease(degrees);
    }
    if (!to_degrees)
        return FAIL(error, TRL_ERROR_FORMAT, "%s", gdal_reason(scope, "no polar grid can be made"));
    trl_status status = sample_rows(world, grid, to_degrees, samples, error);
    gdal.OCTDestroyCoordinateTransformation(to_degrees);
    return status;
}

static trl_status write_grid(const char *file, const height_grid *grid, const float *heights,
                             double mesh_error, trl_error *error) {
    char note[64];
    snprintf(note, sizeof note, "MESH_ERROR=%.4f", mesh_error + ROUND_UP_AT_4_DECIMALS);
    char *metadata[] = {note, NULL};
    tiff_image image = {.width = grid->side,
                        .height = grid->side,
                        .bands = 1,
                        .type = GDT_Float32,
                        .values = heights,
                        .unit = "m",
                        .geotransform = grid->geotransform,
                        .system = grid->system,
                        .metadata = metadata};
    return write_tiff(file, &image, error);
}

/* The grid has a cell for each vertex of the mesh. */
static trl_status export_heights(const trl_scene *scene, const trl_export_desc *desc,
                                 const trl_collider *mesh, trl_error *error) {
    TRY(gdal_load(error));
    const trl_host *host = &scene->host;
    grid_samples samples = {.heights = NEW(host, float, mesh->vertex_count),
                            .places = host_new(host, mesh->side, sizeof *samples.places),
                            .ground = NEW(host, trl_ground, mesh->side)};
    gdal_scope scope;
    gdal_enter(&scope);
    height_grid grid = lay_out_grid(scene, desc, mesh->side);
    trl_status status = samples.heights && samples.places && samples.ground
                            ? sample_grid(scene->world, &grid, &samples, &scope, error)
                            : FAIL_MEMORY(error);
    if (status == TRL_OK)
        status = write_grid(desc->file, &grid, samples.heights, mesh->error, error);
    gdal.OSRRelease(grid.system);
    gdal_leave();
    host_free(host, samples.heights);
    host_free(host, samples.places);
    host_free(host, samples.ground);
    return status;
}

trl_status trl_export_ground(const trl_scene *scene, const trl_export_desc *given, double *bound,
                             trl_error *error) {
    trl_export_desc desc;
    TRY(DESC_READ(trl_export_desc, &desc, given, error));
    if (!desc.file || !has_ending(desc.file, MESH_ENDINGS " .tif .tiff"))
        return FAIL(error, TRL_ERROR_ARGUMENT, "%s: the name must end in .glb, .obj or .tif",
                    desc.file ? desc.file : "no file");
    trl_collider *mesh;
    TRY(trl_world_collider(scene->world, desc.at, desc.within, desc.spacing, &mesh, error));
    plain_locale held = locale_enter();
    trl_status status = has_ending(desc.file, MESH_ENDINGS)
                            ? export_mesh(scene, &desc, mesh, error)
                            : export_heights(scene, &desc, mesh, error);
    locale_leave(held);
    if (bound)
        *bound = mesh->error;
    trl_collider_free(mesh);
    return status;
}
