// Rays and points against the level surfaces of the body. They are worked in the space where it is
// a sphere, and flat ground is a sphere of no curvature.
#ifndef VULKAN_SHOT_SPHERES_GLSL
#define VULKAN_SHOT_SPHERES_GLSL

#include "vulkan/shot/common.glsl"

bool is_flat() {
    return frame.shot.radius == 0.0;
}

vec3 up_at(vec3 p) {
    vec3 stretch = vec3(1.0, 1.0, frame.shot.stretch);
    return is_flat() ? vec3(0.0, 0.0, 1.0) : normalize((frame.shot.eye + p * stretch) * stretch);
}

// Distances along a ray. `leave` is negative if it misses.
struct crossing {
    float enter, leave;
};

// The ray `along` from the eye, against a sphere that the eye has the power `power` to. The roots
// of the quadratic are taken in the form that does not cancel.
crossing cross_sphere(vec3 along, float power) {
    along.z *= frame.shot.stretch;
    float a = is_flat() ? 0.0 : dot(along, along);
    float b = dot(frame.shot.eye, along);
    float discriminant = b * b - a * power;
    if (discriminant <= 0.0 || (power > 0.0 && b >= 0.0))
        return crossing(0.0, -1.0);
    float q = b < 0.0 ? sqrt(discriminant) - b : -sqrt(discriminant) - b;
    float one = power / q;
    float other = a > 0.0 ? q / a : sign(q) * FAR_AWAY;
    return crossing(min(one, other), max(one, other));
}

// The power of the eye to the level surface at `height`; see sea_power.
float power_against(float height) {
    float altitude = frame.shot.altitude;
    float radii = is_flat() ? 2.0 * frame.shot.eye.z : 2.0 * frame.shot.radius + altitude + height;
    return (altitude - height) * radii;
}

// Also gives the cosine of the sun's angle from the zenith there.
float height_and_sun_at(vec3 p, out float sun_cosine) {
    vec3 from_centre = frame.shot.eye + p * vec3(1.0, 1.0, frame.shot.stretch);
    float r = length(from_centre);
    sun_cosine = is_flat() ? frame.shot.sun.z : dot(from_centre, frame.shot.sun) / r;
    return is_flat() ? frame.shot.altitude + p.z : r - frame.shot.radius;
}

float height_at(vec3 p) {
    float sun_cosine;
    return height_and_sun_at(p, sun_cosine);
}

#endif
