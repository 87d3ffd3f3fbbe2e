/* Lets one header declare a GPU struct for both C and GLSL. Such structs keep each member on a
 * multiple of its own size, so that C, std140 and std430 agree. */
#ifndef BASE_SHARED_H
#define BASE_SHARED_H

#ifdef GLSL
#define STRUCT(name) struct name
#define FUNCTION
#define ADDRESS uvec2
#else
#include <stdint.h>
#define STRUCT(name)                                                                               \
    typedef struct name name;                                                                      \
    struct name
#define FUNCTION static inline __attribute__((always_inline))
#define ADDRESS uint64_t
typedef uint32_t uint;
typedef struct vec4 {
    float x, y, z, w;
} vec4;
typedef struct uvec4 {
    uint32_t x, y, z, w;
} uvec4;
#endif

#endif
