// The ground at a pixel: its chunk's tile, and finer detail from noise in three dimensions, which
// neither repeats visibly nor stretches on cliffs.
#include "vulkan/ground/terrain.glsl"

// Value noise from -1 to 1 in x, and its gradient. The lattice repeats every `period` cells.
vec4 detail_noise(vec3 p, uint period) {
    vec3 cell = floor(p), f = p - cell, w = f * f * (3.0 - 2.0 * f), slope = 6.0 * f * (1.0 - f);
    const uvec3 PRIMES = uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    uvec3 near = (uvec3(ivec3(cell)) % period) * PRIMES, far = (uvec3(ivec3(cell) + 1) % period) * PRIMES;
    uvec4 plane = uvec4(near.x, far.x, near.x, far.x) ^ uvec4(near.yy, far.yy), low = plane ^ near.z, high = plane ^ far.z;
    vec4 below = vec4(ivec4((low ^ low >> 15u) * 0x2c1b3c6du)) / 2147483648.0, above = vec4(ivec4((high ^ high >> 15u) * 0x2c1b3c6du)) / 2147483648.0;
    vec4 level = mix(below, above, w.z), rise = above - below;
    vec2 row = mix(level.xy, level.zw, w.y), rise_row = mix(rise.xy, rise.zw, w.y), across = level.zw - level.xy;
    return vec4(mix(row.x, row.y, w.x), slope * vec3(row.y - row.x, mix(across.x, across.y, w.x), mix(rise_row.x, rise_row.y, w.x)));
}

const mat3 DETAIL_TURN = mat3(DETAIL_TURN_ROWS);

// Four octaves, from a couple of pixels up; they slide along the ladder as the ground recedes.
void add_detail(inout surface s, vec3 p, vec2 kind, float footprint, float strength) {
    float rung = max(log2(footprint * 1.2 / DETAIL_FINEST) / log2(DETAIL_RATIO), 0.0), fade = fract(rung);
    float rock = kind.x, grass = kind.y, snow = smoothstep(0.45, 0.7, s.albedo.b), tone = 0.0, hue = 0.0;
    vec3 bump = vec3(0.0), turned = p * DETAIL_TURN;
    [[unroll]] for (uint above = 0u; above < 4u; above++) {
        uint k = uint(rung) + above;
        float weight = k >= DETAIL_OCTAVES ? 0.0 : above == 0u ? 1.0 - fade : above == 3u ? fade : 1.0;
        vec4 origin = frame.detail_origins[min(k, DETAIL_OCTAVES - 1u)], n = detail_noise(origin.xyz + turned * origin.w, DETAIL_PERIOD);
        // Rock breaks along creases; soil and grass are grainy close up, and smooth from afar.
        float small = smoothstep(2.0, 20.0, origin.w), large = smoothstep(0.6, 0.02, origin.w);
        n = mix(n, vec4(abs(n.x) * 1.8 - 0.6, n.yzw * clamp(n.x * 8.0, -1.0, 1.0) * 1.3), rock);
        weight *= 1.0 - 0.75 * large;
        tone += n.x * weight * mix(mix(0.1, 0.16 + small * 0.14, grass) + small * 0.12, 0.26, rock);
        hue += n.x * weight * ((k & 1u) != 0u ? 0.16 : -0.1) * grass;
        bump += n.yzw * weight * mix(0.035 + small * mix(0.13, 0.25, grass), 0.17, rock);
    }
    s.albedo *= exp2((tone + vec3(hue, 0.0, hue * 0.4)) * (1.5 - 1.4 * snow) * strength * (HAS(FEATURE_REGOLITH) ? 0.5 : 1.0));
    bump = DETAIL_TURN * bump * (1.0 - 0.6 * snow) * (HAS(FEATURE_REGOLITH) ? 0.35 : 1.0);
    s.normal = normalize(s.normal - bump + s.normal * dot(bump, s.normal));
}

// A user's texture over its mean. It is projected along each world axis, and two copies with
// shuffled offsets are blended by noise, so that no grid of repeats shows.
vec3 texture_grain(uint material, vec3 p, vec3 normal, float footprint) {
    gpu_ground_texture t = frame.ground_textures[material];
    vec3 q = t.origin.xyz + p * t.origin.w, facing = normal * normal, sum = vec3(0.0);
    facing = max(facing * facing / dot(facing, facing) - 0.06, 0.0);
    float lod = log2(footprint * t.origin.w * t.rectangle.z * frame.atlas_side);
    float shuffle = detail_noise(q * 0.5, GROUND_TEXTURE_PERIOD / 2u).x * 4.0, blend = smoothstep(0.35, 0.65, fract(shuffle));
    for (uint k = 0u; k < 6u; k++) {
        float weight = facing[k / 2u] * (k % 2u == 0u ? 1.0 - blend : blend);
        vec2 uv = (k < 2u ? q.yz : k < 4u ? q.xz : q.xy) + (floor(shuffle) + float(k % 2u)) * vec2(0.37, 0.59);
        if (weight > 0.0) sum += weight * linear_from_srgb(sample_atlas(t.rectangle, vec2(uv.x, -uv.y), lod).rgb);
    }
    return sum / (dot(facing, vec3(1.0)) * max(t.mean.rgb, 0.002));
}

// Returns the share of the ground that has no texture.
float add_textures(inout surface s, vec3 p, vec2 kind, float footprint) {
    float snow = smoothstep(0.3, 0.7, s.albedo.b) * saturate(1.0 - kind.x - kind.y), left = 1.0;
    vec4 shares = vec4(saturate(1.0 - kind.x - kind.y - snow), kind.y, kind.x, snow);
    vec3 grain = vec3(0.0);
    for (uint k = 0u; k < GROUND_MATERIALS; k++) {
        float share = min(left, shares[k] * frame.ground_textures[k].mean.w);
        if (share > 0.0) grain += share * texture_grain(k, p, s.normal, footprint);
        left -= share;
    }
    s.albedo *= grain + left;
    return left;
}

// `mark` is for the debugging views: the level, and the pixels to the nearest edge.
// It also corrects `depth` for the snapping of vertices, which matters where the ground is edge on.
surface ground_surface(uint id, vec3 ray, inout float depth, out vec2 mark) {
    gpu_chunk chunk = drawn_chunk(id / CHUNK_ID_STRIDE);
    mat3x4 corners = posed_triangle(id / CHUNK_ID_STRIDE, id % CHUNK_ID_STRIDE);
    vec4 a = corners[0], b = corners[1], c = corners[2];
    vec3 u1 = b.xyz - a.xyz, u2 = c.xyz - a.xyz, w = inside_triangle(weights_on(a.xyz, u1, u2, ray));
    depth = project(0u, a.xyz + u1 * w.y + u2 * w.z).w;
    vec3 p = ray * depth;
    float footprint = depth * frame.views[0].size.z;
    vec2 place = triangle_weights(id % CHUNK_ID_STRIDE) * w;

    ground_texel t = ground_texel(vec2(0.0), 0.0, vec3(0.0), vec2(0.0));
    uint level = byte_of(chunk.shape, 2u);
    add_tile(t, chunk.slot, byte_of(chunk.shape, 0u), level, place, chunk.anchor.w);
    if (chunk.anchor.w < 1.0) add_tile(t, chunk.parent_slot, byte_of(chunk.shape, 1u), level - 1u, weights_in_parent(chunk, place), 1.0 - chunk.anchor.w);

    mat3 axes = ground_axes(frame.face_tangents[byte_of(chunk.shape, 3u)].xyz, up_at(p));
    surface s;
    s.albedo = linear_from_srgb(t.colour);
    s.normal = normalize(axes * vec3(t.tilt, sqrt(max(1.0 - dot(t.tilt, t.tilt), 1e-6))));
    s.facet = id % CHUNK_ID_STRIDE < CHUNK_GRID_TRIANGLES ? normalize(cross(normalize(u1), normalize(u2))) : axes[2];
    s.emissive = vec3(0.0);
    s.roughness = HAS(FEATURE_REGOLITH) ? 1.0 : mix(0.97, 0.75, smoothstep(0.45, 0.7, s.albedo.b));
    s.metallic = s.translucency = 0.0;
    s.height = dot(w, vec3(a.w, b.w, c.w)) + t.lift;
    footprint *= inversesqrt(max(abs(dot(s.facet, normalize(ray))), 0.08));
    add_detail(s, p, t.kind, footprint, HAS(FEATURE_GROUND_TEXTURES) ? add_textures(s, p, t.kind, footprint) : 1.0);
    mark = HAS(FEATURE_SHOW) ? vec2(level, edge_pixels(a.xyz, b.xyz, c.xyz, w)) : vec2(0.0);
    return s;
}
