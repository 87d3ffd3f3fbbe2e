/* The lens models of OpenCV's calib3d (Brown, 1966; Kannala and Brandt, 2006), and the panorama. */
#include "surface/lens.h"

#include "base/camera_check.h"
#include "base/host.h"

#define WIDEST_DISTORTED_ANGLE (89 * DEGREE)
#define NARROWEST_FISHEYE_FOLD (60 * DEGREE)
#define LARGEST_COEFFICIENT 1e6
#define LARGEST_TANGENTIAL 0.2
/* The fold is looked for at this many angles. A lens that shrinks the image this much has folded.
 */
#define FOLD_STEPS 512
#define LEAST_SLOPE 0.02
#define MOST_NEWTON_STEPS 60
/* These two are shares of a radius. */
#define SLOPE_STEP 1e-7
#define ROUNDING 2e-15
#define TANGENTIAL_ROUNDS 40
#define CLOSE_ENOUGH 1e-13 /* on the image plane */
#define MAGNIFICATION_STEPS 16

static const vector no_ray = {NAN, NAN, NAN};
static const plane_point no_point = {NAN, NAN};

static double denominator_at(const lens_model *m, double r2) {
    const double *d = m->denominator;
    return 1 + r2 * (d[0] + r2 * (d[1] + r2 * d[2]));
}

static double radial_gain(const lens_model *m, double r2) {
    const double *n = m->numerator;
    return (1 + r2 * (n[0] + r2 * (n[1] + r2 * (n[2] + r2 * n[3])))) / denominator_at(m, r2);
}

static double image_radius_of(const lens_model *m, double r) {
    return r * radial_gain(m, r * r);
}

/* Of what the model moves, for an angle from the axis. */
static double radius_of_angle(const lens_model *m, double angle) {
    return m->kind == TRL_LENS_FISHEYE ? angle : tan(angle);
}

static void find_fold(lens_model *m) {
    double last_angle = m->kind == TRL_LENS_FISHEYE ? PI : WIDEST_DISTORTED_ANGLE;
    for (int step = 1; step <= FOLD_STEPS; step++) {
        double r = radius_of_angle(m, last_angle * step / FOLD_STEPS);
        double image = image_radius_of(m, r);
        bool grows = image - m->widest_image > LEAST_SLOPE * (r - m->widest);
        if (!grows || denominator_at(m, r * r) <= 0)
            return;
        m->widest = r;
        m->widest_image = image;
    }
}

lens_model lens_model_of(const trl_lens *lens) {
    lens_model m = {.kind = lens ? lens->kind : TRL_LENS_PINHOLE};
    if (!lens || (m.kind != TRL_LENS_DISTORTED && m.kind != TRL_LENS_FISHEYE))
        return m;
    const double *k = lens->coefficients;
    if (m.kind == TRL_LENS_FISHEYE)
        m = (lens_model){.kind = m.kind, .numerator = {k[0], k[1], k[2], k[3]}};
    else
        m = (lens_model){.kind = m.kind,
                         .numerator = {k[0], k[1], k[4]},
                         .denominator = {k[5], k[6], k[7]},
                         .tangential = {k[2], k[3]}};
    find_fold(&m);
    return m;
}

/* The inverse of image_radius_of, by Newton's method within a shrinking bracket. It stops at the
 * fold. */
static double radius_from_image(const lens_model *m, double image_radius) {
    if (!(image_radius < m->widest_image))
        return m->widest;
    double low = 0;
    double high = m->widest;
    double r = lesser(image_radius, high);
    for (int k = 0; k < MOST_NEWTON_STEPS; k++) {
        double image = image_radius_of(m, r);
        if (fabs(image - image_radius) <= ROUNDING * image_radius)
            break;
        *(image < image_radius ? &low : &high) = r;
        double slope = (image_radius_of(m, r + SLOPE_STEP * r) - image) / (SLOPE_STEP * r);
        r -= (image - image_radius) / slope;
        if (!(r > low && r < high))
            r = (low + high) / 2;
    }
    return r;
}

static plane_point tangential_shift(const lens_model *m, plane_point p) {
    const double *t = m->tangential;
    double r2 = p.x * p.x + p.y * p.y;
    return (plane_point){2 * t[0] * p.x * p.y + t[1] * (r2 + 2 * p.x * p.x),
                         2 * t[1] * p.x * p.y + t[0] * (r2 + 2 * p.y * p.y)};
}

/* The radial part is undone exactly, and the small tangential one by going round again. */
static plane_point undistorted(const lens_model *m, plane_point image) {
    plane_point shift = {0, 0};
    for (int round = 0; round < TANGENTIAL_ROUNDS; round++) {
        plane_point radial = {image.x - shift.x, image.y - shift.y};
        double image_radius = hypot(radial.x, radial.y);
        double gain = radial_gain(m, square(radius_from_image(m, image_radius)));
        plane_point p = {radial.x / gain, radial.y / gain};
        plane_point next = tangential_shift(m, p);
        if (hypot(next.x - shift.x, next.y - shift.y) < CLOSE_ENOUGH)
            return image_radius <= m->widest_image ? p : no_point;
        shift = next;
    }
    return no_point;
}

vector lens_ray(const lens_model *m, plane_point point) {
    if (m->kind == TRL_LENS_PANORAMA) {
        if (fabs(point.x) > PI || fabs(point.y) > PI / 2)
            return no_ray;
        return (vector){sin(point.x) * cos(point.y), sin(point.y), cos(point.x) * cos(point.y)};
    }
    plane_point p = m->kind == TRL_LENS_PINHOLE ? point : undistorted(m, point);
    if (m->kind != TRL_LENS_FISHEYE)
        return isnan(p.x) ? no_ray : (vector){p.x, p.y, 1};
    double angle = hypot(p.x, p.y);
    double scale = angle > 0 ? sin(angle) / angle : 1;
    return (vector){p.x * scale, p.y * scale, cos(angle)};
}

plane_point lens_image(const lens_model *m, vector d) {
    if (m->kind == TRL_LENS_PANORAMA)
        return (plane_point){atan2(d.x, d.z), atan2(d.y, hypot(d.x, d.z))};
    double scale = d.z > 0 ? 1 / d.z : NAN;
    double off_axis = hypot(d.x, d.y);
    if (m->kind == TRL_LENS_FISHEYE && off_axis > 0)
        scale = atan2(off_axis, d.z) / off_axis;
    plane_point p = {d.x * scale, d.y * scale};
    if (m->kind == TRL_LENS_PINHOLE)
        return p;
    double r = off_axis * scale;
    if (r > m->widest)
        return no_point;
    double gain = radial_gain(m, r * r);
    plane_point shift = tangential_shift(m, p);
    return (plane_point){p.x * gain + shift.x, p.y * gain + shift.y};
}

double lens_angle(const lens_model *m, double image_radius) {
    if (m->kind == TRL_LENS_PANORAMA)
        return lesser(image_radius, PI);
    double r = m->kind == TRL_LENS_PINHOLE ? image_radius : radius_from_image(m, image_radius);
    return m->kind == TRL_LENS_FISHEYE ? r : atan(r);
}

double lens_magnification(const lens_model *m, double image_radius) {
    double most = 1;
    if (m->kind != TRL_LENS_DISTORTED && m->kind != TRL_LENS_FISHEYE)
        return most;
    double step = radius_from_image(m, image_radius) / MAGNIFICATION_STEPS;
    for (int k = 0; k < MAGNIFICATION_STEPS; k++) {
        double rise = image_radius_of(m, (k + 1) * step) - image_radius_of(m, k * step);
        most = greater(most, rise / step);
    }
    return most;
}

void trl_camera_panorama(trl_camera *camera, uint32_t width, uint32_t height) {
    camera->width = width;
    camera->height = height;
    camera->fx = width / (2 * PI);
    camera->fy = height / PI;
    camera->cx = (width - 1.0) / 2;
    camera->cy = (height - 1.0) / 2;
}

static trl_status check_coefficients(const trl_lens *lens, trl_error *error) {
    static const size_t used[] = {
        [TRL_LENS_DISTORTED] = 8, [TRL_LENS_FISHEYE] = 4, [TRL_LENS_ORTHOGRAPHIC] = 0};
    if ((size_t)lens->kind >= COUNT_OF(used))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the kind of lens is unknown");
    const double *k = lens->coefficients;
    for (size_t index = 0; index < COUNT_OF(lens->coefficients); index++) {
        if (index >= used[lens->kind] && k[index] != 0)
            return FAIL(error, TRL_ERROR_ARGUMENT, "this kind of lens has %zu coefficients",
                        used[lens->kind]);
        if (!(fabs(k[index]) <= LARGEST_COEFFICIENT))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "the lens's coefficient %g is not from -%g to %g", k[index],
                        LARGEST_COEFFICIENT, LARGEST_COEFFICIENT);
    }
    if (lens->kind == TRL_LENS_DISTORTED && greater(fabs(k[2]), fabs(k[3])) > LARGEST_TANGENTIAL)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "p1 and p2 are %g and %g, but must be from -%g to %g; the order is k1, k2, p1, "
                    "p2, k3",
                    k[2], k[3], LARGEST_TANGENTIAL, LARGEST_TANGENTIAL);
    return TRL_OK;
}

static bool middles_of_edges_have_rays(const lens_model *m, const trl_camera *c) {
    double right = c->width - 1;
    double bottom = c->height - 1;
    const double middles[4][2] = {
        {0, bottom / 2}, {right, bottom / 2}, {right / 2, 0}, {right / 2, bottom}};
    for (size_t k = 0; k < COUNT_OF(middles); k++)
        if (isnan(lens_ray(m, plane_point_of(c, middles[k][0], middles[k][1])).z))
            return false;
    return true;
}

trl_status trl_lens_check(const trl_lens *lens, const trl_camera *camera, trl_error *error) {
    TRY(camera_check(camera, error));
    if (!lens)
        return TRL_OK;
    TRY(spare_check(&lens->_pad, sizeof lens->_pad, "trl_lens", error));
    TRY(SPARE_CHECK(trl_lens, lens, error));
    TRY(check_coefficients(lens, error));
    lens_model m = lens_model_of(lens);
    bool must_fill = m.kind == TRL_LENS_DISTORTED ||
                     (m.kind == TRL_LENS_FISHEYE && m.widest < NARROWEST_FISHEYE_FOLD);
    if (must_fill && !middles_of_edges_have_rays(&m, camera))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the lens folds over inside the picture, so that its edges have no rays; check "
                    "the coefficients, their order and the focal length");
    return TRL_OK;
}

void trl_lens_unproject(const trl_lens *lens, const trl_camera *camera, size_t count,
                        const double (*pixels)[2], const double *depths, double (*positions)[3]) {
    lens_model m = lens_model_of(lens);
    basis axes = basis_of_quaternion(camera->rotation);
    for (size_t k = 0; k < count; k++) {
        plane_point point = plane_point_of(camera, pixels[k][0], pixels[k][1]);
        vector seen = m.kind == TRL_LENS_ORTHOGRAPHIC ? (vector){point.x, point.y, depths[k]}
                                                      : scaled(lens_ray(&m, point), depths[k]);
        vector_store(add(vector_of(camera->position), from_basis(&axes, seen)), positions[k]);
    }
}

void trl_lens_project(const trl_lens *lens, const trl_camera *camera, size_t count,
                      const double (*positions)[3], double (*pixels)[2], double *depths) {
    lens_model m = lens_model_of(lens);
    basis axes = basis_of_quaternion(camera->rotation);
    bool along_ray = m.kind == TRL_LENS_FISHEYE || m.kind == TRL_LENS_PANORAMA;
    for (size_t k = 0; k < count; k++) {
        vector apart = subtract(vector_of(positions[k]), vector_of(camera->position));
        vector seen = into_basis(&axes, apart);
        plane_point point =
            m.kind == TRL_LENS_ORTHOGRAPHIC ? (plane_point){seen.x, seen.y} : lens_image(&m, seen);
        pixels[k][0] = camera->cx + camera->fx * point.x;
        pixels[k][1] = camera->cy + camera->fy * point.y;
        if (depths)
            depths[k] = along_ray ? length(seen) : seen.z;
    }
}
