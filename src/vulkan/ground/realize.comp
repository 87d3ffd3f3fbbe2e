#version 460
// One workgroup turns one chunk descriptor into vertices and a tile. Heights are kept relative to
// the anchor, so differences between neighbouring samples are exact enough to give the normals.
#include "vulkan/shot/common.glsl"

#include "vulkan/ground/ground_colour.glsl"
#include "vulkan/ground/relief.glsl"
#include "vulkan/ground/tile.glsl"
#include "vulkan/ground/tints.glsl"

layout(local_size_x_id = CONSTANT_TUNING_0) in;
#define THREADS gl_WorkGroupSize.x
layout(binding = BINDING_VERTEX_POOL, rgba32f) uniform writeonly image2D vertex_pool;
PUSH_CONSTANTS(realize_push);

// As in chunk.h. frame_a.w is the sphere's radius, and 0 on flat ground.
struct trl_chunk_gpu {
    vec4 frame_a, frame_b, frame_c;
    vec2 bary0, bary1, bary2;
    uint slot, level, res;
    uint _pad[3];
};

// The input holds the descriptors, then the word at which each one's chunk_job starts.
BUFFER(descriptor_list, trl_chunk_gpu, 16, readonly);

const float NO_CUTOFF = 100.0; // log2 of metres
// Under imagery, the detail drawn close up is rock on these slopes, and grass where the image is
// green.
const vec2 IMAGE_ROCK_SLOPES = vec2(0.7, 1.0);
const float IMAGE_RED_SHARE = 0.9;
const float IMAGE_GREEN_GAIN = 25.0;
const float IMAGE_PATCH_GAIN = 0.3; // in sRGB

shared float heights[CHUNK_MAX_SAMPLES];
shared uint traits[CHUNK_MAX_SAMPLES]; // moisture and crest, as halves

// ---- Places on the chunk ----

// Corner 0's normal, and the chunk's edges on its face. On a globe they are divided by corner 0's
// distance from the centre.
vec3 n0, edge_1, edge_2;
float radius;

void read_descriptor(trl_chunk_gpu chunk) {
    mat2x3 face =
        mat2x3(chunk.frame_b.xyz - chunk.frame_a.xyz, chunk.frame_c.xyz - chunk.frame_a.xyz);
    vec3 corner = chunk.frame_a.xyz + face * chunk.bary0;
    radius = chunk.frame_a.w;
    float scale = radius > 0.0 ? 1.0 / length(corner) : 1.0;
    n0 = radius > 0.0 ? corner * scale : normalize(cross(face[0], face[1]));
    edge_1 = face * (chunk.bary1 - chunk.bary0) * scale;
    edge_2 = face * (chunk.bary2 - chunk.bary0) * scale;
}

// The offset of a site from corner 0's, and the normal's change `dn`, with nothing that cancels.
vec3 site_offset(vec2 weights, out vec3 dn) {
    vec3 e = edge_1 * weights.x + edge_2 * weights.y;
    float q = 2.0 * dot(n0, e) + dot(e, e); // the squared length of n0 + e, less 1
    float s = sqrt(1.0 + q);
    dn = radius > 0.0 ? (e - n0 * (q / (1.0 + s))) / s : vec3(0.0);
    return radius > 0.0 ? radius * dn : e;
}

// The same offset on an ellipsoid.
vec3 ellipsoid_offset(vec3 dn) {
    vec3 d = vec3(1.0, 1.0, frame.shot.squash);
    float k2 = dot(n0, d * n0);
    float q = (2.0 * dot(n0, d * dn) + dot(dn, d * dn)) / k2;
    float s = sqrt(1.0 + q);
    return radius * d * (dn - n0 * (q / (1.0 + s))) / (sqrt(k2) * s);
}

// From the anchor to a point that is `above` the anchor's height.
vec3 position_offset(vec2 weights, float anchor_height, float above) {
    vec3 dn;
    vec3 offset = site_offset(weights, dn);
    if (frame.shot.squash != 1.0)
        offset = ellipsoid_offset(dn);
    return offset + (anchor_height + above) * dn + above * n0;
}

// The inverse of grid_index.
uvec2 grid_place(uint res, uint index) {
    float b = float(2u * res + 3u);
    uint i = uint((b - sqrt(b * b - 8.0 * float(index) - 2.0)) * 0.5);
    return uvec2(i, index - grid_index(res, uvec2(i, 0u)));
}

uint grid_points(uint res) {
    return (res + 1u) * (res + 2u) / 2u;
}

// ---- The chunk's job ----

uint job_start; // its word in the input
chunk_job job;

// What the CPU gives for a sample; chunk_job.h says how it is used.
struct given_sample {
    float height;
    float land_share, detail_share;
    float cutoff;
};

vec3 corner_site;
float anchor_height;
given_sample everywhere; // where the job has no plane
float sea_datum;
vec2 tint_heights;

void read_job() {
    job_start = input_word(DESCRIPTOR_WORDS * push.chunk_count + gl_WorkGroupID.x);
    vec4 site = input_vector(job_start);
    vec4 values = input_vector(job_start + 4u);
    uvec4 first = input_quad(job_start + 8u);
    uvec4 second = input_quad(job_start + 12u);
    uvec4 third = input_quad(job_start + 16u);
    job = chunk_job(site, values, first.x, first.y, first.z, first.w, second.x, second.y, second.z,
                    second.w, third.x, third.y, third.z, third.w);
    corner_site = site.xyz;
    anchor_height = site.w;
    sea_datum = frame.shot.sea_datum;
    tint_heights = frame.ground.tint_heights;
    everywhere = given_sample(values.x, values.y, values.z, values.w);
}

// Samples have one more ring than the tile, for the normals.
uint sample_res() {
    return job.samples + 3u;
}

uint sample_index(ivec2 ij) {
    return grid_index(sample_res(), uvec2(ij + 1));
}

uint plane_word(uint plane, uint index) {
    return plane != 0u ? input_word(job_start + plane + index) : 0u;
}

float plane_float(uint plane, uint index) {
    return uintBitsToFloat(plane_word(plane, index));
}

float given_height(uint k) {
    return job.heights != 0u ? plane_float(job.heights, k) : everywhere.height;
}

given_sample given_at(uint k) {
    given_sample given = everywhere;
    given.height = given_height(k);
    if (job.weights != 0u) {
        given.land_share = plane_float(job.weights, 3u * k);
        given.detail_share = plane_float(job.weights, 3u * k + 1u);
        given.cutoff = plane_float(job.weights, 3u * k + 2u);
    }
    return given;
}

// ---- Sampling the relief ----

// What generator 2's programs put out.
vec3 layered_ground; // by OUTPUT_*
ruled_cover ruled;

void take_output(layer_step s, float value) {
    if (s.seed < OUTPUT_MATERIAL)
        layered_ground[s.seed] = value;
    else
        add_ruled(ruled, s, value);
}

#include "vulkan/ground/layers.glsl"

// Fills `heights` and `traits`. sampling_lanes.h does the same on the CPU.
void take_sample(uint k) {
    given_sample given = given_at(k);
    float moisture = PLAIN_MOISTURE;
    float crest = 0.0;
    relief_sample s;
    s.weights = (vec2(grid_place(sample_res(), k)) - 1.0) / float(job.samples);
    vec3 dn;
    s.offset = site_offset(s.weights, dn);
    vec3 up = n0 + dn;
    vec2 site = corner_site.xy + s.offset.xy;
    s.at = relief_place(up.x, up.y, up.z, site.x, site.y, 0.0, NO_CUTOFF);

    // Relief 0 is the land and relief 1 the detail. A loop keeps one copy of the code for both.
    uint end = job.detail != 0u ? 2u : 1u;
    for (uint relief = job.land != 0u ? 0u : 1u; relief < end; relief++) {
        bool is_detail = relief != 0u;
        s.at.cutoff = is_detail ? given.cutoff : NO_CUTOFF;
        uint own = job_start + (is_detail ? job.detail : job.land);
        vec3 added;
        if (HAS(FEATURE_LAYERS)) {
            run_layers(own,
                       layer_sample(job_start, k, s.weights, s.offset, up, s.at.cutoff, vec4(0.0)));
            added = layered_ground;
        } else {
            run_relief(own, relief * uint(RELIEF_MAX_OCTAVES), s);
            added = vec3(s.state.height, s.state.moisture - (is_detail ? 0.0 : PLAIN_MOISTURE),
                         s.state.crest);
        }
        float share = is_detail ? given.detail_share : given.land_share;
        given.height += share * added.x;
        moisture += share * added.y;
        crest += share * added.z;
    }
    heights[k] = given.height;
    traits[k] = packHalf2x16(vec2(moisture, crest));
}

// Otherwise there is nothing to add to the heights that were given.
#define RUNS_RELIEF (HAS(FEATURE_RELIEF) && !IS(VARIANT_SAMPLED))

// Above the anchor.
float sample_height(uint k) {
    if (RUNS_RELIEF)
        return heights[k];
    return given_height(k);
}

vec2 sample_traits(uint k) {
    if (RUNS_RELIEF)
        return unpackHalf2x16(traits[k]);
    if (HAS(FEATURE_RELIEF))
        return unpackSnorm2x16(plane_word(job.weights, k)) * TRAIT_RANGE;
    return vec2(PLAIN_MOISTURE, 0.0);
}

float lattice_height(ivec2 ij) {
    return sample_height(sample_index(ij));
}

// ---- Vertices and texels ----

float vertex_height(trl_chunk_gpu chunk, uvec2 ij) {
    return lattice_height(ivec2(ij * (job.samples / chunk.res)));
}

void write_vertex(trl_chunk_gpu chunk, uint index) {
    grid_vertex vertex = grid_vertex_at(index);
    float above = vertex_height(chunk, vertex.ij);
    // A skirt hangs one step down here, and is stretched to fit its neighbours when it is drawn.
    float drop = vertex.skirt != 0u ? lattice_step(chunk.res, chunk.level) : 0.0;
    vec3 offset = position_offset(vec2(vertex.ij) / float(chunk.res), anchor_height, above - drop);
    imageStore(vertex_pool, pool_texel(chunk.slot, index), vec4(offset, above));
}

// The gradient that best fits the six neighbours, in the level axes.
vec2 gradient_at(ivec2 ij, vec2 weights, mat3 axes) {
    float along_1 = lattice_height(ij + ivec2(1, 0)) - lattice_height(ij - ivec2(1, 0));
    float along_2 = lattice_height(ij + ivec2(0, 1)) - lattice_height(ij - ivec2(0, 1));
    float across = lattice_height(ij + ivec2(-1, 1)) - lattice_height(ij + ivec2(1, -1));
    vec2 rise = vec2(2.0 * along_1 + along_2 - across, 2.0 * along_2 + along_1 + across);
    rise *= float(job.samples) / 6.0;
    float scale =
        radius > 0.0 ? radius / length(n0 + edge_1 * weights.x + edge_2 * weights.y) : 1.0;
    return rise * inverse(mat2((edge_1 * axes).xy * scale, (edge_2 * axes).xy * scale));
}

float mesh_height(trl_chunk_gpu chunk, vec2 weights) {
    uvec2 a, b, c;
    vec3 shares = lattice_triangle(chunk.res, weights, a, b, c);
    return dot(shares,
               vec3(vertex_height(chunk, a), vertex_height(chunk, b), vertex_height(chunk, c)));
}

// The image's alpha is how much of the ground it covers.
void drape_imagery(inout ground_texel t, vec4 image, ground_facts facts) {
    float rock = ramp(IMAGE_ROCK_SLOPES, facts.slope);
    float grass = saturate((image.g - max(image.r * IMAGE_RED_SHARE, image.b)) * IMAGE_GREEN_GAIN);
    if (HAS(FEATURE_LAND))
        grass *= 1.0 - rock;
    // Where relief is added to measured ground, the image's cells break up into patches too.
    if (HAS(FEATURE_LAND) && HAS(FEATURE_RELIEF) && image.a > 0.0)
        image.rgb *= exp2(patchiness(facts, 2u) * IMAGE_PATCH_GAIN);
    t.colour = mix(t.colour, image.rgb, image.a);
    t.kind.rock = mix(t.kind.rock, rock, image.a);
    t.kind.grass = mix(t.kind.grass, grass, image.a);
}

// ---- Paint ----

uvec2 given_paint(uint pair) {
    return uvec2(plane_word(job.paint, 2u * pair), plane_word(job.paint, 2u * pair + 1u));
}

bool has_paint_texels() {
    return given_paint(0u).x != 0u;
}

void copy_paint(uint slot) {
    uint count = PAINT_HEADER + (has_paint_texels() ? grid_points(job.samples) : 0u);
    for (uint k = gl_LocalInvocationIndex; k < count; k += THREADS)
        pairs_out(frame.ground.paint).at[PAINTS + slot * PAINT_TEXELS + k] = given_paint(k);
}

float sea_level_at(uint texel, vec2 weights) {
    if (!HAS(FEATURE_PAINT))
        return sea_datum;
    if (has_paint_texels() && (given_paint(PAINT_HEADER + texel).y & PAINT_DRY) != 0u)
        return -FAR_AWAY;
    vec3 geoid = uintBitsToFloat(uvec3(given_paint(2u).y, given_paint(3u)));
    return sea_datum + geoid.x + dot(geoid.yz - geoid.x, weights);
}

// ---- The tile ----

// Sets `ruled`.
void run_rules(uint k, vec2 weights, vec3 offset, ground_facts facts) {
    ruled = NOT_RULED;
    if (!HAS(FEATURE_LAYERS) || job.rules == 0u)
        return;
    uint rules = job_start + job.rules;
    if (RUNS_RELIEF) {
        float slope = degrees(atan(facts.slope * slope_gain(facts.texel)));
        run_layers(rules, layer_sample(job_start, k, weights, offset, facts.up, given_at(k).cutoff,
                                       vec4(facts.height, slope, facts.moisture, facts.crest)));
        return;
    }
    uint count = input_word(rules);
    for (uint n = 0u; n < count; n++) {
        job_step j = job_step_at(rules + LAYER_JOB_WORDS + JOB_STEP_WORDS * n);
        add_ruled(ruled, j.step, float(byte_of(plane_word(j.cell.x, k / 4u), k % 4u)) / 255.0);
    }
}

void bake_texel(trl_chunk_gpu chunk, uint index) {
    ivec2 ij = ivec2(grid_place(job.samples, index));
    uint k = sample_index(ij);
    uint marks = plane_word(job.marks, k);
    vec2 weights = vec2(ij) / float(job.samples);
    vec2 moisture_and_crest = sample_traits(k);
    vec3 dn;
    vec3 offset = site_offset(weights, dn);
    mat3 axes = ground_axes(chunk.frame_b.xyz - chunk.frame_a.xyz, n0 + dn);
    vec2 gradient = gradient_at(ij, weights, axes);

    ground_facts facts;
    facts.site = corner_site + offset;
    facts.up = n0 + dn;
    facts.height = anchor_height + sample_height(k);
    facts.slope = length(gradient);
    facts.moisture = moisture_and_crest.x;
    facts.crest = moisture_and_crest.y;
    facts.texel = lattice_step(job.samples, chunk.level);
    facts.masks = unpackUnorm4x8(plane_word(job.masks, k));
    facts.cleared = (marks & MARK_CLEARED) != 0u;
    facts.above_sea = facts.height - sea_level_at(index, weights);
    facts.land = HAS(FEATURE_LAND) ? plane_word(job.cover, k) : 0u;

    run_rules(k, weights, offset, facts);

    ground_texel t;
    t.tilt = -gradient * inversesqrt(1.0 + dot(gradient, gradient));
    t.lift = sample_height(k) - mesh_height(chunk, weights);
    vec3 colour = HAS(FEATURE_REGOLITH) ? regolith_colour(facts, ruled, t.kind, t.cover)
                                        : climate_colour(facts, ruled, t.kind, t.cover);
    t.colour = srgb_from_linear(colour);
    if (HAS(FEATURE_LAND))
        add_tints(t, facts, tint_heights);
    drape_imagery(t, unpackUnorm4x8(plane_word(job.colours, k)), facts);
    uvec2 packed = pack_texel(t, chunk.level, (marks & MARK_HOLE) != 0u);
    pairs_out(frame.ground.tiles).at[chunk.slot * CHUNK_TILE_TEXELS + index] = packed;
    if (HAS(FEATURE_RULED_TEXTURES))
        words_out(frame.ground.materials).at[chunk.slot * CHUNK_TILE_TEXELS + index] =
            is_land_known(facts) ? 0u : pack_textured(ruled);
}

bool is_hole(ivec2 ij) {
    return (plane_word(job.marks, sample_index(ij)) & MARK_HOLE) != 0u;
}

#include "vulkan/ground/bake_heights.glsl"

void main() {
    uint thread = gl_LocalInvocationIndex;
    trl_chunk_gpu chunk = descriptor_list(frame.ground.realize_input).at[gl_WorkGroupID.x];
    read_descriptor(chunk);
    read_job();
    read_colours();

    if (RUNS_RELIEF) {
        for (uint k = thread; k < grid_points(sample_res()); k += THREADS)
            take_sample(k);
        barrier();
    }

    uint vertex = thread;
    if (vertex < CHUNK_VERTICES) {
        do {
            write_vertex(chunk, vertex);
            vertex += THREADS;
        } while (vertex < CHUNK_VERTICES);
    }

    uint texels = grid_points(job.samples);
    uint texel = thread;
    if (texel < texels) {
        do {
            bake_texel(chunk, texel);
            texel += THREADS;
        } while (texel < texels);
    }

    if (HAS(FEATURE_TILE_HEIGHTS))
        bake_heights(chunk.slot);
    if (HAS(FEATURE_PAINT))
        copy_paint(chunk.slot);
    for (uint k = thread; HAS(FEATURE_RIVERS) && k < SHORE_WORDS; k += THREADS)
        words_out(frame.ground.shores).at[chunk.slot * SHORE_WORDS + k] = plane_word(job.shores, k);
}
