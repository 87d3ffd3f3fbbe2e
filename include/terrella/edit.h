/* Edits change the ground, alike in pictures, queries and colliders, and clear scatter from it.
 * Both calls change the world; world.h says what they may overlap. */
#ifndef TERRELLA_EDIT_H
#define TERRELLA_EDIT_H

#include <terrella/world.h>

TRL_BEGIN_DECLS

typedef struct trl_edit {
    uint32_t index, generation;
} trl_edit;

typedef enum trl_edit_action {
    TRL_EDIT_FLATTEN, /* sets the ground to `height` */
    TRL_EDIT_RAISE,   /* adds `height`, which may be negative */
    TRL_EDIT_HOLE,    /* the ground is not drawn, and rays and colliders pass through */
    TRL_EDIT_PAINT    /* leaves its shape as it is */
} trl_edit_action;

typedef enum trl_edit_shape {
    TRL_EDIT_CIRCLE,  /* within `radius` of one point */
    TRL_EDIT_POLYGON, /* inside three or more points, or within `radius` of their outline */
    TRL_EDIT_PATH     /* within `radius` of a line through two or more points */
} trl_edit_shape;

/* An edit that reaches past a quarter of a globe's radius follows great circles. A polygon's inside
 * is then its smaller side. */
typedef struct trl_edit_desc {
    size_t struct_size;
    trl_edit_action action;
    trl_edit_shape shape;
    const double (*points)[2]; /* places, within 200 km of the first */
    size_t point_count;
    double radius;
    double height;
    const double *heights; /* for a path, one for each point in place of `height`; or NULL */
    double blend;          /* the width of the ramp outside the shape; at least 1 cm is used */
    /* sRGB and opacity, over the shape and not its ramp. Any action may paint. */
    uint8_t colour[4];
    bool keep_scatter;
} trl_edit_desc;

/* Later edits act on the result of earlier ones. `edit` may be NULL. */
TRL_API trl_status trl_world_add_edit(trl_world *world, const trl_edit_desc *desc, trl_edit *edit,
                                      trl_error *error);

/* The ground becomes what it would be had the edit never been made. */
TRL_API trl_status trl_world_remove_edit(trl_world *world, trl_edit edit, trl_error *error);

TRL_END_DECLS
#endif
