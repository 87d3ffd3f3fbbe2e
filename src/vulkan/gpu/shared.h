/* What a header needs to declare structs and constants for both C and GLSL.
 *
 * C, std140 and std430 lay a struct out alike if each vec2 and ADDRESS starts on a multiple of 8
 * bytes, each vec3, vec4 and struct on a multiple of 16, and no array holds anything smaller than a
 * vec4. A scalar may follow a vec3 directly. tests/vulkan/layouts.sh checks every such struct. */
#ifndef VULKAN_GPU_SHARED_H
#define VULKAN_GPU_SHARED_H

#include "base/shared.h"

#ifdef GLSL
#define SAME_AS(own, public)
#define WHOLE_VECTORS(type)
#define FEATURE(number) (number)
#else
#include "base/maths.h"
#include "vulkan/gpu/features.h" /* and so the public headers */

/* Shaders cannot include the public headers, so they have their own names for what they need. */
#define SAME_AS(own, public) _Static_assert((own) == (public), #own " differs from " #public)

/* A struct in an array, or among the frame's constants, must fill whole 16-byte vectors. */
#define WHOLE_VECTORS(type) _Static_assert(sizeof(type) % 16 == 0, #type " needs padding")

/* In C a feature is a bit. Shaders have no words of 64 bits, so there it is the bit's number. */
typedef uint64_t feature_set;
#define FEATURE(number) ((feature_set)1 << (number))

typedef struct vec2 {
    float x, y;
} vec2;

typedef struct vec3 {
    float x, y, z;
} vec3;

static inline vec3 vec3_of(vector v) {
    return (vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline vec4 vec4_of(vector v, double w) {
    return (vec4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}
#endif

/* The features with numbers below this are all that a simple scene needs. */
#define PLAIN_FEATURES 17

/* The numbers of the specialisation constants; see `program` in pipelines.h. */
#define CONSTANT_FEATURES 0
#define CONSTANT_VARIANT 1
#define CONSTANT_TUNING_0 2
#define CONSTANT_TUNING_1 3
#define CONSTANT_HIGH_FEATURES 4
#define SPECIALISED_CONSTANTS 5u

/* The workgroups of a pass over a flat list, and of a pass over an image. */
#define FLAT_THREADS 128u
#define IMAGE_GROUP_SIDE 8u

/* Every device allows this many workgroups along each axis of a dispatch. */
#define MAX_GROUPS 65535u

#endif
