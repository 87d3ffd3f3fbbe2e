#version 460
// A host may draw anywhere between the eye and what the camera sees. This adds all of that space to
// the first level of each cascade's pyramid. The beam of each square of the picture is covered with
// spheres where it crosses a cascade, and a thread takes one of those.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/receivers.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;

const float HOST_FILTER_TEXELS = 8.0; // how far from its point a host may read the map

// Metres past the origin.
float farthest_in(ivec2 beam) {
    const int SIDE = 1 << (BEAM_SHIFT - HIZ_SHIFT - HIZ_LEVEL_SHIFT); // in texels
    gpu_pyramid_level level = pyramid_level(false, 1u);
    float stored = 1.0;
    [[unroll]] for (int k = 0; k < SIDE * SIDE; k++) {
        ivec2 texel =
            min(beam * SIDE + ivec2(k % SIDE, k / SIDE), ivec2(level.width, level.height) - 1);
        stored = min(stored, floats(frame.raster.pyramids).at[pyramid_index(level, 0u, texel)]);
    }
    return stored > 0.0 ? depth_from_stored(stored) - frame.shot.origin_depth : FAR_AWAY;
}

// Metres from the beam's middle to its corners.
float beam_radius(float past_origin) {
    vec3 across = VIEW(CAMERA_VIEW).start_x + VIEW(CAMERA_VIEW).ray_x * past_origin;
    vec3 down = VIEW(CAMERA_VIEW).start_y + VIEW(CAMERA_VIEW).ray_y * past_origin;
    return 0.5 * float(1u << BEAM_SHIFT) * max(length(across + down), length(across - down));
}

// Whether the cascade before serves the whole of a sphere by itself.
bool is_served_before(uint cascade, vec3 centre, float radius) {
    gpu_sphere finer = frame.shot.cascade_spheres[max(cascade, 1u) - 1u];
    float within_rim = finer.radius * (1.0 - 1.0 / RIM_STEEPNESS);
    return cascade > 0u && distance(centre, finer.centre) + radius < within_rim;
}

void main() {
    ivec2 beam = ivec2(gl_GlobalInvocationID.xy);
    uint cascade = gl_WorkGroupID.z / BEAM_STEPS;
    view_ray ray = straight_ray(CAMERA_VIEW, (vec2(beam) + 0.5) * float(1u << BEAM_SHIFT));
    gpu_sphere sphere = frame.shot.cascade_spheres[cascade];

    // These are depths past the origin.
    float stretch = length(ray.step);
    float middle = dot(sphere.centre - ray.start, ray.step) / square(stretch);
    float widest = beam_radius(depth_past_origin(sphere.centre) + sphere.radius);
    float half_span = (sphere.radius + widest) / stretch;
    float start = max(middle - half_span, -frame.shot.origin_depth);
    float step_size = 2.0 * half_span / float(BEAM_STEPS);
    float near = start + float(gl_WorkGroupID.z % BEAM_STEPS) * step_size;
    float far = min(near + step_size, farthest_in(beam));
    if (far < near || any(greaterThanEqual(beam << BEAM_SHIFT, image_size())))
        return;

    vec3 centre = point_on(ray, 0.5 * (near + far));
    float radius = 0.5 * (far - near) * stretch + beam_radius(far);
    float margin = HOST_FILTER_TEXELS * VIEW(cascade_view(cascade)).pixel_size;
    if (cascade_holds(cascade, centre, radius) && !is_served_before(cascade, centre, radius))
        mark_sphere(cascade, centre, radius + margin);
}
