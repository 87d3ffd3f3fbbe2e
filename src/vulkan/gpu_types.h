/* Everything that the renderer's C and its shaders both read. Positions are relative to the eye,
 * in world axes. */
#ifndef VULKAN_GPU_TYPES_H
#define VULKAN_GPU_TYPES_H

#include "props/impostor_layout.h"
#include "surface/relief_octave.h"
#include "terrain/chunk_job.h"

/* Bits of the one specialisation constant. Code that a scene does not need is compiled out. */
#define FEATURE_HARDWARE 1u
#define FEATURE_SHADOW_PASS 2u
#define FEATURE_CUTOUTS 4u /* alpha tests, or holes */
#define FEATURE_PROPS 8u
#define FEATURE_SHADOWS 16u
#define FEATURE_ATMOSPHERE 32u
#define FEATURE_OCEAN 64u
#define FEATURE_RELIEF 128u
#define FEATURE_REGOLITH 256u
#define FEATURE_CRATERS 512u
#define FEATURE_SHOW 1024u
#define FEATURE_CANOPY 2048u
#define FEATURE_DIRECT 4096u /* a hardware draw of one bucket, with no list of instances */
#define FEATURE_GROUND_TEXTURES 8192u
#define FEATURE_CLIPPING 16384u
#define FEATURE_IDS 32768u
#define FEATURE_RADIANCE 65536u
#define FEATURE_MOTION 262144u
#define FEATURE_HALVES 524288u       /* radiance is also written as a host's image holds it */
#define FEATURE_SOFTWARE 1048576u    /* the driver runs on the CPU */
#define FEATURE_SHADOW_IMAGE 131072u /* shadows are read from the depth image, not the buffer */

#define GROUND_SOIL 0u /* as trl_ground_material */
#define GROUND_GRASS 1u
#define GROUND_ROCK 2u
#define GROUND_SNOW 3u
#define GROUND_MATERIALS 4u
#define GROUND_TEXTURE_PERIOD 64u /* repeats, after which their shuffling repeats too */

#define BINDING_FRAME 0
#define BINDING_VERTEX_POOL 1
#define BINDING_SKY_STORAGE 2
#define BINDING_SKY 3
#define BINDING_ATLAS 4
#define BINDING_HARDWARE_IDS 5
#define BINDING_HARDWARE_DEPTH 6
#define BINDING_SHADOW_IMAGE 7
/* From here on, texel buffers. */
#define BINDING_LISTS 8
#define BINDING_TOPOLOGY 9
#define BINDING_TILES 10
#define BINDING_POSED 11
#define BINDING_VISIBILITY 12
#define BINDING_SHADOW_MAPS 13
#define BINDING_REALIZE_INPUT 14
#define BINDING_COUNT 15

/* The topology buffer. A vertex's word is a byte each of i, j, and its edge plus 1 if it is a
 * skirt's. A triangle has a word of its three vertices, a byte each, and one of their i and j, five
 * bits each. Indices for the hardware follow: a chunk's, and a quad's. */
#define TOPOLOGY_CORNERS CHUNK_VERTICES
#define TOPOLOGY_PLACES (TOPOLOGY_CORNERS + CHUNK_TRIANGLES)
#define TOPOLOGY_CHUNK_INDICES (TOPOLOGY_PLACES + CHUNK_TRIANGLES)
#define TOPOLOGY_QUAD_INDICES (TOPOLOGY_CHUNK_INDICES + 3u * CHUNK_TRIANGLES)

#define VERTEX_POOL_WIDTH 4096u
#define NEAR_PLANE 0.02 /* as TRL_NEAR_PLANE */
#define MAX_CASCADES 8u
/* View 0 is the camera, then come the cascades, and last the camera that culling is done for,
 * whose `ray` is its eye. */
#define CULL_VIEW (MAX_CASCADES + 1u)
/* A shadow map holds metres toward the sun over this, from just behind its receivers. */
#define SHADOW_RANGE 4e7

#define BLOCK_INSTANCES 256u
#define RUNS_PER_GROUP 4u
#define LARGE_TILE 64
#define MAX_LODS 13u  /* the last can only be an impostor */
#define HIZ_LEVELS 4u /* each 4 times as coarse as the one before */
/* The first level's texel, as a power of two: in the camera's pyramid, and in a cascade's. */
#define HIZ_SHIFT 2u
#define RECEIVER_SHIFT 3u
#define FLAT_THREADS 128u /* of a pass over a flat list */
#define MAX_CANOPIES 8u
#define DETAIL_OCTAVES 12u
#define DETAIL_FINEST 0.004
#define DETAIL_RATIO 2.6
#define DETAIL_PERIOD 256u
#define DETAIL_TURN_ROWS 0.6, 0.64, 0.48, -0.8, 0.48, 0.36, 0.0, -0.6, 0.8
#define WAVES 20u

#define SKY_WIDTH 128u
#define SKY_HEIGHT 64u
#define SKY_TRANSMITTANCE 0u
#define SKY_SCATTERING 1u /* the second order and above */
#define SKY_IRRADIANCE 2u

/* A pixel is (X / W, Y / W), with centres at halves, and its depth is Z / W: greater is nearer. */
STRUCT(gpu_view) {
    vec4 x, y, z, w;
    vec4 size; /* width, height, a pixel's size at W = 1, and 1 if the view is orthographic */
    /* Pixel (x, y) looks along ray + x ray_x + y ray_y, or, if orthographic, starts there. A
     * cascade's ray.w is the distance at which the camera's pixels are as large as its texels. */
    vec4 ray, ray_x, ray_y;
};

STRUCT(gpu_chunk) {
    vec4 anchor;        /* w: morph */
    vec4 parent_anchor; /* w: its height */
    vec4 skirts;        /* depths on each edge; w: the anchor's height */
    uint slot, parent_slot;
    uint shape; /* a byte each: samples, the parent's samples, level, face */
    uint flags; /* a byte each: which child it is, view, whether it has holes */
};

/* Where a texture lies in the atlas: x, y, size, layer. A size of 0 is none. */
STRUCT(gpu_part) {
    vec4 tint;
    vec4 emissive; /* w: alpha cutoff */
    vec4 finish;   /* roughness, metallic, normal scale, translucency */
    vec4 albedo, normal_map, surface_map, impostor_colour, impostor_shape;
    vec4 box_centre; /* w: albedo texels a metre */
    vec4 box_half;
    vec4 sphere;
    uint first_index;
    uint lod_count; /* of meshes; LOD `lod_count` is the impostor */
    uint flags;
    uint first_bin;
    uint lod_starts[16]; /* in triangles from first_index; the impostor counts as one */
    float switches[16];  /* the distance at which each LOD begins */
};

#define PART_TWO_SIDED 1u
#define PART_KEEP_NORMALS 4u
#define PART_FIRST 256u /* of its model: it counts the instances and draws the impostor */

/* An instance is three rows of its matrix; after them all come their ids.
 *
 * Triangle t of instance k has the identity first_id + k * stride + t - first_triangle. That does
 * not depend on what is culled, so equal depths are always settled the same way. */
STRUCT(gpu_cluster) {
    vec4 origin; /* w: what multiplies switch distances */
    ADDRESS instances;
    uint count;
    uint part;
    uint first_id, stride, first_triangle;
    uint first_lod; /* no instance is near enough for a finer one */
    uint layer, id_low, id_high;
    float cull_distance; /* negative for a bucket: nothing is culled, and all take first_lod */
};

/* Identities of terrain come first: a chunk's place in the list times this, plus the triangle. */
#define CHUNK_ID_STRIDE 512u

/* A list that shaders append to, with the arguments of the dispatch that consumes it. */
STRUCT(gpu_queue) {
    uint groups_x, groups_y, groups_z;
    uint count;
};

/* The camera draws in phases, from the largest props on screen to the smallest, and culls each
 * against what the earlier ones drew. Terrain is in the first. */
#define PHASE_NEAR 0u
#define PHASE_SHADOW 3u
#define PHASES 4u

STRUCT(gpu_counters) {
    gpu_queue runs[PHASES];
    gpu_queue large[2u * PHASES];   /* for each phase, whole triangles and then those to clip */
    uint runs_needed, large_needed; /* 0 unless a queue overflowed */
    uint instances, triangles_low, triangles_high;
    uint listed; /* instances in the hardware path's bins */
    uint spare[2];
};

/* A VkDrawIndexedIndirectCommand, and where its instances start in the list. */
STRUCT(gpu_bin) {
    uint index_count, instance_count, first_index, vertex_offset, first_instance;
    uint start, part, lod;
};

/* A scatter layer as it colours the ground. */
STRUCT(gpu_canopy) {
    vec4 colour;  /* w: the area of its instances' outlines over that of the ground */
    vec4 terrain; /* ranges of height and of slope */
    vec4 climate; /* ranges of temperature and of moisture */
    float clumping, clump_size;
    uint seed, mask; /* the mask's byte, or 4 for none */
};

STRUCT(gpu_ground_texture) {
    vec4 rectangle; /* in the atlas */
    vec4 mean;      /* its linear colour; w is 1 if there is a texture */
    vec4 origin;    /* the eye, in repeats; w: repeats a metre */
};

STRUCT(gpu_frame) {
    gpu_view views[CULL_VIEW + 1u];
    vec4 body; /* radius, (b / a)^2, a root chunk's edge, sea level */
    vec4 eye;  /* stretched along z so that the body is a sphere; w: that stretch */
    vec4 sun;  /* w: the eye's altitude */
    vec4 sea;  /* the eye's power against the sea's sphere, wave height, pixel error, exposure */
    vec4 rayleigh, mie, mie_extinction, ozone; /* w: height, height, anisotropy, the air's top */
    vec4 history_x, history_y, history_w;      /* the rows of last frame's view, from this eye */
    vec4 depth_terms; /* as in trl_recording; z is 1 if they are used, and else depth is metres */
    vec4 cascade_spheres[MAX_CASCADES];
    vec4 face_tangents[20];
    vec4 detail_origins[DETAIL_OCTAVES]; /* the eye in each lattice; w: 1 / cell size */
    vec4 waves[WAVES];                   /* wave vector and phase at the eye */
    uvec4 hiz_levels[2u * HIZ_LEVELS]; /* offset, width, height: the camera's, then the cascades' */
    relief_octave octaves[2 * RELIEF_MAX_OCTAVES]; /* the land's, then the detail's */
    gpu_canopy canopies[MAX_CANOPIES];
    gpu_ground_texture ground_textures[GROUND_MATERIALS];

    ADDRESS realize_input, tiles, posed, vertices, indices, parts;
    ADDRESS clusters, blocks, bins, block_counts;
    ADDRESS counters, runs, large, visibility, shadows, hiz;
    ADDRESS colour, depth, ids, radiance, half_radiance, motion, history, next_history;
    uint cluster_count, first_prop_id, run_capacity, large_capacity;
    uint cascade_count, canopy_count, outputs, show;
    uint sample_index, cull, history_valid;
    float atlas_side;
};

STRUCT(gpu_push) {
    uint first, count, phase, mode;
    uint occlusion;          /* the view's pyramid is there to be tested against */
    float smallest, largest; /* the sizes on screen that a phase draws; see choose_lod */
};

#define CULL_COUNT 0u /* modes of the hardware path's cull */
#define CULL_LIST 1u

#endif
