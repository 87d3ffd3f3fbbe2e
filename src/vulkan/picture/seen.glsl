// The first stage of shading: what the visibility buffer holds at a pixel.
#ifndef VULKAN_PICTURE_SEEN_GLSL
#define VULKAN_PICTURE_SEEN_GLSL

#include "vulkan/air/shade_air.glsl"
#include "vulkan/ground/shade_ground.glsl"
#include "vulkan/props/shade_props.glsl"
#include "vulkan/raster/visibility.glsl"

const uint NAN_BITS = 0x7fc00000u;
const float BELOW_EVERYTHING = -1e9; // metres

// The debugging views. Levels step round the colour wheel.
const float LEVEL_GREY = 0.22;
const float LEVEL_CONTRAST = 0.2;
const float LEVEL_TURN = 2.4; // radians
const vec3 COLOUR_WHEEL = vec3(0.0, 2.1, 4.2);
const float WIRE_TONE = 0.1;
const vec2 WIRE_EDGE = vec2(0.2, 0.7); // pixels

// What a pixel sees if nothing is in the way.
seen sky_at(ivec2 pixel) {
    seen s;
    s.ray = camera_ray(pixel);
    s.along = normalize(s.ray.step);
    s.point = s.ray.start;
    s.eye_range = -frame.shot.origin_depth * length(s.ray.step);
    s.ids = uvec3(ID_SKY, 0u, 0u);
    s.class_number = CLASS_SKY;
    s.moved = vec3(0.0);
    s.depth = uintBitsToFloat(NAN_BITS);
    s.range = FAR_AWAY;
    s.sag = 0.0;
    s.normal = vec3(s.depth);
    s.sunlit = s.depth;
    s.height = BELOW_EVERYTHING;
    s.light = sun_disc(s.along);
    s.sea_level = frame.shot.sea_level;
    s.inland_water = 0.0;
    s.inland_colour = vec3(0.0);
    s.inland_waves = 0.0;
    s.overlay = vec4(0.0);
    return s;
}

// A curved lens may not fill its picture.
bool has_ray(seen s) {
    return !HAS(FEATURE_CURVED_LENS) || s.ray.step != vec3(0.0);
}

bool is_covered(ivec2 pixel) {
    return depth_at(pixel) > 0.0;
}

void show_marks(inout surface found, debug_marks marks) {
    if ((frame.picture.show & SHOW_LODS) != 0u)
        found.albedo = LEVEL_GREY + LEVEL_CONTRAST * cos(marks.level * LEVEL_TURN + COLOUR_WHEEL);
    if ((frame.picture.show & SHOW_WIREFRAME) != 0u)
        found.albedo *= mix(WIRE_TONE, 1.0, ramp(WIRE_EDGE, marks.edge_pixels));
}

// The ground or the prop at a pixel that is covered. It fills in all of `s` but the light.
surface surface_at(ivec2 pixel, inout seen s) {
    uint id = id_at(pixel);
    surface found;
    debug_marks marks;
    if (HAS(FEATURE_PROPS) && id >= frame.props.first_id) {
        place_seen(s, depth_from_stored(depth_at(pixel)) - frame.shot.origin_depth);
        found = prop_surface(id, s, marks);
    } else {
        s.ids.x = ID_GROUND;
        found = ground_surface(id, s, marks);
    }
    if (HAS(FEATURE_SHOW))
        show_marks(found, marks);
    s.height = found.height;
    s.normal = found.normal;
    return found;
}

#endif
