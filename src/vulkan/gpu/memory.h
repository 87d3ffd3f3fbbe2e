/* Everything that is kept in device memory, under one cap. Each part owns its buffers and images,
 * and registers them here. A frame first says what it needs of each, and then has them all fitted
 * at once. */
#ifndef VULKAN_GPU_MEMORY_H
#define VULKAN_GPU_MEMORY_H

#include "vulkan/gpu/commands.h"

/* For the `bindings` of a buffer or an image. Several can be joined with |. */
#define BOUND_AT(binding) ((uint64_t)1 << (binding))

typedef struct gpu_buffer {
    /* Its owner sets these, and then registers it. */
    enum {
        SIZE_EXACT, /* made anew whenever its need changes */
        SIZE_GROWS  /* keeps its size if that is enough, and grows with room to spare */
    } sizing;
    bool per_frame; /* its last size does not count against the next frame */
    /* When it is made larger: one that grows by memory_fit, if it is filled and the cap has room
     * for a copy; any other by memory_enlarge. */
    bool keeps_contents;
    VkFormat texels; /* if shaders read it as a texel buffer */
    uint32_t texel_bytes;
    uint64_t bindings;

    /* Whether its contents are valid. Whoever fills it sets this; it is cleared when the buffer is
     * made anew, or a submission is dropped. */
    bool filled;
    uint64_t needed;  /* bytes */
    uint64_t planned; /* bytes, with its room to spare */
    allocation held;
    order coming;
    uint64_t most_needed; /* by a frame that orders ahead */
    uint32_t frames_since_most;
    struct gpu_buffer *next; /* that was registered */
} gpu_buffer;

/* It is always in VK_IMAGE_LAYOUT_GENERAL. One that is bound must always be needed, if only with
 * one texel. */
typedef struct gpu_image {
    /* Its owner sets these, and then registers it. */
    uint64_t bindings;
    bool lent; /* to a host, which may leave it in any layout; no frame needs the last one's */
    bool keeps_contents; /* through memory_enlarge */

    bool filled; /* as for a buffer */
    bool in_layout;
    bool surely_in_layout; /* even if the last submission is dropped */
    image_shape shape;     /* that is needed */
    uint64_t needed;       /* bytes */
    allocation held;
    order coming;
    struct gpu_image *next; /* that was registered */
} gpu_image;

typedef struct gpu_memory {
    command_ring *commands;
    uint64_t cap; /* bytes, or 0 for none */
    gpu_buffer *buffers;
    gpu_image *images;
} gpu_memory;

/* Frees all that was registered. The GPU must have finished with it. */
void memory_free(gpu_memory *memory);

/* Both must then stay where they are until memory_free. Under a cap, the growing buffers that were
 * registered first are the first to get room to spare. */
void memory_add_buffer(gpu_memory *memory, gpu_buffer *buffer);
void memory_add_image(gpu_memory *memory, gpu_image *image);

/* A need holds until it is stated again. With 0 bytes the buffer is freed, unless it is read as
 * texels, and so is an image with a shape of zeros. */
void buffer_need(gpu_buffer *buffer, uint64_t bytes);
trl_status image_need(const gpu_memory *memory, gpu_image *image, image_shape shape,
                      trl_error *error);

/* Sets the needs of the `per_frame` buffers to nothing. */
void memory_forget_frame_needs(gpu_memory *memory);

/* Bytes of everything that is registered. */
uint64_t memory_needed(const gpu_memory *memory);
uint64_t memory_held(const gpu_memory *memory);

/* Whether no buffer needs to be larger than the device allows. */
bool memory_suits_device(const gpu_memory *memory);

/* Makes anew whatever does not meet its need. The needs must be within the cap, and the frame
 * must not have used any buffer or image yet. */
trl_status memory_fit(gpu_memory *memory, trl_error *error);

/* Whether memory_fit would have nothing to do, with no cap. */
bool memory_is_fitted(gpu_memory *memory);

/* After memory_fit, for a frame that must not wait: orders a larger one for each growing buffer
 * whose need is climbing toward its size. */
void memory_order_ahead(gpu_memory *memory);

/* Orders what memory_enlarge would make, and says whether that can now be done with no wait. */
bool memory_order_larger(gpu_memory *memory);

/* Makes anew those that keep their contents and need to be larger, and submits copies from the old
 * ones, which are held until then. An image may only gain rows. On a host's device the copies go
 * into the open submission, and are lost if that is dropped. */
trl_status memory_enlarge(gpu_memory *memory, trl_error *error);

/* What has been submitted is now known to run. */
void memory_commit(gpu_memory *memory);

/* After a submission was dropped, nothing that it would have written can be trusted. */
void memory_forget_contents(gpu_memory *memory);

#endif
