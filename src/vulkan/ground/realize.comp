#version 460
// Turns one chunk descriptor into vertices and a tile. Heights are kept relative to the anchor, so
// differences between neighbouring samples are exact enough to give the normals.
#include "vulkan/shot/common.glsl"
#include "vulkan/ground/tile.glsl"
#include "vulkan/ground/relief.glsl"
#include "vulkan/ground/ground_colour.glsl"

layout(local_size_x_id = 2) in;
#define THREADS gl_WorkGroupSize.x
layout(binding = BINDING_VERTEX_POOL, rgba32f) uniform writeonly image2D vertex_pool;

struct trl_chunk_gpu {
    vec4 frame_a, frame_b, frame_c;
    vec2 bary0, bary1, bary2;
    uint slot, level, res;
    uint pad[3];
};

// The upload holds the descriptors, then the word at which each one's chunk_job starts.
BUFFER(descriptor_list, trl_chunk_gpu, 16, readonly);

shared float heights[CHUNK_MAX_SAMPLES];
shared uint traits[CHUNK_MAX_SAMPLES]; // moisture and crest, as halves

// Corner 0's normal, and the chunk's edges on its face. On a globe they are divided by corner 0's
// distance from the centre.
vec3 n0, edge_1, edge_2;
float radius;

void read_descriptor(trl_chunk_gpu chunk) {
    mat2x3 face = mat2x3(chunk.frame_b.xyz - chunk.frame_a.xyz, chunk.frame_c.xyz - chunk.frame_a.xyz);
    vec3 corner = chunk.frame_a.xyz + face * chunk.bary0;
    radius = chunk.frame_a.w;
    float scale = radius > 0.0 ? 1.0 / length(corner) : 1.0;
    n0 = radius > 0.0 ? corner * scale : normalize(cross(face[0], face[1]));
    edge_1 = face * (chunk.bary1 - chunk.bary0) * scale;
    edge_2 = face * (chunk.bary2 - chunk.bary0) * scale;
}

// The normal's change from corner 0, with nothing that cancels, and the offset between their sites.
vec3 site_offset(vec2 weights, out vec3 dn) {
    vec3 e = edge_1 * weights.x + edge_2 * weights.y;
    float q = 2.0 * dot(n0, e) + dot(e, e), s = sqrt(1.0 + q);
    dn = radius > 0.0 ? (e - n0 * (q / (1.0 + s))) / s : vec3(0.0);
    return radius > 0.0 ? radius * dn : e;
}

vec3 position_offset(vec2 weights, float anchor_height, float above) {
    vec3 dn, offset = site_offset(weights, dn);
    if (frame.body.y != 1.0) {
        vec3 d = vec3(1.0, 1.0, frame.body.y);
        float k2 = dot(n0, d * n0), q = (2.0 * dot(n0, d * dn) + dot(dn, d * dn)) / k2, s = sqrt(1.0 + q);
        offset = radius * d * (dn - n0 * (q / (1.0 + s))) / (sqrt(k2) * s);
    }
    return offset + (anchor_height + above) * dn + above * n0;
}

uvec2 grid_place(uint res, uint index) {
    float b = float(2u * res + 3u);
    uint i = uint((b - sqrt(b * b - 8.0 * float(index) - 2.0)) * 0.5);
    return uvec2(i, index - grid_index(res, uvec2(i, 0u)));
}

uint job_start;
chunk_job job;

uint sample_index(ivec2 ij) { return grid_index(job.samples + 3u, uvec2(ij + 1)); }
uint plane_word(uint plane, uint index) { return plane != 0u ? upload_word(job_start + plane + index) : 0u; }
float given_height(uint k) { return job.heights != 0u ? uintBitsToFloat(plane_word(job.heights, k)) : job.common_values.x; }

// With no relief there is nothing to add to the heights that were given.
float height_of(uint k) {
    if (HAS(FEATURE_RELIEF)) return heights[k];
    return given_height(k);
}
float height_at(ivec2 ij) { return height_of(sample_index(ij)); }

vec4 given_at(uint k) {
    vec4 given = vec4(given_height(k), job.common_values.yzw);
    if (job.weights != 0u)
        given.yzw = uintBitsToFloat(uvec3(plane_word(job.weights, 3u * k), plane_word(job.weights, 3u * k + 1u), plane_word(job.weights, 3u * k + 2u)));
    return given;
}

void take_samples(uint first, uint count) {
    relief_sample s[TOGETHER];
    vec4 given[TOGETHER];
    vec2 trait[TOGETHER];
    EACH_SAMPLE(n) {
        uint k = min(first + n, count - 1u);
        given[n] = given_at(k);
        trait[n] = vec2(PLAIN_MOISTURE, 0.0);
        s[n].weights = (vec2(grid_place(job.samples + 3u, k)) - 1.0) / float(job.samples);
        vec3 dn, offset = site_offset(s[n].weights, dn), up = n0 + dn;
        s[n].offset = offset;
        s[n].at = relief_place(up.x, up.y, up.z, job.site.x + offset.x, job.site.y + offset.y, 0.0, 100.0);
    }
    uint detail = job.land != 0u ? 0u : 1u, reliefs = job.detail != 0u ? 2u : 1u;
    if (detail < reliefs) do {
        EACH_SAMPLE(n) s[n].at.cutoff = detail != 0u ? given[n].w : 100.0;
        run_relief(job_start + (detail != 0u ? job.detail : job.land), detail * uint(RELIEF_MAX_OCTAVES), s);
        EACH_SAMPLE(n) {
            float share = detail != 0u ? given[n].z : given[n].y;
            given[n].x += share * s[n].state.height;
            trait[n] += share * vec2(s[n].state.moisture - (detail != 0u ? 0.0 : PLAIN_MOISTURE), s[n].state.crest);
        }
    } while (++detail < reliefs);
    EACH_SAMPLE(n) if (first + n < count) heights[first + n] = given[n].x, traits[first + n] = packHalf2x16(trait[n]);
}

void write_vertex(trl_chunk_gpu chunk, uint index) {
    uint record = topology_word(index);
    uvec2 ij = uvec2(byte_of(record, 0u), byte_of(record, 1u));
    float above = height_at(ivec2(ij * (job.samples / chunk.res)));
    // A skirt hangs one step down here, and is stretched to fit its neighbours when it is drawn.
    float drop = byte_of(record, 2u) != 0u ? frame.body.z / float(chunk.res << chunk.level) : 0.0;
    uint texel = chunk.slot * CHUNK_VERTICES + index;
    imageStore(vertex_pool, ivec2(texel % VERTEX_POOL_WIDTH, texel / VERTEX_POOL_WIDTH),
               vec4(position_offset(vec2(ij) / float(chunk.res), job.site.w, above - drop), above));
}

// The gradient that best fits the six neighbours, in the level axes.
vec2 gradient_at(ivec2 ij, vec2 weights, mat3 axes) {
    float along_1 = height_at(ij + ivec2(1, 0)) - height_at(ij - ivec2(1, 0));
    float along_2 = height_at(ij + ivec2(0, 1)) - height_at(ij - ivec2(0, 1));
    float across = height_at(ij + ivec2(-1, 1)) - height_at(ij + ivec2(1, -1));
    vec2 rise = vec2(2.0 * along_1 + along_2 - across, 2.0 * along_2 + along_1 + across) * (float(job.samples) / 6.0);
    float scale = radius > 0.0 ? radius / length(n0 + edge_1 * weights.x + edge_2 * weights.y) : 1.0;
    return rise * inverse(mat2((edge_1 * axes).xy * scale, (edge_2 * axes).xy * scale));
}

void bake_texel(trl_chunk_gpu chunk, uint index) {
    ivec2 ij = ivec2(grid_place(job.samples, index));
    uint k = sample_index(ij), marks = plane_word(job.marks, k);
    vec2 weights = vec2(ij) / float(job.samples), trait = vec2(PLAIN_MOISTURE, 0.0);
    if (HAS(FEATURE_RELIEF)) trait = unpackHalf2x16(traits[k]);
    vec3 dn, offset = site_offset(weights, dn);
    vec2 gradient = gradient_at(ij, weights, ground_axes(chunk.frame_b.xyz - chunk.frame_a.xyz, n0 + dn));

    ground_texel t;
    t.tilt = -gradient * inversesqrt(1.0 + dot(gradient, gradient));
    uvec2 a, b, c;
    vec3 mesh = lattice_triangle(chunk.res, weights, a, b, c);
    uint step_size = job.samples / chunk.res;
    t.lift = height_of(k) - dot(mesh, vec3(height_at(ivec2(a * step_size)), height_at(ivec2(b * step_size)), height_at(ivec2(c * step_size))));

    ground_facts facts = ground_facts(job.site.xyz + offset, n0 + dn, job.site.w + height_of(k), length(gradient), trait.x, trait.y,
                                      frame.body.z / float(job.samples << chunk.level), unpackUnorm4x8(plane_word(job.masks, k)), (marks & MARK_CLEARED) != 0u);
    vec3 colour = HAS(FEATURE_REGOLITH) ? regolith_colour(facts, t.kind) : climate_colour(facts, t.kind);
    vec4 image = unpackUnorm4x8(plane_word(job.colours, k));
    t.colour = mix(srgb_from_linear(colour), image.rgb, image.a);
    // Under imagery, the detail drawn close up follows the image's own green.
    t.kind = mix(t.kind, vec2(smoothstep(0.7, 1.0, facts.slope), saturate((image.g - max(image.r * 0.9, image.b)) * 25.0)), image.a);
    pairs_out(frame.tiles).at[chunk.slot * CHUNK_TILE_TEXELS + index] = pack_texel(t, chunk.level, (marks & MARK_HOLE) != 0u);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    trl_chunk_gpu chunk = descriptor_list(frame.realize_input).at[gl_WorkGroupID.x];
    read_descriptor(chunk);
    job_start = upload_word(24u * push.count + gl_WorkGroupID.x);
    uvec4 first = upload_quad(job_start + 8u), second = upload_quad(job_start + 12u);
    job = chunk_job(upload_vector(job_start), upload_vector(job_start + 4u), first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w);

    uint samples = (job.samples + 4u) * (job.samples + 5u) / 2u, texels = (job.samples + 1u) * (job.samples + 2u) / 2u, k = thread * TOGETHER;
    if (HAS(FEATURE_RELIEF)) {
        if (k < samples) do take_samples(k, samples);
        while ((k += THREADS * TOGETHER) < samples);
        barrier();
    }
    k = thread;
    if (k < CHUNK_VERTICES) do write_vertex(chunk, k);
    while ((k += THREADS) < CHUNK_VERTICES);
    k = thread;
    if (k < texels) do bake_texel(chunk, k);
    while ((k += THREADS) < texels);
}
