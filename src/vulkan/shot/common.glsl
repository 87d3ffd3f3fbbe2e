// The bindings and buffers that every shader sees.
//
// Software drivers shape the hot paths. They run both sides of every branch, and a loop that tests
// at its top runs once more than it needs, so such loops test at the bottom. They read a texel
// buffer several times as fast as an address, and a uniform fastest outside any branch.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#define GLSL
#include "vulkan/gpu_types.h"

layout(constant_id = 0) const uint FEATURES = 0u;
#define HAS(feature) ((FEATURES & (feature)) != 0u)

const float PI = 3.14159265;

layout(binding = BINDING_FRAME, std140) uniform frame_block { gpu_frame frame; };
layout(push_constant) uniform push_block { gpu_push push; };

#define BUFFER(name, type, alignment, access) \
    layout(buffer_reference, std430, buffer_reference_align = alignment) access buffer name { type at[]; }

BUFFER(words, uint, 4, readonly);
BUFFER(floats, float, 4, readonly);
BUFFER(pairs, uvec2, 8, readonly);
BUFFER(quads, uvec4, 16, readonly);
BUFFER(vectors, vec4, 16, readonly);
BUFFER(cluster_list, gpu_cluster, 16, readonly);
BUFFER(part_list, gpu_part, 16, readonly);
#ifdef COMPUTE
BUFFER(words_out, uint, 4, restrict);
BUFFER(floats_out, float, 4, restrict);
BUFFER(pairs_out, uvec2, 8, restrict);
BUFFER(quads_out, uvec4, 16, restrict);
BUFFER(vectors_out, vec4, 16, restrict);
layout(buffer_reference, std430, buffer_reference_align = 16) buffer counter_block { gpu_counters at; };
#define COUNTERS counter_block(frame.counters).at

// Long lists are dispatched in rows, since one dimension may hold only 65535 groups.
uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint flat_index() { return group_index() * FLAT_THREADS + gl_LocalInvocationIndex; }
#endif

// Mesa 22.3 reads the wrong place for one component of a vector behind a buffer address, so such a
// vector is always loaded whole: loaded(PART(part).sphere).w.
vec4 loaded(vec4 whole_vector) { return whole_vector; }
uvec2 loaded(uvec2 whole_vector) { return whole_vector; }

uint byte_of(uint packed, uint k) { return packed >> (8u * k) & 255u; }
float square(float x) { return x * x; }
float saturate(float x) { return clamp(x, 0.0, 1.0); }
// Of a hardware draw.
uint drawn_view() { return HAS(FEATURE_SHADOW_PASS) ? push.mode : 0u; }

bool is_flat() { return frame.body.x == 0.0; }

vec3 linear_from_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 srgb_from_linear(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// `precise` keeps a vertex's bits the same in every shader that projects it.
vec4 project(uint view, vec3 p) {
    precise vec4 clip = vec4(dot(frame.views[view].x.xyz, p) + frame.views[view].x.w,
                             dot(frame.views[view].y.xyz, p) + frame.views[view].y.w,
                             dot(frame.views[view].z.xyz, p) + frame.views[view].z.w,
                             dot(frame.views[view].w.xyz, p) + frame.views[view].w.w);
    return clip;
}

vec3 pixel_ray(uint view, vec2 pixel) {
    return frame.views[view].ray.xyz + pixel.x * frame.views[view].ray_x.xyz +
           pixel.y * frame.views[view].ray_y.xyz;
}

// Where the point at a pixel was last frame. z is not above 0 if it was behind the camera.
vec3 place_before(vec2 pixel, float inverse_depth) {
    vec4 point = vec4(pixel_ray(0u, pixel), inverse_depth);
    float w = dot(frame.history_w, point);
    return vec3(vec2(dot(frame.history_x, point), dot(frame.history_y, point)) / w, w);
}

vec3 up_at(vec3 p) {
    vec3 stretch = vec3(1.0, 1.0, frame.eye.w);
    return is_flat() ? vec3(0.0, 0.0, 1.0) : normalize((frame.eye.xyz + p * stretch) * stretch);
}
