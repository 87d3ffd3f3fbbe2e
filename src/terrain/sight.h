/* What a camera can see, in the form that selection and culling test against. */
#ifndef TERRAIN_SIGHT_H
#define TERRAIN_SIGHT_H

#include "surface/body.h"
#include "surface/lens.h"
#include "terrain/quality.h"
#include "terrain/sky_lights.h"

#include <terrella/view.h>

/* The left, right, top and bottom, and one that cuts off what is behind the eye. */
#define FRUSTUM_PLANES 5

/* A point p is inside by dot(normal, p - eye) + offset metres. With both 0 it culls nothing. */
typedef struct frustum_plane {
    vector normal;
    double offset;
} frustum_plane;

typedef struct sight {
    trl_body body;
    vector eye, site;
    double altitude;
    basis axes;
    lens_model lens;
    frustum_plane planes[FRUSTUM_PLANES]; /* around the frame's window */
    bool is_window;                       /* that is not the whole picture */

    /* These are of the whole picture, so that all its windows have the same detail. */
    double focal;        /* pixels a radian, at the most, over the pixel error */
    double half_angle;   /* from the axis to the farthest corner */
    double least_cosine; /* pixels are finer off the axis, by at most this factor */
    /* With parallel rays, everything is drawn as if it were this far away. Otherwise 0. */
    double fixed_range;
    double half_diagonal; /* with parallel rays: metres from the axis to the farthest corner */

    /* At night the moon takes the sun's place in these, since it is what casts shadows. */
    vector sun;
    double sun_radius; /* radians */
    bool shadows;      /* what lies toward the sun matters too */
    sky_lights sky;
    /* What is around matters too, since it hides the sky and bounces light. Ground may then be off
     * by so many radians. A prop counts within so many of its sizes, and metres, of the frustum.
     * All are 0 if nothing bounces. */
    double bounce_tolerance, nearby_sizes, nearby_metres;
    bool settle;
    trl_cull cull;
    double sea_level; /* nothing that is lower is dry; or -infinity */
    double geoid;     /* under the eye */
    bool is_over_dry_land;
} sight;

/* The part of the camera's picture that the frame draws, as a camera of its own. */
static inline trl_camera frame_window(const trl_frame *frame, const trl_camera *camera) {
    trl_camera window = *camera;
    if (!frame->window.width)
        return window;
    window.cx -= frame->window.x;
    window.cy -= frame->window.y;
    window.width = frame->window.width;
    window.height = frame->window.height;
    return window;
}

/* How far outside a plane a point lies, given from the eye. */
static inline double beyond_plane(const frustum_plane *plane, vector from_eye) {
    return -dot(plane->normal, from_eye) - plane->offset;
}

/* An error of this many radians in the horizon changes the sunlit share by at most 0.04. It is no
 * finer for a sun that is smaller than Mars's. */
static inline double penumbra_tolerance(const sight *s) {
    const double share_of_radius = 0.06;
    const double finest = 1.5e-4;
    return greater(share_of_radius * s->sun_radius, finest);
}

/* How far outside the frustum a prop of that radius still counts. voxels.comp does the same. */
static inline double nearby_margin(const sight *s, double radius) {
    return lesser(s->nearby_sizes * radius, s->nearby_metres);
}

/* The distance that detail goes by, for a thing that is `range` from the eye. */
static inline double sight_range(const sight *s, double range) {
    return s->fixed_range > 0 ? s->fixed_range : range;
}

/* A wide lens stretches what is far off its axis, so props there count as nearer. This grows with
 * both the range and the depth along the axis. cull.glsl does the same. */
static inline double stretched_range(const sight *s, double range, double depth) {
    return lesser(range, greater(depth, s->least_cosine * range) * sqrt(2));
}

/* `camera` is the frame's own, or its `preload`. */
trl_status sight_init(sight *s, const trl_body *body, const trl_environment *environment,
                      const trl_frame *frame, const trl_camera *camera, trl_error *error);

/* A stretch along the sun's rays, in metres. It is empty if it leaves before it enters. */
typedef struct shadow_span {
    double enters, leaves;
} shadow_span;

/* Where a shape touches the frustum as it moves from the sun, by up to `run`. It reaches so far
 * from its centre along each plane's normal. */
static inline shadow_span shadow_in_frustum(const sight *s, vector from_eye,
                                            const double reach[FRUSTUM_PLANES], double run) {
    shadow_span span = {0, run};
    for (int k = 0; k < FRUSTUM_PLANES; k++) {
        double beyond = beyond_plane(&s->planes[k], from_eye) - reach[k];
        double inward = -dot(s->planes[k].normal, s->sun);
        if (inward > 0)
            span.enters = greater(span.enters, beyond / inward);
        else if (beyond > 0)
            return (shadow_span){INFINITY, 0};
        else if (inward < 0)
            span.leaves = lesser(span.leaves, beyond / inward);
    }
    return span;
}

/* A narrow lens's shadow maps go around slices of its frustum, and are fitted to its props. */
static inline bool sight_is_narrow(const sight *s) {
    const double widest = 0.45; /* radians, from the axis to a corner */
    return !(s->half_angle >= widest);
}

#endif
