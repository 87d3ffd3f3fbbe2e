/* From flags to a scene, a renderer, a camera and a frame. */
#include "common/cli.h"

#include <sys/stat.h>

static bool is(const char *text, const char *value) {
    return text && strcmp(text, value) == 0;
}

trl_status scene_desc_from(const options *o, trl_body *body, uint32_t *seed, trl_scene_desc *desc,
                           trl_error *error) {
    if (o->name_count && !*o->names[0])
        return usage_error(error, "the scene's name is empty");
    *body = is(o->body, "wgs84") ? (trl_body){TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS}
                                 : (trl_body){is(o->body, "moon")   ? TRL_MOON_RADIUS
                                              : is(o->body, "mars") ? TRL_MARS_RADIUS
                                              : is(o->body, "flat") ? 0
                                                                    : TRL_EARTH_RADIUS,
                                              0};
    *seed = (uint32_t)given_or(o->seed, 0);
    *desc = (trl_scene_desc){.struct_size = sizeof *desc,
                             .host = console_host(),
                             .name = o->name_count ? o->names[0] : NULL,
                             .body = o->body ? body : NULL,
                             .seed = isnan(o->seed) ? NULL : seed,
                             .threads = (uint32_t)given_or(o->threads, 0),
                             .allow_network = o->allow_network};
    return TRL_OK;
}

trl_status open_scene(const options *o, scene_use use, trl_scene **scene, trl_error *error) {
    trl_body body;
    uint32_t seed;
    trl_scene_desc desc;
    TRY(scene_desc_from(o, &body, &seed, &desc, error));
    desc.without_imagery = use != FOR_PICTURES, desc.without_props = use == FOR_GROUND;
    TRY(trl_scene_open(&desc, scene, error));
    if (trl_world_body(trl_scene_world(*scene))->radius > 0 && fabs(o->near[0]) > 90)
        return usage_error(error, "--near: latitude %g is not from -90 to 90", o->near[0]);
    trl_environment e = TRL_INIT(trl_environment);
    trl_world_get_environment(trl_scene_world(*scene), &e);
    e.shadows &= !o->no_shadows, e.atmosphere &= !o->no_atmosphere;
    return trl_world_set_environment(trl_scene_world(*scene), &e, error);
}

/* NULL if there can be none. */
static const char *cache_folder(char *path, size_t size) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool own = cache && *cache == '/';
    if (!own && !(home && *home))
        return NULL;
    if (snprintf(path, size, "%s%s/terrella", own ? cache : home, own ? "" : "/.cache") >=
        (int)size)
        return NULL;
    char *last = strrchr(path, '/');
    *last = 0, mkdir(path, 0700), *last = '/';
    mkdir(path, 0700);
    return path;
}

trl_status open_renderer(const options *o, trl_world *world, trl_renderer **renderer,
                         trl_error *error) {
    char folder[4096];
    trl_renderer_desc desc = {
        .struct_size = sizeof desc,
        .choose_gpu = !isnan(o->gpu),
        .gpu = (uint32_t)given_or(o->gpu, 0),
        .memory = (uint64_t)(given_or(o->memory, 0) * 1048576),
        .raster = is(o->raster, "hardware") ? TRL_RASTER_HARDWARE : TRL_RASTER_AUTO,
        .instancing = is(o->instancing, "cluster") ? TRL_INSTANCING_CLUSTER : TRL_INSTANCING_GPU,
        .chunks_per_update = o->chunks_per_update,
        .validate = o->validate,
        .cache_folder = cache_folder(folder, sizeof folder)};
    return trl_renderer_create(world, &desc, renderer, error);
}

trl_status check_camera_flags(const options *o, trl_error *error) {
    const double *q = o->pose + 3;
    if (o->size[0] * o->size[1] > TRL_MAX_PIXELS)
        return usage_error(error, "--size: %.0fx%.0f is over the limit of %d pixels in all",
                           o->size[0], o->size[1], TRL_MAX_PIXELS);
    if (!isnan(o->at[0]) + !isnan(o->above[0]) + !isnan(o->pose[0]) > 1)
        return usage_error(error, "give only one of --at, --above and --pose");
    if (!isnan(o->pose[0]) && !isnan(o->look[0]))
        return usage_error(error, "--pose has a rotation of its own, so it takes no --look");
    if (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] < 1e-12)
        return usage_error(error, "--pose: the quaternion is zero");
    if (!isnan(o->fov) && !isnan(o->intrinsics[0]))
        return usage_error(error, "give --fov or --intrinsics, not both");
    if (o->intrinsics[0] <= 0 || o->intrinsics[1] <= 0)
        return usage_error(error, "--intrinsics: FX and FY must be above 0");
    return fabs(o->sun[1]) > 90 ? usage_error(error, "--sun: the elevation must be from -90 to 90")
                                : TRL_OK;
}

void frame_from(const options *o, const trl_scene *scene, trl_frame *frame, trl_draw *draw) {
    *frame = (trl_frame){.struct_size = sizeof *frame,
                         .pixel_error = given_or(o->pixel_error, 0),
                         .settle = true,
                         .cull = is(o->cull, "none")      ? TRL_CULL_NONE
                                 : is(o->cull, "frustum") ? TRL_CULL_FRUSTUM
                                                          : TRL_CULL_FULL};
    trl_camera *c = &frame->camera;
    trl_camera_lens(c, (uint32_t)given_or(o->size[0], 1280), (uint32_t)given_or(o->size[1], 720),
                    given_or(o->fov, 45));
    if (!isnan(o->intrinsics[0]))
        c->fx = o->intrinsics[0], c->fy = o->intrinsics[1], c->cx = o->intrinsics[2],
        c->cy = o->intrinsics[3];
    *draw = (trl_draw){.struct_size = sizeof *draw,
                       .samples = (uint32_t)given_or(o->samples, 1),
                       .exposure = given_or(o->exposure, trl_scene_exposure(scene))};
}

trl_status surface_height(const trl_world *world, const double at[2], double *height,
                          trl_error *error) {
    trl_environment e = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &e);
    TRY(trl_world_heights(world, 1, (const double(*)[2])at, height, error));
    *height = e.ocean ? fmax(*height, e.sea_level) : *height;
    return TRL_OK;
}

trl_status place_camera(const options *o, const trl_scene *scene, trl_camera *camera,
                        trl_error *error) {
    const trl_world *world = trl_scene_world(scene);
    const trl_body *body = trl_world_body(world);
    if (!isnan(o->pose[0])) {
        memcpy(camera->position, o->pose, sizeof camera->position);
        memcpy(camera->rotation, o->pose + 3, sizeof camera->rotation);
        return TRL_OK;
    }
    double place[3], ground = 0;
    memcpy(place, isnan(o->at[0]) ? o->above : o->at, sizeof place);
    if (isnan(place[0])) {
        TRY(trl_scene_place_camera(scene, camera, error));
        if (isnan(o->look[0]))
            return TRL_OK;
        place[2] = trl_place_from_position(body, camera->position, place);
    }
    if (body->radius > 0 && fabs(place[0]) > 90)
        return usage_error(error, "%s: latitude %g is not from -90 to 90",
                           isnan(o->at[0]) ? "--above" : "--at", place[0]);
    if (!isnan(o->above[0]))
        TRY(surface_height(world, place, &ground, error));
    /* With no --look, the horizon is a little above the middle, or from afar the globe is in it. */
    double dip =
        body->radius > 0 ? acos(body->radius / (body->radius + fmax(0, place[2]))) / DEGREE : 0;
    trl_camera_place(camera, body, place, ground + place[2], given_or(o->look[0], 0),
                     given_or(o->look[1], dip > 45 ? -90 : -dip - 10), given_or(o->look[2], 0));
    return TRL_OK;
}

void aim_sun(const options *o, const trl_body *body, const trl_camera *camera, double sun[3]) {
    if (isnan(o->sun[0]))
        return;
    /* At a pole, north depends on the longitude that was given. */
    double at[2];
    trl_place_from_position(body, camera->position, at);
    trl_direction_from_angles(body,
                              !isnan(o->at[0])      ? o->at
                              : !isnan(o->above[0]) ? o->above
                                                    : at,
                              o->sun[0], o->sun[1], sun);
}

trl_status check_near(const options *o, trl_error *error) {
    return isnan(o->near[0]) || isnan(o->within)
               ? usage_error(error, "--near LAT,LON and --within M are both needed")
               : TRL_OK;
}

const char *table_file(const options *o) {
    return is(o->table, "-") ? NULL : o->table;
}

const char *place_columns(const trl_body *body) {
    return body->radius > 0 ? "lat,lon" : "x,y";
}

void print_place(const trl_body *body, const double at[2]) {
    printf(body->radius > 0 ? "%.9f,%.9f" : "%.4f,%.4f", at[0], at[1]);
}
