#include "common/outputs.h"

#include "base/host.h"
#include "common/command.h"
#include "common/files.h"
#include "common/lens.h"

#include <unistd.h>

bool image_is_piped(const command_options *options) {
    return given_as(options->output, "-");
}

output_names output_names_from(const command_options *options) {
    return (output_names){{
        [OUTPUT_IMAGE] = image_is_piped(options) ? NULL : options->output,
        [OUTPUT_DEPTH] = options->depth,
        [OUTPUT_IDS] = options->ids,
        [OUTPUT_RADIANCE] = options->radiance,
        [OUTPUT_SUNLIT] = options->sunlit,
        [OUTPUT_NORMALS] = options->normals,
        [OUTPUT_STATS] = options->stats,
    }};
}

uint32_t outputs_wanted(const output_names *names) {
    static const uint32_t needs[OUTPUT_COUNT] = {
        [OUTPUT_IMAGE] = TRL_OUTPUT_COLOUR,  [OUTPUT_DEPTH] = TRL_OUTPUT_DEPTH,
        [OUTPUT_IDS] = TRL_OUTPUT_IDS,       [OUTPUT_RADIANCE] = TRL_OUTPUT_RADIANCE,
        [OUTPUT_SUNLIT] = TRL_OUTPUT_SUNLIT, [OUTPUT_NORMALS] = TRL_OUTPUT_NORMALS,
    };
    uint32_t wanted = 0;
    for (int kind = 0; kind < OUTPUT_COUNT; kind++)
        if (names->files[kind])
            wanted |= needs[kind];
    return wanted;
}

static bool names_any(const output_names *names) {
    for (int kind = 0; kind < OUTPUT_COUNT; kind++)
        if (names->files[kind])
            return true;
    return false;
}

static trl_status check_image_ending(const char *file, trl_error *error) {
    /* These would get a PNG under a misleading name. */
    static const char *const refused[] = {".tif", ".tiff", ".exr",  ".hdr", ".bmp",
                                          ".gif", ".tga",  ".webp", ".ppm", ".mp4"};
    if (has_one_of_endings(file, refused, COUNT_OF(refused)))
        return FAIL_USAGE(
            error, "%s: -o writes .png or .jpg; --radiance writes linear light as TIFF", file);
    return TRL_OK;
}

trl_status check_output_flags(const command_options *options, const output_names *names,
                              const char *example, trl_error *error) {
    if (!image_is_piped(options) && !names_any(names))
        return FAIL_USAGE(error, "there is nothing to write; give -o %s", example);
    if (image_is_piped(options) && isatty(STDOUT_FILENO))
        return FAIL_USAGE(error, "-o - writes pixels to standard output; pipe or redirect it");
    if (options->output)
        TRY(check_image_ending(options->output, error));
    return check_writable(names->files, OUTPUT_COUNT, error);
}

static json_t *coefficients_json(const trl_lens *lens) {
    json_t *coefficients = json_array();
    for (size_t k = 0; k < lens_coefficient_count(lens->kind); k++)
        json_array_append_new(coefficients, json_real(lens->coefficients[k]));
    return coefficients;
}

static json_t *camera_json(const picture_origin *origin) {
    const trl_camera *camera = &origin->camera;
    const double *position = camera->position;
    const double *rotation = camera->rotation;
    double at[2];
    double height =
        trl_place_from_position(trl_world_body(trl_scene_world(origin->scene)), position, at);
    /* clang-format off */
    return json_pack("{s[fff] s[ffff] s[ffff] s[ii] ss so s[ff] sf}",
                     "position", position[0], position[1], position[2],
                     "rotation", rotation[0], rotation[1], rotation[2], rotation[3],
                     "intrinsics", camera->fx, camera->fy, camera->cx, camera->cy,
                     "size", (int)camera->width, (int)camera->height,
                     "lens", lens_name(origin->lens.kind),
                     "coefficients", coefficients_json(&origin->lens),
                     "place", at[0], at[1],
                     "height", height);
    /* clang-format on */
}

static json_t *stats_json(const trl_picture *picture, const picture_origin *origin) {
    /* clang-format off */
    return json_pack("{ss ss so s[fff] si si sI sI sI si sI sf}",
                     "device", picture->device,
                     "raster", picture->compute_raster ? "compute" : "hardware",
                     "camera", camera_json(origin),
                     "sun", picture->sun[0], picture->sun[1], picture->sun[2],
                     "chunks", (int)picture->chunks,
                     "deepest_level", (int)picture->deepest_level,
                     "triangles", (json_int_t)picture->triangles,
                     "instances_resident", (json_int_t)picture->instances_resident,
                     "instances_drawn", (json_int_t)picture->instances_drawn,
                     "draw_calls", (int)picture->draw_calls,
                     "gpu_memory_bytes", (json_int_t)picture->gpu_memory_bytes,
                     "gpu_ms", picture->gpu_ms);
    /* clang-format on */
}

trl_status write_colour(const char *file, const trl_picture *picture, trl_error *error) {
    trl_image image = {picture->colour, picture->width, picture->height};
    return trl_write_image(file, &image, error);
}

/* The desc needs no size or camera. Only an orthographic picture gets a place. */
static trl_status write_bands(const picture_origin *origin, trl_overhead_desc desc,
                              trl_error *error) {
    const trl_camera *camera = &origin->camera;
    desc.struct_size = sizeof desc;
    desc.camera = camera;
    if (origin->lens.kind == TRL_LENS_ORTHOGRAPHIC)
        return trl_write_overhead(origin->scene, &desc, error);
    if (desc.words)
        return trl_write_words(desc.file, camera->width, camera->height, desc.bands, desc.words,
                               error);
    return trl_write_floats(desc.file, camera->width, camera->height, desc.bands, desc.floats,
                            error);
}

trl_status write_outputs(const output_names *names, const trl_picture *picture,
                         const picture_origin *origin, trl_error *error) {
    const char *const *files = names->files;
    const trl_overhead_desc tiffs[] = {
        {.file = files[OUTPUT_DEPTH], .bands = DEPTH_BANDS, .floats = picture->depth},
        {.file = files[OUTPUT_IDS], .bands = ID_BANDS, .words = picture->ids},
        {.file = files[OUTPUT_RADIANCE], .bands = RADIANCE_BANDS, .floats = picture->radiance},
        {.file = files[OUTPUT_SUNLIT], .bands = SUNLIT_BANDS, .floats = picture->sunlit},
        {.file = files[OUTPUT_NORMALS], .bands = NORMAL_BANDS, .floats = picture->normals},
    };
    for (size_t k = 0; k < COUNT_OF(tiffs); k++)
        if (tiffs[k].file)
            TRY(write_bands(origin, tiffs[k], error));
    if (files[OUTPUT_STATS])
        TRY(write_json(files[OUTPUT_STATS], stats_json(picture, origin), error));
    if (files[OUTPUT_IMAGE])
        TRY(write_colour(files[OUTPUT_IMAGE], picture, error));
    return TRL_OK;
}
