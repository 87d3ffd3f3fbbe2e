// Finding the node that lies under a point. A descent from a root takes some twenty steps, each of
// which waits for the last, so a table of shortcuts says where to start. It has square grids around
// the origin, each twice as wide as the one before. The ground knows its own nodes, so only a world
// with props has the table.
#ifndef VULKAN_HORIZON_FINDING_GLSL
#define VULKAN_HORIZON_FINDING_GLSL

#include "vulkan/horizon/nodes.glsl"

const float FINEST_SHORTCUT_CELL = 1.0; // metres
const float SHORTCUT_MIDDLE = float(SHORTCUT_SIDE / 2u);

// Points are homogeneous, and lie at the reference height.
uint child_under(uint quad, vec4 point) {
    vec3 weights = point * planes_of_node(4u * quad + MIDDLE_CHILD);
    uint child = weights.y < 0.0 ? 0u : MIDDLE_CHILD;
    child = weights.z < 0.0 ? 1u : child;
    return 4u * quad + (weights.x < 0.0 ? 2u : child);
}

// It is negative for a point outside the node.
float least_weight(uint node, vec4 point) {
    vec3 weights = point * planes_of_node(node);
    return min(weights.x, min(weights.y, weights.z));
}

uint root_under(vec4 point) {
    uint best = MIDDLE_CHILD;
    float deepest = -FAR_AWAY;
    for (uint node = MIDDLE_CHILD; node < 4u * frame.horizon.face_count; node += 4u) {
        float inside = least_weight(node, point);
        best = inside > deepest ? node : best;
        deepest = max(deepest, inside);
    }
    return best;
}

// Those of the grids, and then the origin's vertical.
mat3 shortcut_axes() {
    return axes_around(up_at(vec3(0.0)));
}

// The table follows the nodes, with a texel for each cell.
uint first_shortcut_node() {
    return 4u * frame.horizon.quad_count;
}

// Some node that holds the point, and mostly a small one.
uint node_around(vec4 point) {
    vec2 cells = (point.xyz * shortcut_axes()).xy / FINEST_SHORTCUT_CELL;
    float widths = min(max(abs(cells.x), abs(cells.y)) / SHORTCUT_MIDDLE, exp2(SHORTCUT_GRIDS));
    uint grid = min(uint(findMSB(uint(widths)) + 1), SHORTCUT_GRIDS - 1u);
    uvec2 cell =
        uvec2(clamp(cells / float(1u << grid) + SHORTCUT_MIDDLE, 0.0, float(SHORTCUT_SIDE - 1u)));
    uint index = (grid * SHORTCUT_SIDE + cell.y) * SHORTCUT_SIDE + cell.x;
    uint node = node_words(first_shortcut_node(), index).x;
    if (least_weight(node, point) < 0.0)
        node = root_under(point);
    return node;
}

// For the table: the smallest node that holds the whole of a cell.
uint find_shortcut(uint index) {
    uint grid = index / (SHORTCUT_SIDE * SHORTCUT_SIDE);
    vec2 cell = vec2(uvec2(index, index / SHORTCUT_SIDE) % SHORTCUT_SIDE) - SHORTCUT_MIDDLE;
    mat3 axes = shortcut_axes();
    float origin_height = frame.horizon.origin_rise - frame.horizon.reference_height;
    mat4 corners;
    [[unroll]] for (int k = 0; k < 4; k++) {
        vec2 level = (cell + vec2(k & 1, k >> 1)) * (FINEST_SHORTCUT_CELL * float(1u << grid));
        float drop = origin_height + 0.5 * dot(level, level) * frame.horizon.curvature;
        corners[k] = vec4(axes * vec3(level, -drop), 1.0);
    }
    uint node = root_under(corners[0]);
    for (uint quad = bounds_of_node(node).children; quad != NO_NODE;
         quad = bounds_of_node(node).children) {
        uvec4 children = uvec4(child_under(quad, corners[0]), child_under(quad, corners[1]),
                               child_under(quad, corners[2]), child_under(quad, corners[3]));
        if (children != children.xxxx)
            break;
        node = children.x;
    }
    return node;
}

#endif
