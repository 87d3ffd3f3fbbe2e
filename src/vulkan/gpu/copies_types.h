/* Many small copies as one dispatch, as C and GLSL both read them. */
#ifndef VULKAN_GPU_COPIES_TYPES_H
#define VULKAN_GPU_COPIES_TYPES_H

#include "vulkan/gpu/shared.h"

#define COPY_THREADS 256u
#define COPY_PIECE_WORDS 2048u

/* What one workgroup copies. */
STRUCT(gpu_copy_piece) {
    ADDRESS source, target;
    uint word_count;
    uint padding;
    vec2 more_padding;
};
WHOLE_VECTORS(gpu_copy_piece);

STRUCT(copies_push) {
    ADDRESS pieces;
    uint piece_count;
};

#endif
