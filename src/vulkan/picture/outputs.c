#include "vulkan/picture/outputs.h"

#include "vulkan/picture/enlarge.comp.h"

#include <string.h>

static const program enlarge_program = {.compute = SHADER_CODE(enlarge_comp)};
static const shader enlarge = {&enlarge_program, 0};

typedef enum destination { TO_EITHER, TO_MEMORY, TO_HOST } destination;

typedef struct output_kind {
    uint32_t flag; /* the TRL_OUTPUT_* that asks for it */
    destination goes;
    feature_set feature; /* with which shading writes it; 0 if that needs none */
    uint32_t pixel_bytes;
    uint32_t holds;       /* HOLDS_* */
    size_t address_field; /* of gpu_picture */
    size_t picture_field; /* of trl_picture, if it can go to memory */
    VkFormat host_format; /* if a host gets it as an image */
    size_t host_field;    /* of trl_recorded, for that image */
} output_kind;

static const output_kind kinds[OUTPUT_COUNT] = {
    [COLOUR_OUTPUT] = {.flag = TRL_OUTPUT_COLOUR,
                       .pixel_bytes = 4,
                       .holds = HOLDS_LIGHT,
                       .address_field = offsetof(gpu_picture, colour),
                       .picture_field = offsetof(trl_picture, colour),
                       .host_format = VK_FORMAT_R8G8B8A8_SRGB,
                       .host_field = offsetof(trl_recorded, colour)},
    [DEPTH_OUTPUT] = {.flag = TRL_OUTPUT_DEPTH,
                      .pixel_bytes = sizeof(float),
                      .address_field = offsetof(gpu_picture, depth),
                      .picture_field = offsetof(trl_picture, depth),
                      .host_format = VK_FORMAT_D32_SFLOAT,
                      .host_field = offsetof(trl_recorded, depth)},
    [IDS_OUTPUT] = {.flag = TRL_OUTPUT_IDS,
                    .feature = FEATURE_IDS,
                    .pixel_bytes = 3 * sizeof(uint32_t),
                    .address_field = offsetof(gpu_picture, ids),
                    .picture_field = offsetof(trl_picture, ids)},
    [RADIANCE_OUTPUT] = {.flag = TRL_OUTPUT_RADIANCE,
                         .goes = TO_MEMORY,
                         .feature = FEATURE_RADIANCE,
                         .pixel_bytes = 3 * sizeof(float),
                         .holds = HOLDS_LIGHT,
                         .address_field = offsetof(gpu_picture, radiance),
                         .picture_field = offsetof(trl_picture, radiance)},
    [HALF_RADIANCE_OUTPUT] = {.flag = TRL_OUTPUT_RADIANCE,
                              .goes = TO_HOST,
                              .feature = FEATURE_HALF_RADIANCE,
                              .pixel_bytes = 4 * sizeof(uint16_t),
                              .holds = HOLDS_LIGHT,
                              .address_field = offsetof(gpu_picture, half_radiance),
                              .host_format = VK_FORMAT_R16G16B16A16_SFLOAT,
                              .host_field = offsetof(trl_recorded, radiance)},
    [MOTION_OUTPUT] = {.flag = TRL_OUTPUT_MOTION,
                       .feature = FEATURE_MOTION,
                       .pixel_bytes = 2 * sizeof(float),
                       .holds = HOLDS_PIXELS,
                       .address_field = offsetof(gpu_picture, motion),
                       .picture_field = offsetof(trl_picture, motion),
                       .host_format = VK_FORMAT_R32G32_SFLOAT,
                       .host_field = offsetof(trl_recorded, motion)},
    [SUNLIT_OUTPUT] = {.flag = TRL_OUTPUT_SUNLIT,
                       .feature = FEATURE_SUNLIT,
                       .pixel_bytes = sizeof(float),
                       .address_field = offsetof(gpu_picture, sunlit),
                       .picture_field = offsetof(trl_picture, sunlit),
                       .host_format = VK_FORMAT_R32_SFLOAT,
                       .host_field = offsetof(trl_recorded, sunlit)},
    [NORMALS_OUTPUT] = {.flag = TRL_OUTPUT_NORMALS,
                        .goes = TO_MEMORY,
                        .feature = FEATURE_NORMALS,
                        .pixel_bytes = 3 * sizeof(float),
                        .address_field = offsetof(gpu_picture, normals),
                        .picture_field = offsetof(trl_picture, normals)},
    [HALF_NORMALS_OUTPUT] = {.flag = TRL_OUTPUT_NORMALS,
                             .goes = TO_HOST,
                             .feature = FEATURE_HALF_NORMALS,
                             .pixel_bytes = 4 * sizeof(uint16_t),
                             .address_field = offsetof(gpu_picture, half_normals),
                             .host_format = VK_FORMAT_R16G16B16A16_SFLOAT,
                             .host_field = offsetof(trl_recorded, normals)},
    [CLASSES_OUTPUT] = {.flag = TRL_OUTPUT_CLASSES,
                        .feature = FEATURE_CLASSES,
                        .pixel_bytes = sizeof(uint32_t),
                        .address_field = offsetof(gpu_picture, classes),
                        .picture_field = offsetof(trl_picture, classes),
                        .host_format = VK_FORMAT_R32_UINT,
                        .host_field = offsetof(trl_recorded, classes)},
    [CLOUDS_OUTPUT] = {.flag = TRL_OUTPUT_CLOUD_OPACITY,
                       .feature = FEATURE_CLOUD_OPACITY,
                       .pixel_bytes = sizeof(float),
                       .address_field = offsetof(gpu_picture, clouds),
                       .picture_field = offsetof(trl_picture, cloud_opacity),
                       .host_format = VK_FORMAT_R32_SFLOAT,
                       .host_field = offsetof(trl_recorded, cloud_opacity)}};

static bool is_delivered(const output_kind *kind, const shot *s) {
    destination here = s->embedded ? TO_HOST : TO_MEMORY;
    return s->draw->outputs & kind->flag && (kind->goes == TO_EITHER || kind->goes == here);
}

/* Shading always writes colour. */
static bool is_written(const output_kind *kind, const shot *s) {
    return kind->flag == TRL_OUTPUT_COLOUR || is_delivered(kind, s) || s->features & kind->feature;
}

/* As it is delivered. */
static uint64_t bytes_of(const output_kind *kind, const shot *s) {
    VkExtent2D size = shot_delivered_size(s);
    return (uint64_t)size.width * size.height * kind->pixel_bytes;
}

/* Where shading writes in the output's buffer: after the room for an enlarged copy, if there is
 * one. */
static uint64_t offset_of_shaded(const output_kind *kind, const shot *s) {
    return shot_is_enlarged(s) && is_delivered(kind, s) ? bytes_of(kind, s) : 0;
}

uint64_t outputs_shaded_address(const outputs *o, size_t output, const shot *s) {
    return o->buffers[output].held.address + offset_of_shaded(&kinds[output], s);
}

static void set_field(void *holder, size_t field, const void *value, size_t size) {
    memcpy((char *)holder + field, value, size);
}

uint32_t outputs_known(void) {
    uint32_t flags = 0;
    for (size_t k = 0; k < OUTPUT_COUNT; k++)
        flags |= kinds[k].flag;
    return flags;
}

void outputs_register(outputs *o, gpu_memory *memory) {
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        o->targets[k].lent = true;
        memory_add_buffer(memory, &o->buffers[k]);
        memory_add_image(memory, &o->targets[k]);
    }
}

feature_set outputs_features(const shot *s) {
    /* Several samples are averaged in the buffer of radiance. */
    feature_set features = s->draw->samples > 1 ? FEATURE_RADIANCE : 0;
    for (size_t k = 0; k < OUTPUT_COUNT; k++)
        if (is_delivered(&kinds[k], s))
            features |= kinds[k].feature;
    return features;
}

static image_shape target_shape(const output_kind *kind, const shot *s) {
    if (!s->embedded || !kind->host_format || !is_delivered(kind, s))
        return (image_shape){0};
    VkImageUsageFlags drawn_into = kind->host_format == VK_FORMAT_D32_SFLOAT
                                       ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                       : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return (image_shape){.format = kind->host_format,
                         .width = shot_delivered_size(s).width,
                         .height = shot_delivered_size(s).height,
                         .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                  drawn_into};
}

trl_status outputs_need(outputs *o, const shot *s, gpu *g, trl_error *error) {
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        uint64_t bytes = offset_of_shaded(&kinds[k], s) + shot_pixels(s) * kinds[k].pixel_bytes;
        buffer_need(&o->buffers[k], is_written(&kinds[k], s) ? bytes : 0);
        TRY(image_need(&g->memory, &o->targets[k], target_shape(&kinds[k], s), error));
    }
    return shot_is_enlarged(s) ? gpu_compile(g, enlarge, s->features, error) : TRL_OK;
}

void outputs_describe(const outputs *o, const shot *s, gpu_picture *constants) {
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        ADDRESS address = outputs_shaded_address(o, k, s);
        set_field(constants, kinds[k].address_field, &address, sizeof address);
    }
}

size_t outputs_pixel_bytes(const shot *s) {
    size_t bytes = 0;
    for (size_t k = 0; k < OUTPUT_COUNT; k++)
        if (is_delivered(&kinds[k], s))
            bytes += kinds[k].pixel_bytes;
    return bytes;
}

void outputs_paste(const shot *s, const trl_picture *tile, uint32_t x, uint32_t y, uint8_t *memory,
                   trl_picture *whole) {
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        if (!is_delivered(&kinds[k], s))
            continue;
        const uint8_t *from;
        memcpy(&from, (const char *)tile + kinds[k].picture_field, sizeof from);
        size_t pixel_bytes = kinds[k].pixel_bytes;
        size_t row_bytes = tile->width * pixel_bytes;
        for (size_t row = 0; row < tile->height; row++)
            memcpy(memory + ((y + row) * whole->width + x) * pixel_bytes, from + row * row_bytes,
                   row_bytes);
        set_field(whole, kinds[k].picture_field, &memory, sizeof memory);
        memory += (size_t)whole->width * whole->height * pixel_bytes;
    }
}

trl_status outputs_fit_readback(const shot *s, allocation *readback, gpu *g, trl_picture *delivered,
                                trl_error *error) {
    if (s->embedded)
        return TRL_OK;
    VkExtent2D pixels = shot_delivered_size(s);
    uint64_t size = (uint64_t)pixels.width * pixels.height * outputs_pixel_bytes(s);
    memory_kind kind = s->draw->for_cuda ? MEMORY_FOR_CUDA : MEMORY_READBACK;
    TRY(commands_fit_readback(&g->commands, readback, size, kind, error));
    delivered->cuda_device = g->device.cuda_device;
    uint64_t offset = 0;
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        if (!is_delivered(&kinds[k], s))
            continue;
        const void *pixels = readback->mapped + offset;
        set_field(delivered, kinds[k].picture_field, &pixels, sizeof pixels);
        offset += bytes_of(&kinds[k], s);
    }
    return TRL_OK;
}

trl_status outputs_record_enlarging(const outputs *o, const shot *s, recorder *to,
                                    trl_error *error) {
    groups pixels = groups_over_image(s->camera->width, s->camera->height, 1);
    record_alongside(to);
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        enlarge_push values = {.from = outputs_shaded_address(o, k, s),
                               .to = o->buffers[k].held.address,
                               .width = s->enlarged.width,
                               .height = s->enlarged.height,
                               .words = kinds[k].pixel_bytes / (uint32_t)sizeof(uint32_t),
                               .holds = kinds[k].holds};
        if (is_delivered(&kinds[k], s))
            TRY(record_dispatch(to, enlarge, PUSH(values), pixels, error));
    }
    record_in_turn(to);
    return TRL_OK;
}

void outputs_record_delivery(const outputs *o, const shot *s, uint32_t there_already,
                             const allocation *readback, recorder *to) {
    uint64_t offset = 0;
    record_alongside(to);
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        if (!is_delivered(&kinds[k], s))
            continue;
        if (o->targets[k].held.image)
            record_image_copy(to, &o->targets[k], &o->buffers[k], 1);
        else if (!s->embedded && !(kinds[k].flag & there_already))
            record_readback(to, readback, offset, &o->buffers[k], bytes_of(&kinds[k], s));
        offset += bytes_of(&kinds[k], s);
    }
    record_in_turn(to);
}

void outputs_describe_targets(const outputs *o, trl_recorded *recorded) {
    for (size_t k = 0; k < OUTPUT_COUNT; k++) {
        const allocation *held = &o->targets[k].held;
        trl_target target = {held->image, held->view, held->shape.format};
        if (kinds[k].host_format)
            set_field(recorded, kinds[k].host_field, &target, sizeof target);
    }
    recorded->ids = o->buffers[IDS_OUTPUT].held.buffer;
}
