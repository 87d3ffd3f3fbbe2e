// A chunk's tile: the texels that realize.comp bakes for it, on a triangular lattice. Each is two
// words, from their low bits:
//   the normal's two level components (11 bits each), the height above the mesh (9), a hole (1);
//   sRGB colour (8 bits each), how rocky and how grassy it is (3 bits each), and its cover (2).
#ifndef VULKAN_GROUND_TILE_GLSL
#define VULKAN_GROUND_TILE_GLSL

#include "vulkan/shot/common.glsl"

layout(binding = BINDING_TILES) uniform usamplerBuffer tiles;
layout(binding = BINDING_TOPOLOGY) uniform usamplerBuffer topology;
layout(binding = BINDING_TILE_HEIGHTS) uniform usamplerBuffer tile_heights;
BUFFER(tile_heights_list, gpu_tile_heights, 16, readonly);

const uint TILT_MASK = 2047u;
const uint LIFT_MASK = 511u;
const uint TILT_Y_SHIFT = 11u;
const uint LIFT_SHIFT = 22u;
const uint TEXEL_HOLE = 0x80000000u;
const vec3 ZERO_STEPS = vec3(1023.0, 1023.0, 255.0); // the stored values of no tilt and no lift
const uint SHARE_MASK = 7u;
const uint ROCK_SHIFT = 24u;
const uint GRASS_SHIFT = 27u;
const uint COVER_SHIFT = 30u;
const float MOST_LIFT = 4000.0; // metres

// Shares of the ground. The rest is soil or snow.
struct ground_kind {
    float rock, grass;
};

// Ground that is all of both is a plain colour, with no grain.
float plain_share(ground_kind kind) {
    const float ROUNDED_UP = 1.15;
    return HAS(FEATURE_LAND) ? saturate((kind.rock + kind.grass - ROUNDED_UP) / (2.0 - ROUNDED_UP))
                             : 0.0;
}

struct ground_texel {
    vec2 tilt;   // the normal, along the level axes
    float lift;  // metres from the mesh up to the true ground
    vec3 colour; // sRGB
    ground_kind kind;
    vec4 cover; // the shares of soil, grass, rock and snow, under any imagery. A texel keeps the
                // largest
};

// Of equal shares it takes the last, as surface/cover.c does.
uint largest_cover(vec4 shares) {
    float largest = max(max(shares.x, shares.y), max(shares.z, shares.w));
    return shares.w == largest ? 3u : shares.z == largest ? 2u : shares.y == largest ? 1u : 0u;
}

// The number of lattice point (i, j) in a triangle of `res` steps a side.
uint grid_index(uint res, uvec2 ij) {
    return ij.x * (2u * res + 3u - ij.x) / 2u + ij.y;
}

uint topology_word(uint index) {
    return texelFetch(topology, int(index)).x;
}

// A vertex of the mesh that all chunks share.
struct grid_vertex {
    uvec2 ij;
    uint skirt; // 0 on the grid itself, else its edge plus 1
};

grid_vertex grid_vertex_at(uint index) {
    uint record = topology_word(index);
    return grid_vertex(uvec2(byte_of(record, 0u), byte_of(record, 1u)), byte_of(record, 2u));
}

// Where a slot's vertex lies in the pool's image.
ivec2 pool_texel(uint slot, uint index) {
    uint texel = slot * CHUNK_VERTICES + index;
    return ivec2(texel % VERTEX_POOL_WIDTH, texel / VERTEX_POOL_WIDTH);
}

// The metres between the points of a lattice with `res` steps, on a chunk of that level.
float lattice_step(uint res, uint level) {
    return frame.ground.root_edge / float(res << level);
}

uvec2 tile_texel(uint slot, uint res, uvec2 ij) {
    return texelFetch(tiles, int(slot * CHUNK_TILE_TEXELS + grid_index(res, ij))).xy;
}

uint height_texel(uint first_texel, uint res, uvec2 ij) {
    return texelFetch(tile_heights, int(first_texel + grid_index(res, ij))).x;
}

// Child 3 is the one in the middle, which is turned over.
vec2 weights_in_parent(uint child, vec2 w) {
    return 0.5 * (child == 3u ? vec2(1.0 - w.y, w.x + w.y) : w + vec2(child == 1u, child == 2u));
}

float lift_range(uint level) {
    return min(lattice_step(CHUNK_RES, level), MOST_LIFT);
}

// Square roots give small values the finer steps.
vec3 squeeze(vec3 v) {
    return sign(v) * sqrt(min(abs(v), 1.0));
}

uvec2 pack_texel(ground_texel t, uint level, bool hole) {
    vec3 shape = squeeze(vec3(t.tilt, t.lift / lift_range(level)));
    uvec3 steps = uvec3(shape * ZERO_STEPS + (ZERO_STEPS + 0.5));
    uvec2 kind = uvec2(vec2(t.kind.rock, t.kind.grass) * float(SHARE_MASK) + 0.5);
    uint first = steps.x | steps.y << TILT_Y_SHIFT | steps.z << LIFT_SHIFT;
    uint second = packUnorm4x8(vec4(t.colour, 0.0)) | kind.x << ROCK_SHIFT | kind.y << GRASS_SHIFT;
    second |= largest_cover(t.cover) << COVER_SHIFT;
    return uvec2(first | (hole ? TEXEL_HOLE : 0u), second);
}

void add_texel(inout ground_texel sum, uvec2 packed, float lift_scale, float weight) {
    vec3 steps = vec3(packed.x & TILT_MASK, (packed.x >> TILT_Y_SHIFT) & TILT_MASK,
                      (packed.x >> LIFT_SHIFT) & LIFT_MASK);
    vec3 shape = steps / ZERO_STEPS - 1.0;
    shape *= abs(shape) * weight;
    sum.tilt += shape.xy;
    sum.lift += shape.z * lift_scale;
    sum.colour += unpackUnorm4x8(packed.y).rgb * weight;
    float per_step = weight / float(SHARE_MASK);
    sum.kind.rock += float((packed.y >> ROCK_SHIFT) & SHARE_MASK) * per_step;
    sum.kind.grass += float((packed.y >> GRASS_SHIFT) & SHARE_MASK) * per_step;
    sum.cover += vec4(equal(uvec4(packed.y >> COVER_SHIFT), uvec4(0u, 1u, 2u, 3u))) * weight;
}

// The three lattice points around a place in a triangle of `res` steps, and their weights.
vec3 lattice_triangle(uint res, vec2 place, out uvec2 a, out uvec2 b, out uvec2 c) {
    const float JUST_INSIDE = 0.99999;
    place = max(place, 0.0);
    place *= float(res) * JUST_INSIDE / max(1.0, place.x + place.y);
    uvec2 cell = uvec2(place);
    vec2 f = place - vec2(cell);
    bool upper_half = f.x + f.y > 1.0;
    a = cell + uvec2(upper_half);
    b = cell + uvec2(1u, 0u);
    c = cell + uvec2(0u, 1u);
    return vec3(abs(1.0 - f.x - f.y), upper_half ? 1.0 - f.yx : f);
}

// Adds `share` of a tile, filtered at `place`.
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

#endif
