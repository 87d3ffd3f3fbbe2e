/* Chunks and what colours them, as C and GLSL both read them. */
#ifndef VULKAN_GROUND_GROUND_TYPES_H
#define VULKAN_GROUND_GROUND_TYPES_H

#include "surface/paint.h"
#include "surface/relief_octave.h"
#include "terrain/chunk_job.h"
#include "terrain/layer_job.h"
#include "vulkan/models/models_types.h"

#define GROUND_SOIL 0u
#define GROUND_GRASS 1u
#define GROUND_ROCK 2u
#define GROUND_SNOW 3u
#define GROUND_MATERIALS 4u /* and then those of generator 2's rules */
#define MAX_FACES 20u
SAME_AS(GROUND_SOIL, TRL_GROUND_SOIL);
SAME_AS(GROUND_GRASS, TRL_GROUND_GRASS);
SAME_AS(GROUND_ROCK, TRL_GROUND_ROCK);
SAME_AS(GROUND_SNOW, TRL_GROUND_SNOW);
SAME_AS(MAX_FACES, TRL_GLOBE_FACES);

/* The words of the topology buffer, which describes the mesh that all chunks share:
 *   for each vertex, a byte each of its i, its j, and its edge plus 1 if it is a skirt's;
 *   for each triangle, its three vertices, a byte each;
 *   for each triangle, the i and j of its three vertices, PLACE_BITS each;
 *   the indices, for the graphics pipeline. */
#define TOPOLOGY_CORNERS CHUNK_VERTICES
#define TOPOLOGY_PLACES (TOPOLOGY_CORNERS + CHUNK_TRIANGLES)
#define TOPOLOGY_INDICES (TOPOLOGY_PLACES + CHUNK_TRIANGLES)
#define TOPOLOGY_WORDS (TOPOLOGY_INDICES + 3u * CHUNK_TRIANGLES)
#define PLACE_BITS 5u

#define VERTEX_POOL_WIDTH 4096u /* texels */
#define DESCRIPTOR_WORDS 24u
SAME_AS(DESCRIPTOR_WORDS, sizeof(trl_chunk_gpu) / sizeof(uint));

/* A triangle of terrain has the identity: its chunk's place in the list times this, plus its own
 * number. Props' identities follow. */
#define CHUNK_ID_STRIDE 512u

/* A chunk that is drawn. Its anchor is a point at its corner 0, near the ground. */
STRUCT(gpu_chunk) {
    vec3 anchor;
    float morph; /* from its parent's surface at 0 to its own at 1 */
    vec3 parent_anchor;
    float parent_anchor_height;
    vec3 skirt_depths; /* on each edge */
    float anchor_height;
    uint slot, parent_slot;
    uint shape; /* a byte each of SHAPE_BYTE_* */
    uint flags; /* FLAGS_* */
};
#define SHAPE_BYTE_SAMPLES 0u /* steps along a side of its tile */
#define SHAPE_BYTE_PARENT_SAMPLES 1u
#define SHAPE_BYTE_LEVEL 2u
#define SHAPE_BYTE_FACE 3u
#define FLAGS_CHILD_MASK 3u /* which of its parent's four it is */
#define FLAGS_HOLES 4u
#define FLAGS_VIEW_SHIFT 3u
#define FLAGS_VIEW_MASK 15u
#define FLAGS_CASTER_SHIFT 7u /* the node that holds it, among those that cast shadows */

/* For shadows, a slot also keeps its tile's heights, in 16 bits each: a hole (1), and then steps up
 * from the lowest. */
#define HEIGHT_TEXELS (CHUNK_TILE_TEXELS + 1u) /* in whole words */
#define HEIGHT_HOLE 1u
#define HEIGHT_STEPS 32767.0

STRUCT(gpu_tile_heights) {
    float anchor;
    float low;   /* above the anchor */
    float range; /* from the lowest to the highest */
    float slope; /* that none of it is steeper than; vast if it has a hole */
};

/* Where generator 2's rules have textures, a slot also keeps a word for each texel: the two such
 * materials that have the largest shares, and those shares, a byte each. Material 0 is none. */

/* The buffer of paint has the palette, and then so many texels for each slot. */
#define PAINT_TEXELS (PAINT_HEADER + CHUNK_TILE_TEXELS)

#define MAX_CANOPIES 8u
#define CANOPY_NO_MASK 4u
#define CANOPY_FOLLOWS_LAND 8u
#define CANOPY_DECIDUOUS 16u

/* A scatter layer as it colours the ground. Each vec2 is a range, as in trl_scatter_desc. */
STRUCT(gpu_canopy) {
    vec3 colour;
    float cover; /* the area of its instances' outlines over that of the ground */
    vec2 height, slope, temperature, moisture;
    float clumping, clump_size;
    uint seed;
    uint mask; /* which byte of a sample's masks, or CANOPY_NO_MASK; and the flags after that */
};
WHOLE_VECTORS(gpu_canopy);

/* Noise or a texture that is fixed to the world, and repeats. Floats could not hold a world
 * position, so the CPU finds the eye's place in it. */
STRUCT(gpu_lattice) {
    vec3 eye;    /* in cells */
    float scale; /* cells a metre */
};

/* The octaves of detail finer than a tile's texels. */
#define DETAIL_OCTAVES 12u
#define DETAIL_FINEST 0.004 /* metres */
#define DETAIL_RATIO 2.6
#define DETAIL_PERIOD 256u /* cells */
/* A rotation that keeps the lattices off the world's axes. */
#define DETAIL_TURN_ROWS 0.6, 0.64, 0.48, -0.8, 0.48, 0.36, 0.0, -0.6, 0.8

#define GROUND_TEXTURE_PERIOD 64u /* repeats, after which their shuffling repeats too */

STRUCT(gpu_ground_texture) {
    gpu_atlas_place place;
    gpu_atlas_place normal_map, roughness_map, height_map; /* of size 0 if absent */
    gpu_lattice repeats;
    vec3 mean;    /* linear colour */
    float weight; /* 1 if the material has a texture, else 0 */
};

STRUCT(gpu_face) {
    vec3 tangent; /* a unit vector from its corner A toward B */
    float padding;
};

STRUCT(gpu_ground) {
    gpu_face faces[MAX_FACES];
    gpu_lattice detail[DETAIL_OCTAVES];
    relief_octave octaves[2 * RELIEF_MAX_OCTAVES];    /* the land's, then the detail's */
    gpu_canopy canopies[MAX_CANOPIES + CANOPY_SLOTS]; /* then those with rules, by slot */
    gpu_ground_texture textures[GROUND_MATERIALS];
    /* The mean and the weight of each of the rest, for chunks that are made ahead of a frame. */
    vec4 ruled_means[MATERIAL_SLOTS];
    ADDRESS ruled_textures; /* the rest, by the rule's number */
    ADDRESS shores;         /* SHORE_WORDS for each slot */
    ADDRESS realize_input, tiles, posed, heights, height_ranges, paint, materials;
    float season; /* turns of the year from the northern midsummer */
    float padding;
    vec2 tint_heights; /* equal, unless the ground is coloured by height */
    float root_edge;   /* metres along a chunk of level 0 */
    uint canopy_count;
};
WHOLE_VECTORS(gpu_ground);

/* realize.comp is given its jobs in their sampled form. */
#define VARIANT_SAMPLED 2u

STRUCT(realize_push) {
    uint chunk_count;
};

STRUCT(pose_push) {
    uint vertex_count;
};

#endif
