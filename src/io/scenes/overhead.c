/* Orthographic pictures that look straight down: placing their camera, and georeferencing them. */
#include "base/system.h"
#include "io/common/bodies.h"
#include "io/common/places.h"
#include "io/gdal/geotransform.h"
#include "io/gdal/scope.h"
#include "io/pictures/tiff.h"
#include "io/scenes/scene.h"

/* The camera's least height over the ground, in longer sides of the picture. Haze is as from there.
 */
#define HEIGHT_IN_SIDES 1.2
#define CLEARANCE_METRES 1
#define MAX_TILT_RADIANS 1e-6
#define TEXT_SIZE 160

/* Metres on the ground for each metre of a map of the body: a globe is wider at that height. */
static double ground_over_map(const trl_body *body, double ground_height) {
    bool is_outside_centre = body->radius > 0 && ground_height > -body->radius;
    return is_outside_centre ? 1 + ground_height / body->radius : 1;
}

trl_status trl_scene_place_overhead(const trl_scene *scene, const double at[2], double width,
                                    trl_camera *camera, trl_error *error) {
    if (!(camera->width && camera->height))
        return FAIL(error, TRL_ERROR_ARGUMENT, "set the camera's size before placing it");
    if (!(width >= TRL_MIN_OVERHEAD_WIDTH && width <= TRL_MAX_OVERHEAD_WIDTH))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the picture's width, %g m, is not from %g to %g",
                    width, TRL_MIN_OVERHEAD_WIDTH, TRL_MAX_OVERHEAD_WIDTH);
    const trl_body *body = trl_world_body(scene->world);
    double ground;
    TRY(trl_world_surface_heights(scene->world, 1, (const double(*)[2])at, &ground, error));
    double metres_per_pixel = width / camera->width * ground_over_map(body, ground);
    double half_diagonal = metres_per_pixel * hypot(camera->width, camera->height) / 2;
    double ceiling;
    TRY(trl_world_ceiling(scene->world, at, half_diagonal, &ceiling, error));

    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(scene->world, &environment);
    if (environment.ocean)
        ceiling = greater(ceiling, environment.sea_level + environment.wave_height);
    double longer_side = metres_per_pixel * MAX(camera->width, camera->height);
    double height = greater(ground + HEIGHT_IN_SIDES * longer_side, ceiling + CLEARANCE_METRES);

    camera->fx = 1 / metres_per_pixel;
    camera->fy = camera->fx;
    camera->cx = (camera->width - 1.0) / 2;
    camera->cy = (camera->height - 1.0) / 2;
    /* A whole number is easy to take depths from. */
    trl_camera_place(camera, body, at, ceil(height), 0, -90, 0);
    return TRL_OK;
}

/* Where a camera that looks straight down is. */
typedef struct overhead_place {
    double at[2];
    double height;
    double ground_over_map;
} overhead_place;

static trl_status find_place(const trl_world *world, const trl_camera *camera,
                             overhead_place *place, trl_error *error) {
    const trl_body *body = trl_world_body(world);
    basis axes = basis_of_quaternion(camera->rotation);
    place->height = trl_place_from_position(body, camera->position, place->at);
    /* Over a pole, only the camera's turn tells the longitude. */
    if (body->radius > 0 && 90 - fabs(place->at[0]) < MAX_TILT_RADIANS / DEGREE)
        place->at[1] = atan2(-axes.x.x, axes.x.y) / DEGREE;

    bool looks_down = distance(axes.z, direction_at(body, place->at, 0, -90)) < MAX_TILT_RADIANS;
    bool has_north_up = distance(axes.x, direction_at(body, place->at, 90, 0)) < MAX_TILT_RADIANS;
    if (!looks_down || !has_north_up)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "only a camera that looks straight down with north up can be georeferenced");
    double ground;
    TRY(trl_world_surface_heights(world, 1, (const double(*)[2])place->at, &ground, error));
    place->ground_over_map = ground_over_map(body, ground);
    return TRL_OK;
}

/* It must be released. */
static OGRSpatialReferenceH orthographic_system(const trl_body *body, const double at[2]) {
    const double same_radius_metres = 1e-3;
    double polar_radius = body->polar_radius > 0 ? body->polar_radius : body->radius;
    bool is_wgs84 = fabs(body->radius - TRL_WGS84_RADIUS) < same_radius_metres &&
                    fabs(polar_radius - TRL_WGS84_POLAR_RADIUS) < same_radius_metres;
    char shape[TEXT_SIZE] = "+datum=WGS84";
    if (!is_wgs84)
        snprintf(shape, sizeof shape, "+a=%.17g +b=%.17g", body->radius, polar_radius);
    char text[2 * TEXT_SIZE];
    snprintf(text, sizeof text, "+proj=ortho +lat_0=%.12f +lon_0=%.12f +units=m %s", at[0], at[1],
             shape);
    OGRSpatialReferenceH system = gdal.OSRNewSpatialReference(NULL);
    gdal.OSRSetFromUserInput(system, text);
    return system;
}

static void lay_out(const trl_scene *scene, const trl_camera *camera, const overhead_place *place,
                    OGRSpatialReferenceH system, double geotransform[GEO_SIZE]) {
    bool flat = trl_world_body(scene->world)->radius == 0;
    double metres_per_unit = system ? gdal.OSRGetLinearUnits(system, NULL) : 1;
    double x = flat ? place->at[0] / metres_per_unit : 0;
    double y = flat ? place->at[1] / metres_per_unit : 0;
    double cell_width = 1 / (camera->fx * place->ground_over_map * metres_per_unit);
    double cell_height = 1 / (camera->fy * place->ground_over_map * metres_per_unit);
    geotransform_north_up(x - (camera->cx + 0.5) * cell_width, y + (camera->cy + 0.5) * cell_height,
                          cell_width, cell_height, geotransform);
}

static trl_status write_placed(const trl_tiff_desc *desc, tiff_image image,
                               const overhead_place *place, trl_error *error) {
    const trl_scene *scene = desc->scene;
    const trl_body *body = trl_world_body(scene->world);
    OGRSpatialReferenceH system = NULL;
    if (body->radius > 0)
        system = orthographic_system(body, place->at);
    else if (scene->flat_crs)
        system = gdal.OSRNewSpatialReference(scene->flat_crs);
    if (system)
        gdal.OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    double geotransform[GEO_SIZE];
    lay_out(scene, desc->camera, place, system, geotransform);

    char height_note[TEXT_SIZE];
    snprintf(height_note, sizeof height_note, "CAMERA_HEIGHT=%.4f", place->height);
    char *metadata[] = {height_note, NULL};
    image.geotransform = geotransform;
    image.system = system;
    image.metadata = metadata;
    trl_status status = write_tiff(desc->file, &image, error);
    if (system)
        gdal.OSRRelease(system);
    return status;
}

static trl_status write_overhead(const trl_tiff_desc *desc, tiff_image image, trl_error *error) {
    const trl_camera *camera = desc->camera;
    if (!desc->scene || !camera)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a GeoTIFF needs both a scene and a camera");
    TRY(trl_lens_check(NULL, camera, error));
    if (camera->width != desc->width || camera->height != desc->height)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the TIFF is %ux%u, but its camera is %ux%u",
                    desc->width, desc->height, camera->width, camera->height);
    overhead_place place;
    TRY(find_place(desc->scene->world, camera, &place, error));
    TRY(gdal_load(error));

    plain_locale held = locale_enter();
    gdal_scope scope;
    gdal_enter(&scope);
    trl_status status = write_placed(desc, image, &place, error);
    gdal_leave();
    locale_leave(held);
    return status;
}

trl_status trl_write_tiff(const trl_tiff_desc *given, trl_error *error) {
    static const GDALDataType types[] = {[TRL_VALUE_FLOAT32] = GDT_Float32,
                                         [TRL_VALUE_UINT32] = GDT_UInt32,
                                         [TRL_VALUE_UINT16] = GDT_UInt16};
    trl_tiff_desc desc;
    TRY(DESC_READ(trl_tiff_desc, &desc, given, error));
    if ((unsigned)desc.type >= COUNT_OF(types))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the type of the TIFF's values is unknown");
    tiff_image image = {.width = desc.width,
                        .height = desc.height,
                        .bands = desc.bands,
                        .type = types[desc.type],
                        .values = desc.values};
    if (desc.scene || desc.camera)
        return write_overhead(&desc, image, error);
    return write_tiff(desc.file, &image, error);
}
