#version 460
// Fills the table of a curved lens: the ray of each pixel, and a cone around those of each tile. A
// workgroup takes one tile.
#include "vulkan/shot/common.glsl"

#include "vulkan/shot/lens.glsl"

const int THREADS = 256;
layout(local_size_x = THREADS) in;

const int BISECTIONS = 14;
const int ROUNDS = 8;
const float SLOPE_STEP = 1e-3; // as a share of the radius
const float LEAST_SLOPE = 0.01;
const float MOST_MISS = 0.02; // pixels

shared uint widest_chord; // the bits of a float, plus 1

float image_radius_of(float r) {
    return r * radial_gain(r * r);
}

// The point that the lens moves to `image`, or else the nearest one inside its fold.
vec2 undistorted(vec2 image) {
    float widest = frame.shot.lens.widest;
    float low = 0.0;
    float step_size = widest;
    for (int k = 0; k < BISECTIONS; k++) {
        step_size *= 0.5;
        low += image_radius_of(low + step_size) < length(image) ? step_size : 0.0;
    }
    // Each round takes off the tangential shift, and makes one of Newton's steps along the radius.
    vec2 p = vec2(0.0);
    float r = low;
    for (int k = 0; k < ROUNDS; k++) {
        vec2 radial = image - tangential_shift(p);
        float nudge = SLOPE_STEP * max(r, SLOPE_STEP);
        float slope = (image_radius_of(r + nudge) - image_radius_of(r)) / nudge;
        r = clamp(r + (length(radial) - image_radius_of(r)) / max(slope, LEAST_SLOPE), 0.0, widest);
        p = radial * (r / max(length(radial), 1e-20));
    }
    return p;
}

// Where the pixel has no ray, this is a near one that the lens has.
vec3 ray_of(vec2 pixel, out bool exists) {
    vec2 image = (pixel - frame.shot.lens.centre) / frame.shot.lens.focal;
    if (is_panorama()) {
        // Shifted samples may lie a little past the edges.
        exists = all(lessThan(abs(image), vec2(PI, 0.5 * PI) + 0.5 / frame.shot.lens.focal));
        return vec3(sin(image.x) * cos(image.y), sin(image.y), cos(image.x) * cos(image.y));
    }
    vec2 p = undistorted(image);
    vec2 miss = p * radial_gain(dot(p, p)) + tangential_shift(p) - image;
    exists = length(miss * frame.shot.lens.focal) < MOST_MISS;
    if (!depth_is_range())
        return vec3(p, 1.0);
    const float SMALL_ANGLE = 0.05; // under which a series is better than a driver's sine
    float angle = length(p);
    float scale = angle > SMALL_ANGLE ? sin(angle) / angle : 1.0 - angle * angle / 6.0;
    return vec3(p * scale, cos(angle));
}

void main() {
    vectors_out table = vectors_out(frame.shot.lens.rays);
    ivec2 tile = ivec2(gl_WorkGroupID.xy);
    ivec2 first = tile * LENS_TILE;
    ivec2 size = min(image_size() - first, LENS_TILE);
    if (gl_LocalInvocationIndex == 0u)
        widest_chord = 0u;
    barrier();

    bool exists;
    vec3 axis = normalize(ray_of(vec2(first) + 0.5 * vec2(size), exists));
    uint widest = 0u;
    for (int k = int(gl_LocalInvocationIndex); k < size.x * size.y; k += THREADS) {
        ivec2 pixel = first + ivec2(k % size.x, k / size.x);
        vec3 ray = ray_of(vec2(pixel) + 0.5, exists);
        table.at[pixel.y * image_size().x + pixel.x] = vec4(exists ? ray : vec3(0.0), 0.0);
        if (exists)
            widest = max(widest, floatBitsToUint(distance(normalize(ray), axis)) + 1u);
    }
    atomicMax(widest_chord, widest);
    barrier();
    if (gl_LocalInvocationIndex == 0u)
        table.at[lens_cone_index(tile)] =
            vec4(axis, widest_chord != 0u ? uintBitsToFloat(widest_chord) : -1.0);
}
