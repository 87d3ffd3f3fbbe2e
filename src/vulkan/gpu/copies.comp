#version 460
// Copies pieces of buffers, to or from the host's memory too.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#define GLSL
#include "vulkan/gpu/copies_types.h"

layout(local_size_x = COPY_THREADS) in;
layout(push_constant) uniform push_block {
    copies_push push;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer piece_list {
    gpu_copy_piece at[];
};
layout(buffer_reference, std430, buffer_reference_align = 4) restrict buffer word_list {
    uint at[];
};

shared gpu_copy_piece piece;

void main() {
    uint number = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (number >= push.piece_count)
        return;
    // The list is in the host's memory, so it is read only once.
    if (gl_LocalInvocationIndex == 0u)
        piece = piece_list(push.pieces).at[number];
    barrier();
    for (uint k = gl_LocalInvocationIndex; k < piece.word_count; k += COPY_THREADS)
        word_list(piece.target).at[k] = word_list(piece.source).at[k];
}
