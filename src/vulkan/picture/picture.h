/* The picture: shades each pixel of the visibility buffer into the outputs, and blends in the
 * history of earlier frames. shade.comp lists the stages of shading. */
#ifndef VULKAN_PICTURE_PICTURE_H
#define VULKAN_PICTURE_PICTURE_H

#include "vulkan/picture/exposure.h"
#include "vulkan/picture/outputs.h"

typedef struct picture {
    outputs outputs;
    gpu_buffer retouch; /* with several samples, the mean of what retouch.glsl adds */
    /* For temporal antialiasing, each frame reads one of these and writes the other. */
    gpu_buffer history[2];
    gpu_buffer unblended;    /* the colours that shading then writes */
    uint64_t history_number; /* of the last frame that wrote one */
    VkExtent2D history_size;
} picture;

void picture_register(picture *p, gpu_memory *memory);
feature_set picture_features(const shot *s);
trl_status picture_need(picture *p, const shot *s, gpu *g, trl_error *error);
void picture_describe(const picture *p, const shot *s, gpu_picture *constants);

/* Shades the shot's sample. */
trl_status picture_record_shading(const shot *s, recorder *to, trl_error *error);

/* Blends in the history, and delivers the outputs: to a host's targets, or else to `readback`,
 * which it sizes, and at which it points `delivered`. */
trl_status picture_record_delivery(picture *p, const shot *s, allocation *readback, recorder *to,
                                   trl_picture *delivered, trl_error *error);

#endif
