/* Occlusion culling by the ground itself (after Lloyd and Egbert, "Horizon Occlusion Culling for
 * Real-time Rendering of Hierarchical Terrains", 2002).
 *
 * A walk from near to far keeps, for each column of a level picture, how high the ground in front
 * surely reaches. What lies behind and below that needs no detail. Without it, a long lens would
 * refine every valley along its line. */
#ifndef TERRAIN_SKYLINE_H
#define TERRAIN_SKYLINE_H

#include "base/four.h"
#include "terrain/sight.h"

#define MOST_SKYLINE_COLUMNS 1024

/* A point at (x, y, z) in `level` has the slope x / z, and the rise y / z. */
typedef struct skyline {
    bool is_on;
    four_vectors right, up, ahead; /* `ahead` is level */
    float first_slope, columns_per_slope;
    int column_count;
    int first_seen, end_seen; /* those in the frustum; the rest are for a camera that turns */
    four highest_seen;        /* the rise of its top */
    struct {
        float rise, depth; /* of the ground that reaches highest */
    } columns[MOST_SKYLINE_COLUMNS];
} skyline;

/* Four cylinders in the level picture. Columns are counted in floats, and may lie outside it. */
typedef struct outlines {
    /* A rectangle around all of each, and its nearest depth. */
    four left, right, top, nearest;
    /* A line that its ground is surely above, and the depth of that. */
    four solid_left, solid_right, solid_top, solid_depth;
    four_flags is_ahead; /* all of it; otherwise the rest means nothing */
    four_flags may_bury; /* the eye may be in or under its ground */
    four level_range2;   /* the square of its centre's distance, to order them by */
} outlines;

/* It is left off if the sight is too wide or too steep for it to help. It reaches `margin` radians
 * past each side of the frustum. */
void skyline_init(skyline *line, const sight *s, double margin);

/* Cylinders around the ground of four chunks. `centre` is from the eye. */
static inline outlines outlines_of(const skyline *line, const four_vectors *centre,
                                   const four_vectors *axis, four radius, four half_height) {
    /* A chunk holds a circle of this share of the radius of the one around it. */
    const float inner_share = 0.4f;
    four x = four_dot(&line->right, centre);
    four y = four_dot(&line->up, centre);
    four z = four_dot(&line->ahead, centre);
    four lean_x = four_dot(&line->right, axis);
    four lean_z = four_dot(&line->ahead, axis);
    four upright = four_dot(&line->up, axis);
    four lean = four_abs(lean_x) + four_abs(lean_z);
    four wide = radius + half_height * lean;
    four tall = half_height + radius * lean;

    outlines o;
    o.level_range2 = x * x + z * z;
    o.may_bury = (o.level_range2 <= wide * wide) & (y + tall >= 0);
    o.nearest = z - wide;
    o.is_ahead = (o.nearest > 0) & (upright > 0.5f);
    four near = 1 / o.nearest;
    four far = 1 / (z + wide);
    o.left = (four_min((x - wide) * near, (x - wide) * far) - line->first_slope);
    o.right = (four_max((x + wide) * near, (x + wide) * far) - line->first_slope);
    o.left *= line->columns_per_slope;
    o.right *= line->columns_per_slope;
    o.top = four_max((y + tall) * near, (y + tall) * far);

    o.solid_depth = z - half_height * lean_z;
    four at_bottom = 1 / o.solid_depth;
    four middle =
        ((x - half_height * lean_x) * at_bottom - line->first_slope) * line->columns_per_slope;
    four half = inner_share * radius * at_bottom * line->columns_per_slope;
    o.solid_left = middle - half;
    o.solid_right = middle + half;
    o.solid_top = (y - tall) * at_bottom;
    return o;
}

static inline int skyline_column(const skyline *line, float column) {
    return (int)MIN(MAX(column, 0), (float)line->column_count);
}

static inline bool columns_hide(const skyline *line, int first, int end, float top, float nearest) {
    for (int column = first; column < end; column++)
        if (line->columns[column].rise <= top || line->columns[column].depth > nearest)
            return false;
    return first < end;
}

/* Whether it hides all of one of them, as far as that lies in its columns. */
static inline bool skyline_hides(const skyline *line, const outlines *o, int k) {
    return o->is_ahead[k] &&
           columns_hide(line, skyline_column(line, o->left[k]),
                        skyline_column(line, o->right[k] + 1), o->top[k], o->nearest[k]);
}

/* The same for a shadow's way through the frustum. One that comes toward the eye from behind the
 * skyline ends on the ground that makes it. */
static inline bool skyline_hides_shadow(const skyline *line, const outlines *from,
                                        const outlines *to, int k) {
    if (!from->is_ahead[k])
        return false;
    int first = line->first_seen;
    int end = line->end_seen;
    float top = from->top[k];
    if (to->is_ahead[k]) {
        first = MAX(first, skyline_column(line, MIN(from->left[k], to->left[k])));
        end = MIN(end, skyline_column(line, MAX(from->right[k], to->right[k]) + 1));
        top = MAX(top, to->top[k]);
    }
    return columns_hide(line, first, end, MIN(top, line->highest_seen[k]), from->nearest[k]);
}

/* For a chunk that is not split. A hole lets the eye see under the ground, as does being there. */
static inline void skyline_add(skyline *line, const outlines *o, int k, bool has_hole) {
    if (has_hole || o->may_bury[k])
        line->is_on = false;
    if (!o->is_ahead[k])
        return;
    int end = skyline_column(line, o->solid_right[k]);
    for (int column = skyline_column(line, o->solid_left[k] + 1); column < end; column++) {
        if (line->columns[column].rise >= o->solid_top[k])
            continue;
        line->columns[column].rise = o->solid_top[k];
        line->columns[column].depth = o->solid_depth[k];
    }
}

#endif
