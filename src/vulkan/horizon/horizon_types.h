/* The tree of chunks that cast the ground's shadows, as C and GLSL both read it.
 *
 * Node n is child n % 4 of quad n / 4. Each face's root is child 3 of a quad of its own, whose
 * number is the face's. Heights here are above `reference_height`, to keep floats small. */
#ifndef VULKAN_HORIZON_HORIZON_TYPES_H
#define VULKAN_HORIZON_HORIZON_TYPES_H

#include "vulkan/gpu/shared.h"

#define NO_NODE 0xffffffffu
#define MIDDLE_CHILD 3u

/* Four siblings, as the CPU lists them.
 *
 * A plane's dot with (p, 1) is one corner's weight in the ground under p, up to a factor that the
 * three share. It is found in double, so near its zero it is as exact as p. */
STRUCT(gpu_caster_quad) {
    vec4 planes[3];  /* of the middle child */
    vec4 circles[4]; /* around each: its centre, and its radius along the ground */
    vec4 errors;     /* of their tiles, in metres */
    /* The quad of each one's children, or NO_NODE. A root has the nodes across its edges first. */
    uvec4 children;
    uint parent; /* a node, or NO_NODE */
    uint first_slot;
    uint samples; /* a byte for each: the steps along a side of its tile */
    float morph;  /* from the parent's surface at 0 to their own at 1 */
};
WHOLE_VECTORS(gpu_caster_quad);

/* casters.comp turns those into nodes, each of these texels. */
#define NODE_PLANES 0u /* three */
#define NODE_BOUNDS 3u /* its subtree's top and slope, its error, and its children's quad */
#define NODE_ACROSS 4u /* the node beyond each plane, of its size or larger; and its parent */
#define NODE_TILE 5u   /* the height of a tile's 0, the metres a step, slot and samples, morph */
#define NODE_CIRCLE 6u
/* How far off it can be shaded from, and up to what height; its bottom; node_after() of it. */
#define NODE_REACH 7u
#define NODE_TEXELS 8u

/* After the nodes comes the table of finding.glsl: so many grids, of so many cells a side. */
#define SHORTCUT_GRIDS 16u
#define SHORTCUT_SIDE 16u
#define SHORTCUTS (SHORTCUT_GRIDS * SHORTCUT_SIDE * SHORTCUT_SIDE)

#define CASTER_STEP_EXPAND 0u
#define CASTER_STEP_GATHER 1u
#define CASTER_STEP_REACH 2u

STRUCT(casters_push) {
    uint step;
};

STRUCT(gpu_horizon) {
    ADDRESS quads, nodes;
    uint quad_count, face_count;
    float reference_height;
    float curvature; /* 1 over the radius at that height; 0 for flat ground */
    /* The origin's distance from the centre, less the radius, where the body is a sphere. */
    float origin_rise;
    float tolerance; /* radians that a horizon may be off */
    vec2 padding;
};
WHOLE_VECTORS(gpu_horizon);

#endif
