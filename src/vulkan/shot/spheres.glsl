// Rays and points against the level surfaces of the body.

// The ray `along` from the eye, in the space where the body is a sphere, against a sphere that the
// eye has the power `power` to. Gives the two distances, or a negative far one if it misses.
vec2 cross_sphere(vec3 along, float power) {
    along.z *= frame.eye.w;
    float a = is_flat() ? 0.0 : dot(along, along), b = dot(frame.eye.xyz, along), d = b * b - a * power;
    if (d <= 0.0 || (power > 0.0 && b >= 0.0)) return vec2(0.0, -1.0);
    float q = b < 0.0 ? sqrt(d) - b : -sqrt(d) - b, one = power / q, other = a > 0.0 ? q / a : sign(q) * 1e30;
    return vec2(min(one, other), max(one, other));
}

float power_against(float height) {
    return (frame.sun.w - height) * (is_flat() ? 2.0 * frame.eye.z : 2.0 * frame.body.x + frame.sun.w + height);
}

float height_of(vec3 p, out float sun_cosine) {
    vec3 q = frame.eye.xyz + p * vec3(1.0, 1.0, frame.eye.w);
    float r = length(q);
    sun_cosine = is_flat() ? frame.sun.z : dot(q, frame.sun.xyz) / r;
    return is_flat() ? frame.sun.w + p.z : r - frame.body.x;
}
