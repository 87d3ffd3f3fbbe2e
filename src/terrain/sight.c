#include "terrain/sight.h"

#include "base/camera_check.h"
#include "base/host.h"

/* A camera of 45 degrees shows this many times less than its distance. */
#define RANGE_PER_SIDE 1.2
/* A curved lens's frustum goes around this many rays along each side of the picture. It is widened
 * by a share of its size for what lies between them. */
#define OUTLINE_STEPS 16
#define OUTLINE_MARGIN 0.02
/* One that is wider than this from its middle has no frustum. */
#define LEAST_OUTLINE_COSINE 0.1

/* The sun's diameter in degrees, at each one's mean distance. */
#define SUN_FROM_EARTH 0.533
#define SUN_FROM_MARS 0.350
#define WIDEST_MOON (5 * DEGREE) /* its radius, as it softens shadows */

/* As in a sight. */
typedef struct bounce_needs {
    double tolerance, sizes, metres;
} bounce_needs;

static const bounce_needs fast_bounce = {0.02, 3, 30};
static const bounce_needs exact_bounce = {0.002, 25, 300};

typedef struct plane_bounds {
    plane_point low, high;
} plane_bounds;

/* A pixel wider than the image, for samples that are shifted within it. */
static plane_bounds image_bounds(const trl_camera *c) {
    return (plane_bounds){plane_point_of(c, -1.5, -1.5),
                          plane_point_of(c, c->width + 0.5, c->height + 0.5)};
}

/* The bounds are at a depth of 1 along `axes`. */
static void set_pyramid(sight *s, const basis *axes, plane_bounds b) {
    const vector normals[FRUSTUM_PLANES] = {
        {1, 0, -b.low.x}, {-1, 0, b.high.x}, {0, 1, -b.low.y}, {0, -1, b.high.y}, {0, 0, 1}};
    for (int k = 0; k < FRUSTUM_PLANES; k++)
        s->planes[k] = (frustum_plane){from_basis(axes, normalised(normals[k])), 0};
}

static void set_box(sight *s, plane_bounds b) {
    s->planes[0] = (frustum_plane){s->axes.x, -b.low.x};
    s->planes[1] = (frustum_plane){scaled(s->axes.x, -1), b.high.x};
    s->planes[2] = (frustum_plane){s->axes.y, -b.low.y};
    s->planes[3] = (frustum_plane){scaled(s->axes.y, -1), b.high.y};
    s->planes[4] = (frustum_plane){s->axes.z, 0};
}

/* A unit vector in the world's axes. Where the lens has no ray, it is a near one that it has. */
static vector outline_ray(const sight *s, plane_bounds b, double across, double down) {
    plane_point p = {mix(b.low.x, b.high.x, across), mix(b.low.y, b.high.y, down)};
    if (s->lens.kind == TRL_LENS_PANORAMA)
        p = (plane_point){clamp(p.x, -PI, PI), clamp(p.y, -PI / 2, PI / 2)};
    vector ray = lens_ray(&s->lens, p);
    if (isnan(ray.z)) {
        double radius = hypot(p.x, p.y);
        double angle = lens_angle(&s->lens, INFINITY);
        ray = (vector){sin(angle) * p.x / radius, sin(angle) * p.y / radius, cos(angle)};
    }
    return from_basis(&s->axes, normalised(ray));
}

/* Leaves the planes at zero if the rays do not fit in a pyramid. */
static void set_pyramid_around_outline(sight *s, plane_bounds image) {
    basis axes = {.z = outline_ray(s, image, 0.5, 0.5)};
    vector down = cross(axes.z, s->axes.x);
    axes.y = length(down) > LEAST_OUTLINE_COSINE ? normalised(down) : perpendicular(axes.z);
    axes.x = cross(axes.y, axes.z);
    box found = box_empty();
    for (int step = 0; step <= OUTLINE_STEPS; step++) {
        double t = (double)step / OUTLINE_STEPS;
        /* The two lines through the middle find a picture that wraps around the eye. */
        const double places[][2] = {{t, 0}, {t, 1}, {0, t}, {1, t}, {t, 0.5}, {0.5, t}};
        for (size_t k = 0; k < COUNT_OF(places); k++) {
            vector ray = into_basis(&axes, outline_ray(s, image, places[k][0], places[k][1]));
            if (!(ray.z > LEAST_OUTLINE_COSINE))
                return;
            box_include(&found, scaled(ray, 1 / ray.z));
        }
    }
    double margin = OUTLINE_MARGIN * box_radius(&found);
    set_pyramid(s, &axes,
                (plane_bounds){{found.low.x - margin, found.low.y - margin},
                               {found.high.x + margin, found.high.y + margin}});
}

static void set_planes(sight *s, const trl_camera *window) {
    if (s->lens.kind == TRL_LENS_PINHOLE)
        set_pyramid(s, &s->axes, image_bounds(window));
    else if (s->lens.kind == TRL_LENS_ORTHOGRAPHIC)
        set_box(s, image_bounds(window));
    else
        set_pyramid_around_outline(s, image_bounds(window));
}

static void set_detail(sight *s, const trl_camera *c, double pixel_error) {
    plane_bounds b = image_bounds(c);
    double corner = hypot(greater(-b.low.x, b.high.x), greater(-b.low.y, b.high.y));
    s->focal = greater(c->fx, c->fy) / pixel_error;
    s->least_cosine = 1;
    if (s->lens.kind == TRL_LENS_ORTHOGRAPHIC) {
        s->fixed_range = RANGE_PER_SIDE * greater(c->width / c->fx, c->height / c->fy);
        s->focal *= s->fixed_range;
        s->half_diagonal = corner;
        return;
    }
    s->focal *= lens_magnification(&s->lens, corner);
    s->half_angle = lens_angle(&s->lens, corner);
    if (s->lens.kind == TRL_LENS_PINHOLE || s->lens.kind == TRL_LENS_DISTORTED)
        s->least_cosine = cos(s->half_angle);
}

static double sun_diameter_of(const trl_environment *environment, const trl_body *body,
                              const trl_sky *sky) {
    if (environment->sun_diameter > 0)
        return environment->sun_diameter;
    if (sky->sun_distance > 0)
        return SUN_FROM_EARTH / sky->sun_distance;
    return body_is_mars(body) ? SUN_FROM_MARS : SUN_FROM_EARTH;
}

static void set_light(sight *s, const trl_environment *environment, const trl_frame *frame,
                      const trl_camera *c) {
    s->sky = sky_lights_of(&s->body, frame, c);
    s->sun = s->sky.sun;
    s->sun_radius = sun_diameter_of(environment, &s->body, &frame->sky) * DEGREE / 2;
    if (s->sky.moon_shadows > 0) {
        s->sun = s->sky.moon;
        s->sun_radius = lesser(s->sky.moon_radius, WIDEST_MOON);
    }
    bool is_exact = frame->quality == TRL_QUALITY_EXACT;
    if (!environment->shadows ||
        !(is_exact || (environment->bounce && frame_quality(frame).bounce)))
        return;
    bounce_needs needs = is_exact ? exact_bounce : fast_bounce;
    s->bounce_tolerance = needs.tolerance;
    s->nearby_sizes = needs.sizes;
    s->nearby_metres = needs.metres;
}

static trl_status check_frame(const trl_frame *frame, const trl_camera *c, trl_error *error) {
    TRY(trl_lens_check(&frame->lens, c, error));
    TRY(window_check(&frame->window, &frame->camera, error));
    double pixel_error = frame_pixel_error(frame);
    if (!(pixel_error >= LEAST_PIXEL_ERROR && pixel_error <= MOST_PIXEL_ERROR))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the pixel error is %g; it must be from %g to %g",
                    pixel_error, LEAST_PIXEL_ERROR, MOST_PIXEL_ERROR);
    if (!vector_finite(vector_of(frame->sun)) || (unsigned)frame->cull > TRL_CULL_NONE)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the frame's sun or kind of culling is not valid");
    return light_check(frame, error);
}

trl_status sight_init(sight *s, const trl_body *body, const trl_environment *environment,
                      const trl_frame *frame, const trl_camera *c, trl_error *error) {
    TRY(check_frame(frame, c, error));
    *s = (sight){.body = *body,
                 .eye = vector_of(c->position),
                 .axes = basis_of_quaternion(c->rotation),
                 .lens = lens_model_of(&frame->lens),
                 .shadows = environment->shadows,
                 .settle = frame->settle,
                 .cull = frame->cull,
                 .sea_level = environment->ocean ? environment->sea_level : -INFINITY};
    s->site = site_of_position(body, s->eye, &s->altitude);
    trl_camera window = frame_window(frame, c);
    s->is_window = window.width != c->width || window.height != c->height;
    set_planes(s, &window);
    set_detail(s, c, frame_pixel_error(frame));
    set_light(s, environment, frame, c);
    return TRL_OK;
}
