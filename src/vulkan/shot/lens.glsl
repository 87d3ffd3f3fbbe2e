// Curved lenses: the pixel of a direction, and the pixels that a shape may cover. The table that
// lens/rays.comp fills goes the other way. Directions are in the camera's axes.
#ifndef VULKAN_SHOT_LENS_GLSL
#define VULKAN_SHOT_LENS_GLSL

#include "vulkan/shot/common.glsl"

// A ray for each pixel, and then a cone for each tile.
layout(binding = BINDING_LENS_RAYS) uniform samplerBuffer lens_rays;

// Drivers' arctangents are this rough, in radians, and a bound is this many pixels wider again.
const float ARCTANGENT_ERROR = 3e-5;
const float BOUND_MARGIN = 0.02;
// A shape that is wider than this many radians, on the sphere or in the picture, may wrap around a
// pole or the back of a fisheye.
const float WIDEST_BOUNDED = 0.7;

// Inclusive. It is empty if any of `high` is below `low`.
struct pixel_box {
    ivec2 low, high;
};

// In pixels, with centres at halves.
struct rectangle {
    vec2 low, high;
};

bool is_panorama() {
    return frame.shot.lens.kind == LENS_PANORAMA;
}

bool depth_is_range() {
    return HAS(FEATURE_CURVED_LENS) && frame.shot.lens.kind != LENS_DISTORTED;
}

// It has a depth of 1, or is zero if the pixel has no ray.
vec3 lens_ray(ivec2 pixel) {
    return texelFetch(lens_rays, pixel.y * image_size().x + pixel.x).xyz;
}

ivec2 lens_tile_count() {
    return (image_size() + LENS_TILE - 1) / LENS_TILE;
}

int lens_cone_index(ivec2 tile) {
    return image_size().x * image_size().y + tile.y * lens_tile_count().x + tile.x;
}

// A unit vector, and the farthest that the tile's unit rays lie from it; -1 if it has none.
vec4 lens_cone(ivec2 tile) {
    return texelFetch(lens_rays, lens_cone_index(tile));
}

// The model is that of surface/lens.h.
float radial_gain(float r2) {
    vec4 n = frame.shot.lens.numerator;
    vec3 d = frame.shot.lens.denominator;
    return (1.0 + r2 * (n.x + r2 * (n.y + r2 * (n.z + r2 * n.w)))) /
           (1.0 + r2 * (d.x + r2 * (d.y + r2 * d.z)));
}

vec2 tangential_shift(vec2 p) {
    vec2 t = frame.shot.lens.tangential;
    return 2.0 * p.x * p.y * t + t.yx * (dot(p, p) + 2.0 * p * p);
}

// What lies past the lens's fold is put on it.
vec2 lens_pixel(vec3 d) {
    const float TINY = 1e-20;
    vec2 image;
    if (is_panorama()) {
        image = vec2(atan(d.x, d.z + TINY), atan(d.y, length(d.xz) + TINY));
    } else {
        float off_axis = length(d.xy) + TINY;
        float r = depth_is_range() ? atan(off_axis, d.z) : off_axis / max(d.z, TINY);
        r = min(r, frame.shot.lens.widest);
        vec2 p = d.xy * (r / off_axis);
        image = p * radial_gain(r * r) + tangential_shift(p);
    }
    return frame.shot.lens.centre + frame.shot.lens.focal * image;
}

// The pixels around a panorama.
float lens_period() {
    return 2.0 * PI * frame.shot.lens.focal.x;
}

// A panorama's pixel, moved by whole turns to lie near another.
vec2 unwrapped(vec2 pixel, vec2 near) {
    float turns = is_panorama() ? round((pixel.x - near.x) / lens_period()) : 0.0;
    return vec2(pixel.x - turns * lens_period(), pixel.y);
}

// Whether all of a cone lies farther from the axis than the picture's corners. `axis` is a unit
// vector, and the angle is in radians.
bool is_out_of_field(vec3 axis, float angle) {
    float reach = frame.shot.lens.half_angle + angle;
    return reach < PI && axis.z < cos(reach) - ARCTANGENT_ERROR;
}

rectangle whole_picture() {
    return rectangle(vec2(0.0), VIEW(CAMERA_VIEW).size);
}

// How far lens_pixel() may be off.
vec2 pixel_doubt() {
    return BOUND_MARGIN + (depth_is_range() ? ARCTANGENT_ERROR * frame.shot.lens.focal : vec2(0.0));
}

rectangle widened(rectangle r, vec2 pixels) {
    pixels += pixel_doubt();
    return rectangle(r.low - pixels, r.high + pixels);
}

bool is_too_wide(rectangle r) {
    return depth_is_range() &&
           any(greaterThan(r.high - r.low, WIDEST_BOUNDED * frame.shot.lens.focal));
}

// A rectangle may run off one side of a panorama and on at the other. Piece 0 is where it lies, and
// piece 1 is that other part, if there is one.
vec2 piece_shift(rectangle r, int piece) {
    bool is_left = r.low.x + r.high.x < 2.0 * frame.shot.lens.centre.x;
    return vec2(float(piece) * (is_left ? lens_period() : -lens_period()), 0.0);
}

pixel_box piece_of(rectangle r, int piece) {
    vec2 shift = piece_shift(r, piece);
    vec2 size = VIEW(CAMERA_VIEW).size;
    return pixel_box(ivec2(ceil(clamp(r.low + shift - 0.5, vec2(0.0), size))),
                     ivec2(floor(clamp(r.high + shift - 0.5, vec2(-1.0), size - 1.0))));
}

int pieces_of(rectangle r) {
    float reach = max(r.high.x - frame.shot.lens.centre.x, frame.shot.lens.centre.x - r.low.x);
    return is_panorama() && reach > 0.5 * lens_period() + 0.5 ? 2 : 1;
}

bool is_empty(pixel_box box) {
    return any(greaterThan(box.low, box.high));
}

rectangle cone_in_panorama(vec3 axis, float sine) {
    float level = length(axis.xz); // the cosine of its latitude
    vec2 middle = lens_pixel(axis);
    vec2 reach = vec2(sine < level ? asin(sine / level) : PI, asin(sine)) * frame.shot.lens.focal;
    return widened(rectangle(middle - reach, middle + reach), 0.01 * reach);
}

// By the ellipse that two of its diameters span, and by how far the lens bends those.
rectangle cone_in_round_lens(vec3 axis, float sine) {
    mat3 around = axes_around(axis);
    float tangent = sine * inversesqrt(1.0 - sine * sine);
    vec2 middle = lens_pixel(axis);
    vec2 reach2 = vec2(0.0);
    float bend = 0.0;
    [[unroll]] for (int k = 0; k < 2; k++) {
        vec2 one_end = lens_pixel(axis + around[k] * tangent) - middle;
        vec2 other_end = lens_pixel(axis - around[k] * tangent) - middle;
        vec2 longer = max(abs(one_end), abs(other_end));
        reach2 += longer * longer;
        bend += length(one_end + other_end);
    }
    vec2 reach = sqrt(reach2);
    rectangle r = rectangle(middle - reach, middle + reach);
    return is_too_wide(r) ? whole_picture() : widened(r, bend + tangent * reach);
}

// The pixels that a sphere may cover.
rectangle sphere_in_lens(vec3 centre, float radius) {
    const float WIDEST_SINE = 0.4;
    float range = length(centre);
    if (radius > WIDEST_SINE * range)
        return whole_picture();
    vec3 axis = centre / range;
    float sine = radius / range;
    if (is_out_of_field(axis, asin(sine)))
        return rectangle(vec2(frame.shot.lens.centre.x, -2.0),
                         vec2(frame.shot.lens.centre.x, -1.0));
    return is_panorama() ? cone_in_panorama(axis, sine) : cone_in_round_lens(axis, sine);
}

#endif
