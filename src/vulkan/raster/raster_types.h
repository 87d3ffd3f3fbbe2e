/* The rasterisers' queues and pyramids, as C and GLSL both read them. */
#ifndef VULKAN_RASTER_RASTER_TYPES_H
#define VULKAN_RASTER_RASTER_TYPES_H

#include "vulkan/props/props_types.h"
#include "vulkan/shot/shot_types.h"

/* Bits of a variant, beside VARIANT_SHADOW_PASS. */
#define VARIANT_CUTOUTS 2u   /* alpha tests, or holes */
#define VARIANT_CLIPPING 4u  /* of raster_large.comp: it draws the triangles that need it */
#define VARIANT_BUCKET 8u    /* a hardware draw of one bucket, with no list of instances */
#define VARIANT_SEA_ONLY 16u /* of receivers.comp, where view_volume.comp finds the rest */

#define CULL_NONE 2u
SAME_AS(CULL_NONE, TRL_CULL_NONE);

/* A list that shaders append to, with the arguments of the dispatch that consumes it. */
STRUCT(gpu_queue) {
    uint groups_x, groups_y, groups_z;
    uint count;
};

/* In compute, culling queues *runs* of an instance's triangles, and drawing those queues the tiles
 * of *large* triangles. Both entries are a uvec4; see raster.glsl. */
#define RUNS_PER_GROUP 4u
#define LARGE_TILE LENS_TILE /* pixels a side */
/* Each phase has a queue of whole triangles and one of those to clip. Their entries alternate. */
#define LARGE_QUEUES 2u

/* Past this many entries, workgroups take several each. */
#define MOST_LARGE_GROUPS 16384u

STRUCT(gpu_counters) {
    gpu_queue runs[PHASES];
    gpu_queue large[LARGE_QUEUES * PHASES];
    /* From here on they add up over a frame's samples. */
    uint runs_needed, large_needed; /* 0 unless a queue overflowed */
    uint instances, triangles_low, triangles_high;
    uint binned; /* instances in the hardware path's bins */
};

/* In hardware, a bin is the instances that take one LOD of one part. It starts with a
 * VkDrawIndexedIndirectCommand. */
STRUCT(gpu_bin) {
    uint index_count, instance_count, first_index, vertex_offset, first_instance;
    uint start; /* of its instances, among those of all the bins */
    uint part, lod;
};

STRUCT(gpu_binned_instance) {
    uint cluster, index;
};

/* The Hi-Z pyramids: one for the camera, and one for each cascade. */
#define HIZ_LEVELS 3u
#define HIZ_LEVEL_SHIFT 2u /* each level is 2 to this power times as coarse as the one before */
/* The first level's texel, as a power of two: in the camera's pyramid, and in a cascade's. */
#define HIZ_SHIFT 2u
#define RECEIVER_SHIFT 3u
/* Likewise, the side of the squares of the picture that view_volume.comp follows. */
#define BEAM_SHIFT 5u
#define BEAM_STEPS 64u /* that it takes across a cascade */

/* Those of all the cascades follow each other, as layers. */
STRUCT(gpu_pyramid_level) {
    uint offset; /* floats from the start of the buffer */
    uint width, height;
    uint padding;
};

STRUCT(gpu_raster) {
    gpu_pyramid_level pyramid_levels[2u * HIZ_LEVELS]; /* the camera's, then the cascades' */
    ADDRESS pyramids, counters, ground_maps;
    ADDRESS runs, large, visibility, shadow_maps; /* in compute */
    ADDRESS bins, block_counts, binned;           /* in hardware */
    uint run_capacity, large_capacity;
    uint cull; /* trl_cull */
    uint padding;
};
WHOLE_VECTORS(gpu_raster);

/* The workgroups of lend_maps.comp. The side of every shadow map is a multiple of it. */
#define LEND_GROUP_SIDE 16u

/* Push constants. Where they have `phase`, `occlusion`, `smallest` or `largest`, those are the
 * block_list's. */

STRUCT(hiz_push) {
    uint of_cascades; /* 0 for the camera's pyramid */
};

STRUCT(raster_terrain_push) {
    uint phase, occlusion;
    uint first_chunk, chunk_count;
};

STRUCT(cull_runs_push) {
    uint phase, occlusion;
    uint first_block, block_count;
    float smallest, largest;
    uint run_length;
};

/* For raster_props.comp and raster_large.comp. */
STRUCT(queue_push) {
    uint phase, occlusion;
};

#define CULL_STEP_COUNT 0u
#define CULL_STEP_LIST 1u
STRUCT(cull_bins_push) {
    uint occlusion;
    uint first_block, block_count;
    float smallest, largest;
    uint step; /* CULL_STEP_* */
};

STRUCT(bins_push) {
    uint bin_count;
    uint first_block, block_count;
};

STRUCT(draw_terrain_push) {
    uint view;
    uint first_chunk;
};

STRUCT(draw_props_push) {
    uint view;
    uint bin;            /* unless it is a bucket */
    uint cluster;        /* if it is */
    uint first_triangle; /* of the LOD */
};

#endif
