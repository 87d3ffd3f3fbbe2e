// Impostors: an instance drawn as the nearest of its model's baked views; see impostor_layout.h.
#ifndef VULKAN_PROPS_IMPOSTOR_GLSL
#define VULKAN_PROPS_IMPOSTOR_GLSL

#include "vulkan/props/props.glsl"

// The shape texture's alpha runs over two radii, with the card in the middle. A shadow's view is
// not the camera's, so its caster is set back a little to keep it off the lit side.
const float CARD_NEARNESS = 1.0;
const float SHADOW_CARD_NEARNESS = 1.2;

// A card through the centre of the instance's sphere.
struct impostor {
    mat3 to_card; // from the world's axes to right, down and toward the viewer, in radii
    vec3 centre;
    ivec2 corner; // of the view, within the impostor's textures
};

// The cell of the octahedral map that holds a direction.
vec2 nearest_view(vec3 direction) {
    direction /= abs(direction.x) + abs(direction.y) + abs(direction.z);
    vec2 side = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(direction.xy, vec2(0.0)));
    vec2 map = direction.z >= 0.0 ? direction.xy : (1.0 - abs(direction.yx)) * side;
    return min(floor((map * 0.5 + 0.5) * float(IMPOSTOR_VIEWS)), float(IMPOSTOR_VIEWS - 1u));
}

vec3 view_direction(vec2 cell) {
    vec2 map = (cell + 0.5) * (2.0 / float(IMPOSTOR_VIEWS)) - 1.0;
    float z = 1.0 - abs(map.x) - abs(map.y);
    return normalize(vec3(z >= 0.0 ? map : (1.0 - abs(map.yx)) * sign(map), z));
}

impostor load_impostor(uint part, instance i) {
    vec3 centre = place(i, PART(part).sphere_centre);
    mat3 to_model = inverse(i.axes);
    vec3 to_eye = is_parallel() ? -frame.shot.ahead : frame.shot.eye - centre;
    vec2 cell = nearest_view(to_model * (IS(VARIANT_SHADOW_PASS) ? frame.shot.sun : to_eye));
    vec3 from = view_direction(cell);
    vec3 right = normalize(vec3(-from.y, from.x, 0.0));
    mat3 to_card =
        transpose(mat3(right, cross(right, from), from)) * to_model / PART(part).sphere_radius;
    return impostor(to_card, centre, ivec2(cell) * int(IMPOSTOR_VIEW_SIDE));
}

// The pixels that an impostor may cover. Under a curved lens it has yet to be cut into pieces.
rectangle impostor_rectangle(uint part, instance i, uint view) {
    vec4 centre = project(view, place(i, PART(part).sphere_centre));
    if (draws_curved())
        return sphere_in_lens(centre.xyw,
                              PART(part).sphere_radius * IMPOSTOR_MARGIN * largest_scale(i));
    mat3 axes = i.axes * (PART(part).sphere_radius * IMPOSTOR_MARGIN);
    vec2 pixel = centre.xy / centre.w;
    vec3 ahead = VIEW(view).w.xyz;
    float nearest = max(centre.w - length(ahead * axes), NEAR_PLANE);
    vec2 reach = vec2(length((VIEW(view).x.xyz - pixel.x * ahead) * axes),
                      length((VIEW(view).y.xyz - pixel.y * ahead) * axes)) /
                 nearest;
    vec2 size = VIEW(view).size;
    return rectangle(clamp(pixel - reach, vec2(0.0), size), clamp(pixel + reach, vec2(0.0), size));
}

// Cuts a rectangle down to the part of the card that the model's box takes up. For a slender tree
// that is under half. It does nothing under a curved lens.
rectangle cut_to_model(rectangle covered, impostor card, uint part, instance i, uint view) {
    const float MARGIN = 3.0 / float(IMPOSTOR_VIEW_SIDE); // radii; a texel and a half
    if (draws_curved())
        return covered;
    mat3 from_model = card.to_card * i.axes;
    vec2 middle = (from_model * (PART(part).box_centre - PART(part).sphere_centre)).xy;
    mat3 sizes = mat3(abs(from_model[0]), abs(from_model[1]), abs(from_model[2]));
    vec2 reach = (sizes * PART(part).box_half).xy + MARGIN;
    mat3 to_world = i.axes * transpose(from_model) * square(PART(part).sphere_radius);

    rectangle found = rectangle(vec2(FAR_AWAY), vec2(-FAR_AWAY));
    float nearest = FAR_AWAY;
    [[unroll]] for (int k = 0; k < 4; k++) {
        vec2 corner = middle + reach * (vec2(k & 1, k >> 1) * 2.0 - 1.0);
        vec4 clip = project(view, card.centre + to_world * vec3(corner, 0.0));
        found = rectangle(min(found.low, clip.xy / clip.w), max(found.high, clip.xy / clip.w));
        nearest = min(nearest, clip.w);
    }
    if (nearest < NEAR_PLANE)
        return covered;
    return rectangle(clamp(found.low, covered.low, covered.high),
                     clamp(found.high, covered.low, covered.high));
}

// Where a pixel's ray meets the card.
struct card_hit {
    bool inside;
    ivec2 texel;
    vec3 point;
    vec3 per_radius; // along the ray, for each radius toward the viewer
};

card_hit trace_impostor(impostor card, view_ray ray) {
    const float JUST_INSIDE = 0.999;
    vec3 along = ray.step;
    vec3 start = ray.start - card.centre;
    // From the ray's closest approach, where floats are small.
    start -= along * (dot(start, along) / dot(along, along));
    vec3 origin = card.to_card * start;
    vec3 direction = card.to_card * along;
    float t = -origin.z / direction.z;
    vec2 on_card = origin.xy + t * direction.xy;
    vec2 uv = clamp(on_card, -JUST_INSIDE, JUST_INSIDE) * 0.5 + 0.5;

    card_hit hit;
    hit.inside = dot(on_card, on_card) < 1.0;
    hit.texel = card.corner + ivec2(uv * float(IMPOSTOR_VIEW_SIDE));
    hit.point = card.centre + start + t * along;
    hit.per_radius = along / direction.z;
    return hit;
}

// The depth of an impostor at a pixel, or 0. Its shape texture is all zero where it is clear.
float impostor_depth(impostor card, gpu_atlas_place shape_texture, uint view, ivec2 pixel) {
    view_ray ray = draws_curved() ? camera_ray(pixel) : straight_ray(view, vec2(pixel) + 0.5);
    card_hit hit = trace_impostor(card, ray);
    if (!hit.inside)
        return 0.0;
    vec4 shape = atlas_texel(shape_texture, hit.texel);
    float radii = shape.a * 2.0 - (IS(VARIANT_SHADOW_PASS) ? SHADOW_CARD_NEARNESS : CARD_NEARNESS);
    vec4 clip = project(view, hit.point + hit.per_radius * radii);
    if (draws_curved())
        clip.zw = vec2(NEAR_PLANE, dot(clip.xyw, lens_ray(pixel)) / dot(ray.step, ray.step));
    return shape.rgb != vec3(0.0) && clip.z > 0.0 && clip.z <= clip.w ? clip.z / clip.w : 0.0;
}

#endif
