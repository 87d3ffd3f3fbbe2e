#include "common/setup.h"

#include "base/cache_folder.h"
#include "base/host.h"
#include "base/presets.h"
#include "base/system.h"
#include "common/command.h"
#include "common/console.h"
#include "common/files.h"
#include "common/lens.h"
#include "common/places.h"

#define MAX_GPUS 64

/* `name` is one of the choices of --body. */
static trl_body body_named(const char *name) {
    if (strcmp(name, "wgs84") == 0)
        return (trl_body){TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS};
    if (strcmp(name, "moon") == 0)
        return (trl_body){.radius = TRL_MOON_RADIUS};
    if (strcmp(name, "mars") == 0)
        return (trl_body){.radius = TRL_MARS_RADIUS};
    if (strcmp(name, "flat") == 0)
        return (trl_body){.radius = 0};
    return (trl_body){.radius = TRL_EARTH_RADIUS};
}

trl_status scene_request_from(const command_options *options, scene_request *request,
                              trl_error *error) {
    const char *name = options->name_count > 0 ? options->names[0] : NULL;
    for (size_t k = 0; k < options->name_count; k++)
        if (!*options->names[k])
            return FAIL_USAGE(error, "the scene's name is empty");
    request->desc = (trl_scene_desc){
        .struct_size = sizeof request->desc,
        .host = console_host(),
        .name = name,
        .threads = (uint32_t)given_or(options->threads, 0),
        .allow_network = options->allow_network,
        .fps = given_or(options->fps, 0),
        .files = options->names + 1,
        .file_count = name ? options->name_count - 1 : 0,
        .style = options->style,
        .time = options->time,
    };
    if (options->body) {
        request->body = body_named(options->body);
        request->desc.body = &request->body;
    }
    if (is_given(options->seed)) {
        request->seed = (uint32_t)options->seed;
        request->desc.seed = &request->seed;
    }
    return TRL_OK;
}

/* A scene's layers are numbered from 0, with no gaps. */
static bool has_a_class(const trl_world *world) {
    size_t count = trl_world_layers(world, NULL, 0);
    for (trl_layer layer = 0; layer < count; layer++)
        if (trl_world_class_of(world, layer) != TRL_CLASS_PROP)
            return true;
    return false;
}

trl_status turn_off_effects(const command_options *options, trl_world *world, trl_error *error) {
    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &environment);
    if (options->no_shadows)
        environment.shadows = false;
    if (options->no_bounce)
        environment.bounce = false;
    if (options->no_atmosphere)
        environment.atmosphere = false;
    return trl_world_set_environment(world, &environment, error);
}

/* The flags that can be checked or applied only once the world is there. */
static trl_status apply_to_world(const command_options *options, trl_world *world,
                                 trl_error *error) {
    TRY(check_place_flags(options, trl_world_body(world), error));
    if (options->boxes && !has_a_class(world))
        host_log(console_host(), TRL_LOG_WARNING,
                 "--boxes will have none, since no layer of the scene has a \"class\"");
    return turn_off_effects(options, world, error);
}

static bool is_globe_preset(const char *name) {
    static const char *const globes[] = {GLOBE_PRESET_NAMES};
    for (size_t k = 0; k < COUNT_OF(globes); k++)
        if (given_as(name, globes[k]))
            return true;
    return false;
}

/* Opening a scene can take minutes, so whatever is known without it is checked first. */
static trl_status check_before_opening(const command_options *options, const trl_scene_desc *desc,
                                       trl_error *error) {
    static const trl_body any_globe = {.radius = 1};
    const trl_body *body = desc->body;
    if (!body && (!desc->name || is_globe_preset(desc->name)))
        body = &any_globe;
    TRY(check_place_flags(options, body, error));
    if (table_file(options))
        TRY(check_readable(table_file(options), error));
    return check_device_flags(options, error);
}

trl_status open_scene(const command_options *options, scene_use use, trl_scene **scene,
                      trl_error *error) {
    scene_request request;
    TRY(scene_request_from(options, &request, error));
    TRY(check_before_opening(options, &request.desc, error));
    request.desc.without_imagery = use != FOR_PICTURES && use != FOR_COLOURS;
    request.desc.without_props = use == FOR_GROUND || use == FOR_COLOURS;
    request.desc.shapes_only = use == FOR_PROPS;

    trl_scene *opened;
    TRY(trl_scene_open(&request.desc, &opened, error));
    trl_status status = apply_to_world(options, trl_scene_world(opened), error);
    if (status != TRL_OK) {
        trl_scene_close(opened);
        return status;
    }
    *scene = opened;
    return TRL_OK;
}

trl_status open_path(const command_options *options, trl_scene *scene, trl_path **path,
                     trl_error *error) {
    trl_path_desc desc = {
        .struct_size = sizeof desc,
        .host = console_host(),
        .file = options->table ? table_file(options) : trl_scene_track(scene),
        .fps = given_or(options->fps, 0),
        .live = given_as(options->table, "-"),
        .chase = is_given(options->chase[0]) ? options->chase : NULL,
        .speed = given_or(options->speed, 0),
        .duration = given_or(options->duration, 0),
        .real_time = options->real_time,
    };
    return trl_path_open(trl_scene_world(scene), &desc, path, error);
}

trl_status place_movers_on_path(trl_scene *scene, const trl_path *path, double time,
                                trl_error *error) {
    trl_scene_set_mover_epoch(scene, trl_path_date(path, time) - time);
    return trl_scene_place_movers(scene, time, error);
}

trl_status check_device_flags(const command_options *options, trl_error *error) {
    bool needs_compute = is_curved(lens_from(options).kind);
    if (!is_given(options->gpu) && !needs_compute)
        return TRL_OK;
    trl_gpu_info gpus[MAX_GPUS];
    size_t count;
    TRY(trl_list_gpus(gpus, MAX_GPUS, &count, error));
    if (options->gpu >= (double)count)
        return FAIL(
            error, TRL_ERROR_DEVICE,
            "--gpu: there is no GPU %.0f; they are numbered from 0, and this machine has %zu",
            options->gpu, count);
    if (!needs_compute)
        return TRL_OK;
    for (size_t k = 0; k < MIN(count, MAX_GPUS); k++) {
        bool may_be_chosen = !is_given(options->gpu) || k == (size_t)options->gpu;
        if (may_be_chosen && gpus[k].compute_raster)
            return TRL_OK;
    }
    return FAIL(error, TRL_ERROR_DEVICE, "%s needs a GPU with 64-bit atomics; see terrella info",
                lens_flag(options));
}

trl_renderer_desc renderer_desc_from(const command_options *options) {
    bool hardware_raster = given_as(options->raster, "hardware");
    bool cluster_instancing = given_as(options->instancing, "cluster");
    return (trl_renderer_desc){
        .struct_size = sizeof(trl_renderer_desc),
        .choose_gpu = is_given(options->gpu),
        .gpu = (uint32_t)given_or(options->gpu, 0),
        .memory = (uint64_t)(given_or(options->memory, 0) * BYTES_PER_MIB),
        .raster = hardware_raster ? TRL_RASTER_HARDWARE : TRL_RASTER_AUTO,
        .instancing = cluster_instancing ? TRL_INSTANCING_CLUSTER : TRL_INSTANCING_GPU,
        .validate = options->validate,
    };
}

trl_status open_renderer(trl_world *world, trl_renderer_desc desc, trl_renderer **renderer,
                         trl_error *error) {
    char folder[PATH_SIZE];
    desc.cache_folder = user_cache_folder(folder) ? folder : NULL;
    if (desc.cache_folder)
        cache_folder_prune(console_host(), folder);
    return trl_renderer_create(world, &desc, renderer, error);
}

trl_status give_lidar_gpu(const command_options *options, trl_lidar *lidar, bool *has_gpu,
                          trl_error *error) {
    char folder[PATH_SIZE];
    trl_renderer_desc desc = renderer_desc_from(options);
    desc.cache_folder = user_cache_folder(folder) ? folder : NULL;
    trl_status status = trl_lidar_use_gpu(lidar, &desc, error);
    *has_gpu = status == TRL_OK;
    return status == TRL_ERROR_DEVICE && !desc.choose_gpu ? TRL_OK : status;
}

trl_filter filter_from(const command_options *options, bool with_props,
                       trl_layer layers[MAX_FLAG_LAYERS]) {
    trl_filter filter = {.struct_size = sizeof filter, .layers = layers};
    filter.flags = (with_props ? TRL_RAY_PROPS : 0) | (options->water ? TRL_RAY_WATER : 0);
    for (size_t k = 0; k < MAX_FLAG_LAYERS && is_given(options->layers[k]); k++)
        layers[filter.layer_count++] = (trl_layer)options->layers[k];
    return filter;
}

static trl_quality quality_from(const command_options *options) {
    if (given_as(options->quality, "exact"))
        return TRL_QUALITY_EXACT;
    if (given_as(options->quality, "faster"))
        return TRL_QUALITY_FASTER;
    return given_as(options->quality, "fastest") ? TRL_QUALITY_FASTEST : TRL_QUALITY_FAST;
}

trl_frame frame_from(const command_options *options) {
    trl_frame frame = {
        .struct_size = sizeof frame,
        .pixel_error = given_or(options->pixel_error, 0),
        .settle = true,
        .cull = TRL_CULL_FULL,
        .quality = quality_from(options),
        .paths = (uint32_t)given_or(options->paths, 0),
    };
    if (given_as(options->cull, "frustum"))
        frame.cull = TRL_CULL_FRUSTUM;
    if (given_as(options->cull, "none"))
        frame.cull = TRL_CULL_NONE;
    frame.lens = lens_from(options);
    set_intrinsics(options, &frame.camera);
    return frame;
}

trl_draw draw_from(const command_options *options, const trl_scene *scene) {
    return (trl_draw){
        .struct_size = sizeof(trl_draw),
        .samples = (uint32_t)given_or(options->samples, 1),
        .exposure = given_or(options->exposure, trl_scene_exposure(scene)),
    };
}
