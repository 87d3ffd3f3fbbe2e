// The ground at a pixel: its chunk's tile, the user's textures, and finer detail from noise.
#ifndef VULKAN_GROUND_SHADE_GROUND_GLSL
#define VULKAN_GROUND_SHADE_GROUND_GLSL

#include "vulkan/ground/detail_noise.glsl"
#include "vulkan/ground/ground_textures.glsl"
#include "vulkan/ground/shade_paint.glsl"
#include "vulkan/ground/shade_rivers.glsl"
#include "vulkan/ground/terrain.glsl"
#include "vulkan/shot/spheres.glsl"
#include "vulkan/shot/surface.glsl"

// A tile does not say where snow is, but nothing else has so blue an albedo.
const vec2 SNOW_BLUES = vec2(0.45, 0.7);

// ---- Detail from noise. The gains were chosen by eye. ----

const uint OCTAVES_AT_ONCE = 4u;
const float FINEST_CELL_PIXELS = 1.2;
const vec2 SMALL_CELLS = vec2(2.0, 20.0); // cells a metre
const vec2 LARGE_CELLS = vec2(0.6, 0.02);
const float LARGE_CELL_FADE = 0.75;

const float CREASE_GAIN = 1.8;
const float CREASE_MEAN = 0.6;
const float CREASE_SHARPNESS = 8.0;
const float CREASE_SLOPE = 1.3;

// In stops. Small cells add their own.
const float SOIL_TONE = 0.1;
const float GRASS_TONE = 0.16;
const float SMALL_GRASS_TONE = 0.14;
const float SMALL_TONE = 0.12;
const float ROCK_GRAIN_TONE = 0.26;
const float ODD_OCTAVE_HUE = 0.16;
const float EVEN_OCTAVE_HUE = -0.1;
const float BLUE_SHARE_OF_HUE = 0.4;
const float TONE_GAIN = 1.5;
const float SNOW_TONE_LOSS = 1.4;
const float DUST_TONE_GAIN = 0.5;

// As slopes.
const float SOIL_BUMP = 0.035;
const vec2 SMALL_BUMPS = vec2(0.13, 0.25); // of soil and of grass
const float ROCK_BUMP = 0.17;
const float SNOW_BUMP_LOSS = 0.6;
const float DUST_BUMP_GAIN = 0.35;

// Rock breaks along creases, where the noise is folded at zero.
noise_value creased(noise_value n, float rock) {
    float value = abs(n.value) * CREASE_GAIN - CREASE_MEAN;
    vec3 gradient = n.gradient * clamp(n.value * CREASE_SHARPNESS, -1.0, 1.0) * CREASE_SLOPE;
    return noise_value(mix(n.value, value, rock), mix(n.gradient, gradient, rock));
}

// A few octaves, from a couple of pixels up. They slide along the ladder as the ground recedes: the
// finest fades out while the coarsest fades in. `strengths` scale the change of colour, and that
// of the normal.
void add_detail(inout surface s, vec3 p, ground_kind kind, float footprint, vec2 strengths) {
    float rung =
        max(log2(footprint * FINEST_CELL_PIXELS / DETAIL_FINEST) / log2(DETAIL_RATIO), 0.0);
    float fade = fract(rung);
    float snow = ramp(SNOW_BLUES, s.albedo.b);
    vec3 turned = p * DETAIL_TURN;
    float tone = 0.0;
    float hue = 0.0;
    vec3 bump = vec3(0.0);
    [[unroll]] for (uint above = 0u; above < OCTAVES_AT_ONCE; above++) {
        uint k = uint(rung) + above;
        float weight = above == 0u ? 1.0 - fade : 1.0;
        weight = above == OCTAVES_AT_ONCE - 1u ? fade : weight;
        weight = k < DETAIL_OCTAVES ? weight : 0.0;
        gpu_lattice octave = frame.ground.detail[min(k, DETAIL_OCTAVES - 1u)];
        noise_value n = creased(detail_noise(octave, turned), kind.rock);

        // Soil and grass are grainy close up, and smooth from afar.
        float small = ramp(SMALL_CELLS, octave.scale);
        weight *= 1.0 - LARGE_CELL_FADE * ramp(LARGE_CELLS, octave.scale);
        float soft_tone =
            mix(SOIL_TONE, GRASS_TONE + small * SMALL_GRASS_TONE, kind.grass) + small * SMALL_TONE;
        float soft_bump = SOIL_BUMP + small * between(SMALL_BUMPS, kind.grass);
        tone += n.value * weight * mix(soft_tone, ROCK_GRAIN_TONE, kind.rock);
        hue += n.value * weight * ((k & 1u) != 0u ? ODD_OCTAVE_HUE : EVEN_OCTAVE_HUE) * kind.grass;
        bump += n.gradient * weight * mix(soft_bump, ROCK_BUMP, kind.rock);
    }
    vec3 stops =
        (tone + vec3(hue, 0.0, hue * BLUE_SHARE_OF_HUE)) * (TONE_GAIN - SNOW_TONE_LOSS * snow);
    s.albedo *= exp2(stops * strengths.x * (HAS(FEATURE_REGOLITH) ? DUST_TONE_GAIN : 1.0));
    bump = DETAIL_TURN * bump * strengths.y * (1.0 - SNOW_BUMP_LOSS * snow) *
           (HAS(FEATURE_REGOLITH) ? DUST_BUMP_GAIN : 1.0);
    s.normal = normalize(s.normal - bump + s.normal * dot(bump, s.normal));
}

// ---- The surface ----

const float GROUND_ROUGHNESS = 0.97;
const float SNOW_ROUGHNESS = 0.75;
const float MOST_GRAZING = 0.08; // the cosine past which a footprint is stretched no further

// height_at() may be off by this many metres, and on an ellipsoid by this share of the height.
const float HEIGHT_DOUBT = 2.0;
const float HEIGHT_DOUBT_SHARE = 0.004;

// The chunk's tile at `place`, morphing from its parent's.
ground_texel chunk_texel(gpu_chunk chunk, vec2 place) {
    ground_texel t = ground_texel(vec2(0.0), 0.0, vec3(0.0), ground_kind(0.0, 0.0), vec4(0.0));
    uint level = byte_of(chunk.shape, SHAPE_BYTE_LEVEL);
    add_tile(t, chunk.slot, byte_of(chunk.shape, SHAPE_BYTE_SAMPLES), level, place, chunk.morph);
    if (chunk.morph < 1.0)
        add_tile(t, chunk.parent_slot, byte_of(chunk.shape, SHAPE_BYTE_PARENT_SAMPLES), level - 1u,
                 weights_in_parent(child_number(chunk), place), 1.0 - chunk.morph);
    return t;
}

// It also finds the depth again, free of the snapping of vertices, which matters where the ground
// is edge on.
surface ground_surface(uint id, inout seen at, out debug_marks marks) {
    uint number = id / CHUNK_ID_STRIDE;
    uint triangle = id % CHUNK_ID_STRIDE;
    gpu_chunk chunk = drawn_chunk(number);
    ground_triangle drawn = posed_triangle(number, triangle);
    vec3 a = drawn.corners[0];
    vec3 u = drawn.corners[1] - a;
    vec3 v = drawn.corners[2] - a;
    vec3 exact = weights_on(a, u, v, at.ray);
    vec3 w = inside_triangle(exact);
    place_seen(at, depth_past_origin(a + u * w.y + v * w.z));
    vec3 p = at.point;
    float mesh_height = dot(w, drawn.heights);
    at.sag =
        max(mesh_height - height_at(p) - HEIGHT_DOUBT - HEIGHT_DOUBT_SHARE * abs(mesh_height), 0.0);

    mat3x2 places = triangle_weights(triangle);
    ground_texel t = chunk_texel(chunk, places * w);
    at.class_number = CLASS_SOIL + largest_cover(t.cover);
    mat3 axes =
        ground_axes(frame.ground.faces[byte_of(chunk.shape, SHAPE_BYTE_FACE)].tangent, up_at(p));
    bool is_skirt = triangle >= CHUNK_GRID_TRIANGLES;
    surface s;
    s.outermost = 1.0;
    s.albedo = linear_from_srgb(t.colour);
    s.normal = normalize(axes * vec3(t.tilt, sqrt(max(1.0 - dot(t.tilt, t.tilt), 1e-6))));
    s.facet = s.normal;
    s.caster = chunk.flags >> FLAGS_CASTER_SHIFT;
    s.emissive = vec3(0.0);
    s.roughness = HAS(FEATURE_REGOLITH)
                      ? 1.0
                      : mix(GROUND_ROUGHNESS, SNOW_ROUGHNESS, ramp(SNOW_BLUES, s.albedo.b));
    s.metallic = 0.0;
    s.translucency = 0.0;
    s.height = mesh_height + t.lift;

    float footprint = footprint_at(at.depth);
    vec3 of_triangle = !is_skirt ? normalize(cross(normalize(u), normalize(v))) : axes[2];
    footprint *= inversesqrt(max(abs(dot(of_triangle, at.along)), MOST_GRAZING));
    float grain = 1.0 - plain_share(t.kind);
    vec2 untextured = vec2(1.0);
    if (HAS(FEATURE_GROUND_TEXTURES) && grain > 0.0)
        untextured = add_textures(
            s, p, t.kind, footprint,
            textured_rules_at(chunk.slot, byte_of(chunk.shape, SHAPE_BYTE_SAMPLES), places * w));
    if (HAS(FEATURE_RIVERS)) {
        uint res = byte_of(chunk.shape, SHAPE_BYTE_SAMPLES);
        float texel = lattice_step(res, byte_of(chunk.shape, SHAPE_BYTE_LEVEL));
        flood_ground(chunk.slot, res, places * w, footprint / texel, at);
    }
    if (HAS(FEATURE_PAINT)) {
        mat2 steps = mat2(places * (weights_on(a, u, v, ray_beside(at.ray, 0)) - exact),
                          places * (weights_on(a, u, v, ray_beside(at.ray, 1)) - exact));
        coat painted = paint_ground(chunk.slot, byte_of(chunk.shape, SHAPE_BYTE_SAMPLES),
                                    places * w, steps, s.albedo, at);
        s.albedo = painted.albedo;
        if (HAS(FEATURE_GROUND_TEXTURES))
            s.normal = normalize(mix(s.normal, s.facet, painted.smooth_share));
        grain *= painted.grain;
        untextured = mix(untextured, vec2(1.0), painted.smooth_share);
        t.kind = ground_kind(t.kind.rock * (1.0 - painted.smooth_share),
                             t.kind.grass * (1.0 - painted.smooth_share));
    }
    add_detail(s, p, t.kind, footprint, untextured * grain);

    marks = debug_marks(0.0, NO_EDGE);
    if (HAS(FEATURE_SHOW))
        marks = debug_marks(float(byte_of(chunk.shape, SHAPE_BYTE_LEVEL)),
                            edge_pixels(a, drawn.corners[1], drawn.corners[2], w));
    return s;
}

#endif
