/* What a device traces a lidar's rays through, as C and GLSL both read it.
 *
 * All of it lies in one heap, which is addressed in units of 16 bytes. There is a tree over the
 * props and one over the ground. Both have their boxes in one upright frame near the lidar, and end
 * in links, which stand for parts that are made only once a ray has needed them. */
#ifndef LIDAR_TRACE_TYPES_H
#define LIDAR_TRACE_TYPES_H

#include "surface/relief_octave.h"

/* A child of a node has its kind in its top bits, and then its place in the heap or its number. */
#define CHILD_SHIFT 29u
#define CHILD_PLACE 0x1fffffffu
#define CHILD_NODE 0u
#define CHILD_LINK 1u /* the table of links has the child that it stands for */
#define CHILD_INSTANCE 2u
#define CHILD_TRIANGLE 3u
#define CHILD_GROUND 4u
#define CHILD_EMPTY 0xffffffffu
#define CHILD_MISSING 0xfffffffeu /* a link that has not been made */
#define CHILD_FOR_CPU 0xfffffffdu /* a link that cannot be */

/* The same as a bvh_node. */
STRUCT(gpu_trace_node) {
    vec4 low_x, low_y, low_z, high_x, high_y, high_z;
    uvec4 children;
};

/* An instance, or a box that holds a square of ground. Each row is three floats that take the
 * world's axes to one of its own, and a word. The box runs from -1 to 1 on those.
 *
 * An instance's words are its layer and the halves of its id. The ground's are floats: its
 * ground_bend's slope and curvature. */
STRUCT(gpu_trace_body) {
    double x, y, z;
    uint root; /* the child that is its model's tree */
    uint padding;
    uvec4 row_x, row_y, row_z;
};

STRUCT(gpu_trace_triangle) {
    vec4 corner, side_b, side_c; /* each w is the texture's u at one corner */
    vec4 v;                      /* the same for v, and then the albedo */
    /* The place of its cut-out's bits, by rows, and their width and height; or zeros. */
    uvec4 mask;
};

STRUCT(gpu_trace) {
    double x, y, z; /* where rays count from */
    double radius;  /* of the body */
    /* The axes of the boxes' frame. Each w is where the rays count from, along it. */
    vec4 axis_x, axis_y, axis_z;
    uint props, ground; /* their trees, as children */
    uint octaves;       /* the place of the relief's */
    uint octave_count;
};

STRUCT(gpu_ray) {
    vec4 origin; /* w is the farthest that it goes */
    vec4 direction;
};

#define RAY_MISSED 0u
#define RAY_HIT_GROUND 1u  /* `first` is the normal and the moisture, and `second` the crest */
#define RAY_HIT_PROP 2u    /* `first` is the normal and the layer, and `second` the id */
#define RAY_NEEDS_LINKS 3u /* they have the numbers of those, or CHILD_EMPTY */
#define RAY_FOR_CPU 4u
#define RAY_OUTCOME 7u
/* With RAY_MISSED or RAY_HIT_PROP: the ground may lie nearer, and the CPU must look. */
#define RAY_GROUND_FOR_CPU 8u

#define LINKS_PER_RAY 8u

STRUCT(gpu_ray_result) {
    double distance; /* of the hit, or else the farthest that one can be */
    uint outcome;
    float albedo; /* of a prop; or how far away the nearest link is that it needs */
    uvec4 first, second;
};

#endif
