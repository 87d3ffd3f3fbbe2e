// Instances, their vertices and textures, and impostors.
layout(binding = BINDING_ATLAS) uniform sampler2DArray atlas;

#define CLUSTER(index) cluster_list(frame.clusters).at[index]
#define PART(index) part_list(frame.parts).at[index]

// From the model's space to the eye's.
struct instance {
    mat3 axes;
    vec3 foot;
};

instance load_instance(uint cluster, uint index) {
    vectors rows = vectors(CLUSTER(cluster).instances);
    vec4 x = rows.at[3u * index], y = rows.at[3u * index + 1u], z = rows.at[3u * index + 2u];
    return instance(transpose(mat3(x.xyz, y.xyz, z.xyz)), vec3(x.w, y.w, z.w) + CLUSTER(cluster).origin.xyz);
}

vec3 place(instance i, vec3 p) {
    precise vec3 placed = i.axes * p + i.foot;
    return placed;
}

float largest_scale(instance i) {
    return sqrt(max(dot(i.axes[0], i.axes[0]), max(dot(i.axes[1], i.axes[1]), dot(i.axes[2], i.axes[2]))));
}

uint triangle_id(uint cluster, uint index, uint triangle) {
    return CLUSTER(cluster).first_id + index * CLUSTER(cluster).stride + triangle - CLUSTER(cluster).first_triangle;
}

uvec3 mesh_corners(uint first_index, uint triangle) {
    words indices = words(frame.indices);
    uint at = first_index + 3u * triangle;
    return uvec3(indices.at[at], indices.at[at + 1u], indices.at[at + 2u]);
}

// A trl_vertex is two quads: position and colour, then uv and normal.
vec3 mesh_position(uint vertex) { return vectors(frame.vertices).at[2u * vertex].xyz; }
vec2 mesh_uv(uint vertex) { return vectors(frame.vertices).at[2u * vertex + 1u].xy; }

// Textures share the atlas's pages, so each repeats by hand and keeps clear of its neighbours.
struct atlas_view {
    vec3 corner;
    float lod, margin, steps, step_size;
};

atlas_view view_atlas(vec4 rect, float lod) {
    float side = rect.z * frame.atlas_side;
    lod = clamp(lod, 0.0, log2(side) - 1.0);
    return atlas_view(rect.xyw, lod, 0.5 * exp2(ceil(lod)) / side, side * 64.0, 1.0 / (frame.atlas_side * 64.0));
}

vec4 sample_view(atlas_view v, vec2 uv) {
    // Rounded so that the sum is exact, and the result the same wherever the texture lies.
    uv = round(clamp(fract(uv), v.margin, 1.0 - v.margin) * v.steps);
    return textureLod(atlas, vec3(v.corner.xy + uv * v.step_size, v.corner.z), v.lod);
}

vec4 sample_atlas(vec4 rect, vec2 uv, float lod) { return sample_view(view_atlas(rect, lod), uv); }

// One mipmap for the whole instance, so that both rasterisers cut the same texels.
float cutout_lod(uint part, instance i, uint view) {
    float scale = largest_scale(i);
    float range = HAS(FEATURE_SHADOW_PASS) ? 1.0 : length(place(i, PART(part).sphere.xyz)) - loaded(PART(part).sphere).w * scale;
    return log2(max(loaded(PART(part).box_centre).w / scale * range * frame.views[view].size.z, 1e-3)) - 0.5;
}

float cutout_threshold(uint part) { return loaded(PART(part).emissive).w / loaded(PART(part).tint).a; }

// An instance's nearest baked view, as a card through the centre of its sphere.
struct impostor {
    mat3 to_card; // from the eye's axes to right, down and toward the viewer, in radii
    vec3 centre;
    ivec2 corner; // of the view, within the impostor's textures
};

impostor load_impostor(uint part, instance i, uint view) {
    vec4 sphere = PART(part).sphere;
    vec3 centre = place(i, sphere.xyz);
    mat3 to_model = inverse(i.axes);
    vec3 from = to_model * (HAS(FEATURE_SHADOW_PASS) ? frame.sun.xyz : -centre);
    from /= abs(from.x) + abs(from.y) + abs(from.z);
    vec2 side = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(from.xy, vec2(0.0)));
    vec2 map = from.z >= 0.0 ? from.xy : (1.0 - abs(from.yx)) * side;
    vec2 cell = min(floor((map * 0.5 + 0.5) * float(IMPOSTOR_VIEWS)), float(IMPOSTOR_VIEWS - 1u));
    map = (cell + 0.5) * (2.0 / float(IMPOSTOR_VIEWS)) - 1.0;
    float z = 1.0 - abs(map.x) - abs(map.y);
    from = normalize(vec3(z >= 0.0 ? map : (1.0 - abs(map.yx)) * sign(map), z));
    vec3 right = normalize(vec3(-from.y, from.x, 0.0));
    return impostor(transpose(mat3(right, cross(right, from), from)) * to_model / sphere.w, centre, ivec2(cell) * int(IMPOSTOR_VIEW_SIDE));
}

vec4 impostor_texel(vec4 rect, ivec2 texel) {
    return texelFetch(atlas, ivec3(ivec2(rect.xy * frame.atlas_side + 0.5) + texel, int(rect.w)), 0);
}

// The pixels that an impostor may cover: left, top, right, bottom.
vec4 impostor_rectangle(uint part, instance i, uint view) {
    vec4 centre = project(view, place(i, PART(part).sphere.xyz));
    mat3 axes = i.axes * (loaded(PART(part).sphere).w * IMPOSTOR_MARGIN);
    vec2 pixel = centre.xy / centre.w;
    vec3 w = frame.views[view].w.xyz;
    float nearest = max(centre.w - length(w * axes), NEAR_PLANE);
    vec2 reach = vec2(length((frame.views[view].x.xyz - pixel.x * w) * axes), length((frame.views[view].y.xyz - pixel.y * w) * axes)) / nearest;
    return clamp(vec4(pixel - reach, pixel + reach), vec4(0.0), frame.views[view].size.xyxy);
}

// Finds the texel under a pixel, and how far along the pixel's ray it is. False if there is none.
bool trace_impostor(impostor card, uint view, vec2 pixel, out ivec2 texel, out vec3 on_card, out vec3 per_radius) {
    vec3 ray = pixel_ray(view, pixel), along = HAS(FEATURE_SHADOW_PASS) ? -frame.sun.xyz : ray;
    vec3 start = HAS(FEATURE_SHADOW_PASS) ? ray - card.centre : -card.centre;
    // From the ray's closest approach, where floats are small.
    start -= along * (dot(start, along) / dot(along, along));
    vec3 origin = card.to_card * start, direction = card.to_card * along;
    float t = -origin.z / direction.z;
    vec2 hit = origin.xy + t * direction.xy;
    texel = card.corner + ivec2((clamp(hit, -0.999, 0.999) * 0.5 + 0.5) * float(IMPOSTOR_VIEW_SIDE));
    on_card = card.centre + start + t * along;
    per_radius = along / direction.z;
    return dot(hit, hit) < 1.0;
}

// The depth of an impostor at a pixel, or 0. Its shape texture is all zero where it is clear.
float impostor_depth(impostor card, vec4 shape_rect, uint view, vec2 pixel) {
    ivec2 texel;
    vec3 on_card, per_radius;
    if (!trace_impostor(card, view, pixel, texel, on_card, per_radius)) return 0.0;
    vec4 shape = impostor_texel(shape_rect, texel);
    // A shadow's view is not the camera's, so its caster is set back to keep it off the lit side.
    vec4 clip = project(view, on_card + per_radius * (shape.a * 2.0 - (HAS(FEATURE_SHADOW_PASS) ? 1.2 : 1.0)));
    return shape.rgb != vec3(0.0) && clip.z > 0.0 && clip.z <= clip.w ? clip.z / clip.w : 0.0;
}
