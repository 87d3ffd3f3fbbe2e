#include "surface/body.h"

/* The squared ratio of the polar radius to the equatorial one. */
static double squash(const trl_body *body) {
    return body->polar_radius > 0 ? square(body->polar_radius / body->radius) : 1;
}

/* Exact at multiples of 90 degrees, and the same on every machine, which libm's are not. */
static void sine_cosine(double degrees, double *sine, double *cosine) {
    double turn = fabs(degrees) < 360 ? degrees : fmod(degrees, 360),
           quarters = floor(turn / 90 + 0.5);
    double x = (turn - 90 * quarters) * DEGREE, s = 1, c = 1;
    for (int k = 18; k > 0; k -= 2) {
        s = 1 - s * (x * x * (1.0 / (k * (k + 1))));
        c = 1 - c * (x * x * (1.0 / (k * (k - 1))));
    }
    s *= x;
    int quadrant = isfinite(quarters) ? (int)quarters & 3 : 0;
    *sine = (double[]){s, c, -s, -c}[quadrant];
    *cosine = (double[]){c, -s, -c, s}[quadrant];
}

/* Three halvings leave a series that is soon exact. */
double angle_of(double y, double x) {
    double small = lesser(fabs(x), fabs(y)), large = greater(fabs(x), fabs(y));
    double t = large > 0 ? small / large : 0, sum = 0;
    for (int k = 0; k < 3; k++)
        t /= 1 + sqrt(1 + t * t);
    for (int k = 17; k > 0; k -= 2)
        sum = 1.0 / k - t * t * sum;
    double angle = 8 * t * sum / DEGREE;
    angle = fabs(y) > fabs(x) ? 90 - angle : angle;
    angle = x < 0 ? 180 - angle : angle;
    return y < 0 ? -angle : angle;
}

double slope_of(vector up, vector normal) {
    return angle_of(length(cross(up, normal)), dot(up, normal));
}

basis place_axes(const trl_body *body, const double at[2]) {
    if (body_is_flat(body))
        return WORLD_AXES;
    double sin_lat, cos_lat, sin_lon, cos_lon;
    sine_cosine(at[0], &sin_lat, &cos_lat);
    sine_cosine(at[1], &sin_lon, &cos_lon);
    return (basis){{-sin_lon, cos_lon, 0},
                   {-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat},
                   {cos_lat * cos_lon, cos_lat * sin_lon, sin_lat}};
}

basis site_axes(const trl_body *body, vector site) {
    if (body_is_flat(body))
        return WORLD_AXES;
    vector up = site_up(body, site);
    vector east = up.x == 0 && up.y == 0 ? (vector){0, 1, 0} : normalised((vector){-up.y, up.x, 0});
    return (basis){east, cross(up, east), up};
}

vector site_of_place(const trl_body *body, const double at[2]) {
    return body_is_flat(body) ? (vector){at[0], at[1], 0}
                              : scaled(place_axes(body, at).z, body->radius);
}

void place_of_site(const trl_body *body, vector site, double at[2]) {
    bool flat = body_is_flat(body);
    at[0] = flat ? site.x : angle_of(site.z, sqrt(site.x * site.x + site.y * site.y));
    at[1] = flat ? site.y : angle_of(site.y, site.x);
}

vector site_position(const trl_body *body, vector site, double height) {
    vector up = site_up(body, site);
    if (body->polar_radius > 0) {
        double d = squash(body), k = sqrt(1 + (d - 1) * up.z * up.z);
        site = (vector){site.x / k, site.y / k, site.z * d / k};
    }
    return add_scaled(site, up, height);
}

vector site_of_position(const trl_body *body, vector position, double *height) {
    if (body_is_flat(body)) {
        *height = position.z;
        return (vector){position.x, position.y, 0};
    }
    vector up = length(position) > 0 ? normalised(position) : (vector){0, 0, 1};
    if (body->polar_radius > 0) {
        /* The normal through the point meets the axis below the centre; each round gains two digits
         * on the Earth. */
        double d = squash(body);
        for (int round = 0; round < 100; round++) {
            double shift = (1 - d) * body->radius * up.z / sqrt(1 + (d - 1) * up.z * up.z),
                   last = up.z;
            up = normalised((vector){position.x, position.y, position.z + shift});
            if (fabs(up.z - last) < 1e-15)
                break;
        }
    }
    vector site = scaled(up, body->radius);
    *height = dot(subtract(position, site_position(body, site, 0)), up);
    return site;
}

double site_area_scale(const trl_body *body, vector site) {
    double d = squash(body);
    return d / square(1 + (d - 1) * square(site_up(body, site).z));
}

ground_scale site_scale(const trl_body *body, vector site) {
    if (body->polar_radius == 0)
        return (ground_scale){1, 1};
    double east = 1 / sqrt(1 + (squash(body) - 1) * square(site_up(body, site).z));
    return (ground_scale){east, site_area_scale(body, site) / east};
}

trl_status body_check(const trl_body *body, trl_error *error) {
    if (body->radius != 0 && !(body->radius >= 100 && body->radius <= 1e8))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "radius is %g; it must be from 100 m to 100,000 km, or 0 for flat ground",
                    body->radius);
    double ratio = body->polar_radius / body->radius;
    if (body->polar_radius != 0 && !(ratio >= 0.85 && ratio <= 1))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "polar_radius is %g; it must be from 0.85 to 1 times the radius",
                    body->polar_radius);
    return TRL_OK;
}

trl_status place_check(const trl_body *body, const double at[2], trl_error *error) {
    if (!(fabs(at[0]) <= FARTHEST_PLACE && fabs(at[1]) <= FARTHEST_PLACE))
        return FAIL(error, TRL_ERROR_ARGUMENT, "%g, %g is not a place", at[0], at[1]);
    if (!body_is_flat(body) && fabs(at[0]) > 90)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "latitude %g is not between -90 and 90; latitude comes before longitude",
                    at[0]);
    return TRL_OK;
}

void trl_position_from_place(const trl_body *body, const double at[2], double height,
                             double position[3]) {
    vector_store(site_position(body, site_of_place(body, at), height), position);
}

double trl_place_from_position(const trl_body *body, const double position[3], double at[2]) {
    double height;
    place_of_site(body, site_of_position(body, vector_of(position), &height), at);
    return height;
}

void trl_direction_from_angles(const trl_body *body, const double at[2], double heading,
                               double pitch, double direction[3]) {
    double sin_heading, cos_heading, sin_pitch, cos_pitch;
    sine_cosine(heading, &sin_heading, &cos_heading);
    sine_cosine(pitch, &sin_pitch, &cos_pitch);
    basis axes = place_axes(body, at);
    vector_store(
        from_basis(&axes, (vector){sin_heading * cos_pitch, cos_heading * cos_pitch, sin_pitch}),
        direction);
}
