#include "common/outputs.h"

#include "base/host.h"
#include "base/system.h"
#include "common/command.h"
#include "common/console.h"
#include "common/files.h"
#include "common/stats.h"

#include <stdlib.h>

bool image_is_piped(const command_options *options) {
    return given_as(options->output, "-");
}

bool image_is_video(const command_options *options) {
    static const char *const endings[] = {".mp4"};
    return options->output && has_one_of_endings(options->output, endings, COUNT_OF(endings));
}

bool image_is_streamed(const command_options *options) {
    return image_is_piped(options) || image_is_video(options);
}

output_names output_names_from(const command_options *options) {
    return (output_names){{
        [OUTPUT_IMAGE] = image_is_streamed(options) ? NULL : options->output,
        [OUTPUT_DEPTH] = options->depth,
        [OUTPUT_IDS] = options->ids,
        [OUTPUT_RADIANCE] = options->radiance,
        [OUTPUT_SUNLIT] = options->sunlit,
        [OUTPUT_NORMALS] = options->normals,
        [OUTPUT_FLOW] = options->flow,
        [OUTPUT_CLASSES] = options->classes,
        [OUTPUT_CLOUDS] = options->clouds,
        [OUTPUT_BOXES] = options->boxes,
        [OUTPUT_STATS] = options->stats,
    }};
}

uint32_t outputs_wanted(const output_names *names) {
    static const uint32_t needs[OUTPUT_COUNT] = {
        [OUTPUT_IMAGE] = TRL_OUTPUT_COLOUR,
        [OUTPUT_DEPTH] = TRL_OUTPUT_DEPTH,
        [OUTPUT_IDS] = TRL_OUTPUT_IDS,
        [OUTPUT_RADIANCE] = TRL_OUTPUT_RADIANCE,
        [OUTPUT_SUNLIT] = TRL_OUTPUT_SUNLIT,
        [OUTPUT_NORMALS] = TRL_OUTPUT_NORMALS,
        [OUTPUT_FLOW] = TRL_OUTPUT_MOTION,
        [OUTPUT_CLASSES] = TRL_OUTPUT_CLASSES,
        [OUTPUT_CLOUDS] = TRL_OUTPUT_CLOUD_OPACITY,
        [OUTPUT_BOXES] = TRL_OUTPUT_IDS,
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
                                          ".gif", ".tga",  ".webp", ".ppm"};
    if (has_one_of_endings(file, refused, COUNT_OF(refused)))
        return FAIL_USAGE(
            error, "%s: -o writes .png or .jpg; --radiance writes linear light as TIFF", file);
    return TRL_OK;
}

trl_status check_output_flags(const command_options *options, const output_names *names,
                              const char *example, trl_error *error) {
    if (!image_is_streamed(options) && !names_any(names) && !options->boxes && !options->poses)
        return FAIL_USAGE(error, "there is nothing to write; give -o %s", example);
    if (image_is_piped(options) && stream_is_terminal(stdout))
        return FAIL_USAGE(error, "-o - writes pixels to standard output; pipe or redirect it");
    if (options->output)
        TRY(check_image_ending(options->output, error));
    return check_writable(names->files, OUTPUT_COUNT, error);
}

trl_status write_colour(const char *file, const trl_picture *picture, trl_error *error) {
    if (picture->levels && !is_jpeg(file))
        return trl_write_levels(file, picture->width, picture->height, picture->channels,
                                picture->bits, picture->levels, error);
    trl_image image = {picture->colour, picture->width, picture->height};
    return trl_write_image(file, &image, error);
}

/* The desc needs no size or camera. Only an orthographic picture gets a place. */
static trl_status write_bands(const picture_origin *origin, trl_tiff_desc desc, trl_error *error) {
    desc.struct_size = sizeof desc;
    desc.width = origin->camera.width;
    desc.height = origin->camera.height;
    if (origin->lens.kind == TRL_LENS_ORTHOGRAPHIC) {
        desc.scene = origin->scene;
        desc.camera = &origin->camera;
    }
    return trl_write_tiff(&desc, error);
}

static trl_status write_classes(const char *file, const trl_picture *picture,
                                const picture_origin *origin, trl_error *error) {
    size_t pixels = (size_t)picture->width * picture->height;
    uint16_t *shorts = malloc(pixels * sizeof *shorts);
    if (!shorts)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < pixels; k++)
        shorts[k] = (uint16_t)picture->classes[k];
    trl_tiff_desc desc = {.file = file, .bands = 1, .type = TRL_VALUE_UINT16, .values = shorts};
    trl_status status = write_bands(origin, desc, error);
    free(shorts);
    return status;
}

trl_status add_boxes(trl_boxes *boxes, const trl_picture *picture, const picture_origin *origin,
                     trl_error *error) {
    trl_boxes_image image = {sizeof image,   (uint32_t)origin->frame, origin->image_name,
                             picture->width, picture->height,         picture->ids};
    return trl_boxes_add(boxes, &image, error);
}

trl_status write_boxes(const char *file, trl_boxes *boxes, trl_error *error) {
    const char *text;
    size_t size;
    TRY(trl_boxes_text(boxes, &text, &size, error));
    return trl_write_file(file, text, size, error);
}

static trl_status write_own_boxes(const char *file, const trl_picture *picture,
                                  const picture_origin *origin, trl_error *error) {
    trl_boxes *boxes;
    TRY(trl_boxes_create(trl_scene_world(origin->scene), console_host(), &boxes, error));
    trl_status status = add_boxes(boxes, picture, origin, error);
    if (status == TRL_OK)
        status = write_boxes(file, boxes, error);
    trl_boxes_destroy(boxes);
    return status;
}

trl_status write_outputs(const output_names *names, const trl_picture *picture,
                         const picture_origin *origin, trl_error *error) {
    const char *const *files = names->files;
    const trl_tiff_desc tiffs[] = {
        {.file = files[OUTPUT_DEPTH], .bands = DEPTH_BANDS, .values = picture->depth},
        {.file = files[OUTPUT_IDS],
         .bands = ID_BANDS,
         .type = TRL_VALUE_UINT32,
         .values = picture->ids},
        {.file = files[OUTPUT_RADIANCE], .bands = RADIANCE_BANDS, .values = picture->radiance},
        {.file = files[OUTPUT_SUNLIT], .bands = SUNLIT_BANDS, .values = picture->sunlit},
        {.file = files[OUTPUT_NORMALS], .bands = NORMAL_BANDS, .values = picture->normals},
        {.file = files[OUTPUT_FLOW], .bands = FLOW_BANDS, .values = picture->motion},
        {.file = files[OUTPUT_CLOUDS], .bands = CLOUD_BANDS, .values = picture->cloud_opacity},
    };
    for (size_t k = 0; k < COUNT_OF(tiffs); k++)
        if (tiffs[k].file)
            TRY(write_bands(origin, tiffs[k], error));
    if (files[OUTPUT_CLASSES])
        TRY(write_classes(files[OUTPUT_CLASSES], picture, origin, error));
    if (files[OUTPUT_BOXES])
        TRY(write_own_boxes(files[OUTPUT_BOXES], picture, origin, error));
    if (files[OUTPUT_STATS])
        TRY(write_json(files[OUTPUT_STATS], stats_json(picture, origin), error));
    if (files[OUTPUT_IMAGE])
        TRY(write_colour(files[OUTPUT_IMAGE], picture, error));
    return TRL_OK;
}
