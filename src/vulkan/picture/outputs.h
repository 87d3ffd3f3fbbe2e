/* The buffers that shading writes, and their delivery: to host memory on the renderer's own device,
 * and to images on a host's. Shaders write buffers, since every device can. */
#ifndef VULKAN_PICTURE_OUTPUTS_H
#define VULKAN_PICTURE_OUTPUTS_H

#include "vulkan/gpu/recorder.h"
#include "vulkan/shot/shot.h"

/* The rows of the table in outputs.c. */
typedef enum output_name {
    COLOUR_OUTPUT,
    DEPTH_OUTPUT,
    IDS_OUTPUT,
    RADIANCE_OUTPUT,
    HALF_RADIANCE_OUTPUT,
    MOTION_OUTPUT,
    SUNLIT_OUTPUT,
    NORMALS_OUTPUT,
    HALF_NORMALS_OUTPUT,
    CLASSES_OUTPUT,
    CLOUDS_OUTPUT,
    OUTPUT_COUNT
} output_name;

typedef struct outputs {
    gpu_buffer buffers[OUTPUT_COUNT];
    gpu_image targets[OUTPUT_COUNT]; /* for a host */
} outputs;

/* Every TRL_OUTPUT_* that there is. */
uint32_t outputs_known(void);

void outputs_register(outputs *o, gpu_memory *memory);
feature_set outputs_features(const shot *s);
trl_status outputs_need(outputs *o, const shot *s, gpu *g, trl_error *error);
void outputs_describe(const outputs *o, const shot *s, gpu_picture *constants);

/* Where shading writes one of them. */
uint64_t outputs_shaded_address(const outputs *o, size_t output, const shot *s);

/* For a shot that is enlarged, once all else is drawn. */
trl_status outputs_record_enlarging(const outputs *o, const shot *s, recorder *to,
                                    trl_error *error);

/* Sizes `readback` for those that were asked for, in their order, and points `delivered` at it. For
 * a host it does nothing. */
trl_status outputs_fit_readback(const shot *s, allocation *readback, gpu *g, trl_picture *delivered,
                                trl_error *error);

/* Copies them to that or to a host's targets, except for the TRL_OUTPUT_* that are `there_already`.
 */
void outputs_record_delivery(const outputs *o, const shot *s, uint32_t there_already,
                             const allocation *readback, recorder *to);

/* The bytes of one pixel in all the outputs that are delivered. */
size_t outputs_pixel_bytes(const shot *s);

/* Copies the outputs of `tile` to (x, y) in those of `whole`, which has its size. They lie in
 * `memory`, of that many bytes for each of its pixels, and `whole` is pointed at them. */
void outputs_paste(const shot *s, const trl_picture *tile, uint32_t x, uint32_t y, uint8_t *memory,
                   trl_picture *whole);

/* Fills in a host's targets and its buffer of ids. */
void outputs_describe_targets(const outputs *o, trl_recorded *recorded);

#endif
