#include "common/outputs.h"

#include "base/host.h"
#include "common/camera.h"
#include "common/command.h"
#include "common/files.h"

#include <strings.h>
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
    const char *ending = strrchr(file, '.');
    if (!ending)
        return TRL_OK;
    for (size_t k = 0; k < COUNT_OF(refused); k++)
        if (strcasecmp(ending, refused[k]) == 0)
            return FAIL_USAGE(
                error, "%s: -o writes .png or .jpg; --radiance writes linear light as TIFF", file);
    return TRL_OK;
}

trl_status check_picture_flags(const command_options *options, const output_names *names,
                               const char *example, trl_error *error) {
    if (!image_is_piped(options) && !names_any(names))
        return FAIL_USAGE(error, "there is nothing to write; give -o %s", example);
    if (image_is_piped(options) && isatty(STDOUT_FILENO))
        return FAIL_USAGE(error, "-o - writes pixels to standard output; pipe or redirect it");
    if (options->output)
        TRY(check_image_ending(options->output, error));
    TRY(check_camera_flags(options, error));
    return check_writable(names->files, OUTPUT_COUNT, error);
}

static json_t *camera_json(const trl_camera *camera) {
    const double *position = camera->position;
    const double *rotation = camera->rotation;
    /* clang-format off */
    return json_pack("{s[fff] s[ffff] s[ffff] s[ii]}",
                     "position", position[0], position[1], position[2],
                     "rotation", rotation[0], rotation[1], rotation[2], rotation[3],
                     "intrinsics", camera->fx, camera->fy, camera->cx, camera->cy,
                     "size", (int)camera->width, (int)camera->height);
    /* clang-format on */
}

static json_t *stats_json(const trl_picture *picture, const trl_camera *camera) {
    /* clang-format off */
    return json_pack("{ss ss so s[fff] si si sI sI sI si sI sf}",
                     "device", picture->device,
                     "raster", picture->compute_raster ? "compute" : "hardware",
                     "camera", camera_json(camera),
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

trl_status write_outputs(const output_names *names, const trl_picture *picture,
                         const trl_camera *camera, trl_error *error) {
    const char *const *files = names->files;
    uint32_t width = picture->width;
    uint32_t height = picture->height;
    if (files[OUTPUT_DEPTH])
        TRY(trl_write_floats(files[OUTPUT_DEPTH], width, height, DEPTH_BANDS, picture->depth,
                             error));
    if (files[OUTPUT_IDS])
        TRY(trl_write_words(files[OUTPUT_IDS], width, height, ID_BANDS, picture->ids, error));
    if (files[OUTPUT_RADIANCE])
        TRY(trl_write_floats(files[OUTPUT_RADIANCE], width, height, RADIANCE_BANDS,
                             picture->radiance, error));
    if (files[OUTPUT_SUNLIT])
        TRY(trl_write_floats(files[OUTPUT_SUNLIT], width, height, SUNLIT_BANDS, picture->sunlit,
                             error));
    if (files[OUTPUT_NORMALS])
        TRY(trl_write_floats(files[OUTPUT_NORMALS], width, height, NORMAL_BANDS, picture->normals,
                             error));
    if (files[OUTPUT_STATS])
        TRY(write_json(files[OUTPUT_STATS], stats_json(picture, camera), error));
    if (files[OUTPUT_IMAGE])
        TRY(write_colour(files[OUTPUT_IMAGE], picture, error));
    return TRL_OK;
}
