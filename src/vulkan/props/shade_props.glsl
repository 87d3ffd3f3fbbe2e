// A prop at a pixel, found again from its identity.
#include "vulkan/props/props.glsl"

uint cluster_of(uint id) {
    uint low = 0u;
    for (uint count = frame.cluster_count; count > 1u;) {
        uint step_size = count / 2u;
        if (CLUSTER(low + step_size).first_id <= id) low += step_size;
        count -= step_size;
    }
    return low;
}

// A texture's mipmap, from the uv steps to the next pixels, leaning to the sharper of the two.
vec4 sample_map(vec4 rect, vec2 uv, vec2 step_x, vec2 step_y) {
    float x = dot(step_x, step_x), y = dot(step_y, step_y), side = rect.z * frame.atlas_side;
    return sample_atlas(rect, uv, 0.5 * log2(max(max(min(x, y), max(x, y) / 8.0), 1e-20) * side * side));
}

// Normal maps need no tangents: the triangle's own uvs give them. Green is up in the image.
vec3 apply_normal_map(vec3 normal, vec3 mapped, vec3 u1, vec3 u2, mat3x2 uvs) {
    vec2 d1 = uvs[1] - uvs[0], d2 = uvs[2] - uvs[0];
    float turn = sign(d1.x * d2.y - d1.y * d2.x);
    vec3 right = (u1 * d2.y - u2 * d1.y) * turn, down = (u2 * d1.x - u1 * d2.x) * turn;
    right -= normal * dot(right, normal);
    if (dot(right, right) < 1e-30) return normal;
    right = normalize(right);
    vec3 up = cross(normal, right);
    return normalize(right * mapped.x + up * (dot(up, down) > 0.0 ? -mapped.y : mapped.y) + normal * max(mapped.z, 0.05));
}

// Normals go through the cofactors, and are turned back where the instance mirrors.
vec3 place_normal(instance i, vec3 normal) {
    mat3 a = i.axes / largest_scale(i);
    return normalize(mat3(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1])) * normal) * sign(determinant(a));
}

float mesh_surface(inout surface s, uint part, instance i, uint triangle, vec3 ray) {
    uvec3 v = mesh_corners(PART(part).first_index, triangle);
    mat3 positions, normals, colours;
    mat3x2 uvs;
    [[unroll]] for (int k = 0; k < 3; k++) {
        uvec4 first = quads(frame.vertices).at[2u * v[k]], second = quads(frame.vertices).at[2u * v[k] + 1u];
        positions[k] = uintBitsToFloat(first.xyz);
        colours[k] = linear_from_srgb(unpackUnorm4x8(first.w).rgb);
        uvs[k] = uintBitsToFloat(second.xy);
        normals[k] = vec3(unpackSnorm2x16(second.z), unpackSnorm2x16(second.w).x);
    }
    vec3 a = place(i, positions[0]), u1 = i.axes * (positions[1] - positions[0]), u2 = i.axes * (positions[2] - positions[0]);
    vec3 exact = weights_on(a, u1, u2, ray), w = inside_triangle(exact);
    vec2 uv = uvs * w;
    vec2 step_x = uvs * (weights_on(a, u1, u2, ray + frame.views[0].ray_x.xyz) - exact);
    vec2 step_y = uvs * (weights_on(a, u1, u2, ray + frame.views[0].ray_y.xyz) - exact);

    s.albedo = linear_from_srgb(sample_map(PART(part).albedo, uv, step_x, step_y).rgb) * (colours * w) * PART(part).tint.rgb;
    s.facet = place_normal(i, cross(normalize(positions[1] - positions[0]), normalize(positions[2] - positions[0])) + 1e-12);
    s.normal = place_normal(i, normals * w + 1e-12);
    if (loaded(PART(part).normal_map).z > 0.0) {
        vec3 mapped = sample_map(PART(part).normal_map, uv, step_x, step_y).xyz * 2.0 - 1.0;
        s.normal = apply_normal_map(s.normal, vec3(mapped.xy * loaded(PART(part).finish).z, mapped.z), u1, u2, uvs);
    }
    if (loaded(PART(part).surface_map).z > 0.0) {
        vec4 mapped = sample_map(PART(part).surface_map, uv, step_x, step_y);
        s.roughness *= mapped.g, s.metallic *= mapped.b;
    }
    if (dot(s.facet, ray) > 0.0) {
        s.facet = -s.facet;
        if ((PART(part).flags & PART_KEEP_NORMALS) == 0u) s.normal = -s.normal;
    }
    if (s.translucency > 0.0 && dot(s.facet, frame.sun.xyz) < 0.0) s.facet = -s.facet;
    return HAS(FEATURE_SHOW) ? edge_pixels(a, a + u1, a + u2, w) : 0.0;
}

void impostor_surface(inout surface s, uint part, instance i, vec2 pixel) {
    ivec2 texel;
    vec3 on_card, per_radius;
    trace_impostor(load_impostor(part, i, 0u), 0u, pixel, texel, on_card, per_radius);
    // The colour's alpha tells the finish of the part that the texel shows.
    vec4 colour = impostor_texel(PART(part).impostor_colour, texel);
    uint shown = part + uint(colour.a * 255.0 + 0.5);
    s.albedo = linear_from_srgb(colour.rgb);
    s.normal = place_normal(i, impostor_texel(PART(part).impostor_shape, texel).xyz * 2.0 - 1.0);
    s.facet = frame.sun.xyz;
    s.emissive = PART(shown).emissive.rgb;
    s.roughness = loaded(PART(shown).finish).x, s.metallic = loaded(PART(shown).surface_map).z > 0.0 ? 0.0 : loaded(PART(shown).finish).y, s.translucency = loaded(PART(shown).finish).w;
}

surface prop_surface(uint id, vec2 pixel, vec3 ray, out uvec3 ids, out vec2 mark) {
    uint number = cluster_of(id);
    gpu_cluster cluster = CLUSTER(number);
    uint index = (id - cluster.first_id) / cluster.stride, triangle = id - cluster.first_id - index * cluster.stride + cluster.first_triangle;
    uint part = cluster.part, carry, low = uaddCarry(cluster.id_low, words(cluster.instances).at[12u * cluster.count + index], carry);
    ids = uvec3(16u + cluster.layer, low, cluster.id_high + carry);
    instance i = load_instance(number, index);
    surface s;
    s.emissive = PART(part).emissive.rgb;
    s.roughness = loaded(PART(part).finish).x, s.metallic = loaded(PART(part).finish).y, s.translucency = loaded(PART(part).finish).w;
    mark = vec2(0.0, 9.0);
    if (triangle >= PART(part).lod_starts[PART(part).lod_count]) impostor_surface(s, part, i, pixel);
    else mark.y = mesh_surface(s, part, i, triangle, ray);
    while (HAS(FEATURE_SHOW) && triangle >= PART(part).lod_starts[uint(mark.x) + 1u]) mark.x += 1.0;
    // No two plants are quite the same green.
    uint own = (low ^ low >> 15u) * 0x2c1b3c6du;
    if (s.translucency > 0.0) s.albedo *= exp2((float(own >> 24u) / 255.0 - 0.5) * vec3(0.6) + (float(own >> 16u & 255u) / 255.0 - 0.5) * vec3(0.45, 0.1, -0.1));
    return s;
}
