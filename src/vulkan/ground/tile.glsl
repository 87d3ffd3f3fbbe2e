// The texels that bake gives each chunk, eight bytes each.
//   x: the normal's two level components (11 bits each), the height above the mesh (9), a hole (1)
//   y: sRGB colour, then how rocky and how grassy it is (4 bits each)
layout(binding = BINDING_TILES) uniform usamplerBuffer tiles;
layout(binding = BINDING_TOPOLOGY) uniform usamplerBuffer topology;

const uint TEXEL_HOLE = 0x80000000u;

struct ground_texel {
    vec2 tilt;
    float lift;
    vec3 colour; // sRGB
    vec2 kind;   // rock, grass
};

uint grid_index(uint res, uvec2 ij) { return ij.x * (2u * res + 3u - ij.x) / 2u + ij.y; }

uint topology_word(uint index) { return texelFetch(topology, int(index)).x; }

uvec2 tile_texel(uint slot, uint res, uvec2 ij) { return texelFetch(tiles, int(slot * CHUNK_TILE_TEXELS + grid_index(res, ij))).xy; }

float lift_range(uint level) { return min(frame.body.z / float(CHUNK_RES << level), 4000.0); }

// Square roots give small values the finer steps.
vec3 squeeze(vec3 v) { return sign(v) * sqrt(min(abs(v), 1.0)); }

uvec2 pack_texel(ground_texel t, uint level, bool hole) {
    uvec3 q = uvec3(squeeze(vec3(t.tilt, t.lift / lift_range(level))) * vec3(1023.0, 1023.0, 255.0) + vec3(1023.5, 1023.5, 255.5));
    uvec2 kind = uvec2(t.kind * 15.0 + 0.5);
    return uvec2(q.x | q.y << 11u | q.z << 22u | (hole ? TEXEL_HOLE : 0u),
                 packUnorm4x8(vec4(t.colour, 0.0)) | kind.x << 24u | kind.y << 28u);
}

void add_texel(inout ground_texel sum, uvec2 packed, float lift_scale, float weight) {
    vec3 v = vec3(packed.x & 2047u, packed.x >> 11u & 2047u, packed.x >> 22u & 511u) / vec3(1023.0, 1023.0, 255.0) - 1.0;
    v *= abs(v) * weight;
    sum.tilt += v.xy;
    sum.lift += v.z * lift_scale;
    sum.colour += unpackUnorm4x8(packed.y).rgb * weight;
    sum.kind += vec2(packed.y >> 24u & 15u, packed.y >> 28u) * (weight / 15.0);
}

// The three lattice points around a place in a triangle of `res` steps, and their weights.
vec3 lattice_triangle(uint res, vec2 place, out uvec2 a, out uvec2 b, out uvec2 c) {
    place = max(place, 0.0);
    place *= float(res) * 0.99999 / max(1.0, place.x + place.y);
    uvec2 cell = uvec2(place);
    vec2 f = place - vec2(cell);
    bool upper = f.x + f.y > 1.0;
    a = cell + uvec2(upper);
    b = cell + uvec2(1u, 0u);
    c = cell + uvec2(0u, 1u);
    return vec3(abs(1.0 - f.x - f.y), upper ? 1.0 - f.yx : f);
}

void add_tile(inout ground_texel sum, uint slot, uint res, uint level, vec2 place, float share) {
    uvec2 a, b, c;
    vec3 weights = lattice_triangle(res, place, a, b, c) * share;
    add_texel(sum, tile_texel(slot, res, a), lift_range(level), weights.x);
    add_texel(sum, tile_texel(slot, res, b), lift_range(level), weights.y);
    add_texel(sum, tile_texel(slot, res, c), lift_range(level), weights.z);
}

// The level axes that tilts are measured along. They follow the face, so a parent's are the same.
mat3 ground_axes(vec3 face_tangent, vec3 up) {
    vec3 x = normalize(face_tangent - up * dot(face_tangent, up));
    return mat3(x, cross(up, x), up);
}
