// What every shader includes first: the frame's constants, buffers by address, and the views.
//
// Software drivers shape the hot paths. They run both sides of every branch, and a loop that tests
// at its top runs once more than it needs, so such loops test at the bottom. They read a texel
// buffer several times as fast as an address, and a uniform fastest outside any branch.
#ifndef VULKAN_SHOT_COMMON_GLSL
#define VULKAN_SHOT_COMMON_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#define GLSL
#include "vulkan/shot/bindings.h"
#include "vulkan/shot/frame_types.h"

// A shader may test only the features that its `program` lists.
layout(constant_id = CONSTANT_FEATURES) const uint FEATURES = 0u;
layout(constant_id = CONSTANT_VARIANT) const uint VARIANT = 0u;
layout(constant_id = CONSTANT_HIGH_FEATURES) const uint HIGH_FEATURES = 0u;
#ifdef PLAIN
// In a function, so that glslc can tell which are false and remove their code.
bool has_plain(int feature) {
    return feature < PLAIN_FEATURES && (FEATURES >> feature & 1u) != 0u;
}
#define HAS(feature) has_plain(feature)
#else
#define HAS(feature) ((((feature) < 32 ? FEATURES : HIGH_FEATURES) >> (feature) % 32 & 1u) != 0u)
#endif
#define IS(variant) ((VARIANT & (variant)) != 0u)

layout(binding = BINDING_FRAME, std140) uniform frame_block {
    gpu_frame frame;
};
#define VIEW(number) frame.shot.views[number]

// Declares `push`, of one of the structs in the part's _types.h.
#define PUSH_CONSTANTS(type)                                                                       \
    layout(push_constant) uniform push_block {                                                     \
        type push;                                                                                 \
    }

// Declares a kind of array that is reached by address: floats(address).at[k].
//
// Mesa 22.3 reads the wrong place for one component of a vector behind an address, such as
// vectors(address).at[k].w. Load the whole vector into a variable first, or give the struct a
// scalar.
#define BUFFER(name, type, alignment, access)                                                      \
    layout(buffer_reference, std430, buffer_reference_align = alignment) access buffer name {      \
        type at[];                                                                                 \
    }

BUFFER(words, uint, 4, readonly);
BUFFER(floats, float, 4, readonly);
BUFFER(quads, uvec4, 16, readonly);
BUFFER(vectors, vec4, 16, readonly);

#ifdef COMPUTE
BUFFER(words_out, uint, 4, restrict);
BUFFER(floats_out, float, 4, restrict);
BUFFER(pairs_out, uvec2, 8, restrict);
BUFFER(quads_out, uvec4, 16, restrict);
BUFFER(vectors_out, vec4, 16, restrict);

// For a dispatch of groups_of(), which comes in rows.
uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// For a dispatch of groups_over_list().
uint flat_index() {
    return group_index() * FLAT_THREADS + gl_LocalInvocationIndex;
}
#endif

const float PI = 3.14159265;
const float GOLDEN_TURN = 0.38196601; // steps of it spread evenly round a circle
const float FAR_AWAY = 1e30;          // stands for infinity, and survives arithmetic

uint byte_of(uint packed, uint k) {
    return (packed >> (8u * k)) & 255u;
}

// Bits that sort as the floats do, for atomics.
uint ordered_bits(float x) {
    return floatBitsToUint(x) ^ (floatBitsToInt(x) < 0 ? 0xffffffffu : 0x80000000u);
}

float float_of_ordered(uint bits) {
    return uintBitsToFloat(bits ^ (int(bits) < 0 ? 0x80000000u : 0xffffffffu));
}

float square(float x) {
    return x * x;
}

float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

// Goes smoothly from 0 where `x` is at edges.x to 1 where it is at edges.y. They may fall, for
// which smoothstep alone is undefined.
float ramp(vec2 edges, float x) {
    if (edges.x < edges.y)
        return smoothstep(edges.x, edges.y, x);
    float fallen = abs(min(x - edges.x, 0.0));
    return smoothstep(0.0, edges.x - edges.y, fallen);
}

// From values.x at 0 to values.y at 1.
float between(vec2 values, float share) {
    return mix(values.x, values.y, share);
}

// By Rec. 709.
float luminance(vec3 c) {
    return dot(c, vec3(0.2126, 0.7152, 0.0722));
}

// The hash PCG4D of Jarzynski and Olano (2020), as numbers from 0 to 1.
vec4 random_numbers(uvec4 v) {
    v = v * 1664525u + 1013904223u;
    [[unroll]] for (int round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> 16u;
    }
    return vec4(v >> 8u) / float(1u << 24u);
}

// With the given z, and turned about that axis by so many whole turns.
vec3 unit_vector(float z, float turns) {
    float angle = 2.0 * PI * turns;
    return vec3(sqrt(max(1.0 - z * z, 0.0)) * vec2(cos(angle), sin(angle)), z);
}

// The two curves of IEC 61966-2-1.
vec3 linear_from_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 srgb_from_linear(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// `precise` keeps a vertex's bits the same in every shader that projects it.
vec4 project(uint view, vec3 p) {
    precise vec4 clip =
        vec4(dot(VIEW(view).x.xyz, p) + VIEW(view).x.w, dot(VIEW(view).y.xyz, p) + VIEW(view).y.w,
             dot(VIEW(view).z.xyz, p) + VIEW(view).z.w, dot(VIEW(view).w.xyz, p) + VIEW(view).w.w);
    return clip;
}

// Two unit vectors at right angles to a third, and then that one (Duff and others, 2017).
mat3 axes_around(vec3 n) {
    float side = n.z >= 0.0 ? 1.0 : -1.0;
    float a = -1.0 / (side + n.z);
    float b = n.x * n.y * a;
    return mat3(vec3(1.0 + side * n.x * n.x * a, side * b, -side * n.x),
                vec3(b, side + n.y * n.y * a, -n.y), n);
}

ivec2 image_size() {
    return ivec2(VIEW(CAMERA_VIEW).size);
}

// The point after `p` when a rectangle is walked row by row. Past the end, its y is above high.y.
ivec2 next_in_rectangle(ivec2 p, ivec2 low, ivec2 high) {
    return p.x == high.x ? ivec2(low.x, p.y + 1) : ivec2(p.x + 1, p.y);
}

#endif
