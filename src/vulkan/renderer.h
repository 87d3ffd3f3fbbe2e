/* What a renderer holds, and the steps of a frame, in the order they run. */
#ifndef VULKAN_RENDERER_H
#define VULKAN_RENDERER_H

#include "vulkan/pipelines.h"
#include "vulkan/resources.h"
#include "world/world.h"

#define MAX_MARKS 64
#define OUTPUT_KINDS 4
#define INSTANCE_BYTES 52
#define SIZE_CLASSES 256

/* The lists of things to draw: one for each cascade, and the camera's two phases. */
#define LIST_NEAR MAX_CASCADES
#define LIST_FAR (MAX_CASCADES + 1)
#define LIST_COUNT (MAX_CASCADES + 2)

/* A frame that has been submitted and not yet received. */
typedef struct flight {
    trl_frame frame;
    trl_draw draw;
    trl_camera observer;
    trl_picture picture;
    uint64_t serial;
    double waited_before;
    allocation readback; /* the counters, then the outputs */
    VkQueryPool queries;
    uint32_t mark_count;
    trl_pass marks[MAX_MARKS]; /* the pass that each timestamp ends */
} flight;

typedef struct cascade {
    vector centre; /* of its map, from the eye */
    double radius, texel;
} cascade;

typedef struct block {
    uint32_t cluster, first_and_view;
} block;

typedef struct draw_list {
    uint32_t first_chunk, chunk_count;
    ARRAY(block) blocks;
    uint32_t first_block;
    uint64_t instances, most_runs;
} draw_list;

/* What the CPU knows of a gpu_part. */
typedef struct part_facts {
    bool mirrored;  /* in this frame */
    uint16_t lists; /* a bit for each that draws it in this frame */
} part_facts;

/* The world's models, as the GPU has them. */
typedef struct model_store {
    uint64_t revision;
    ARRAY(gpu_part) parts;
    ARRAY(part_facts) facts;
    ARRAY(gpu_bin) bins;
    ARRAY(uint32_t) first_parts; /* by the model's index */
    ARRAY(vec4) rectangles;      /* in the atlas, by texture slot */
    bool cutouts;
    uint32_t page;
} model_store;

typedef struct resident_batch {
    uint64_t key, revision, offset, seen;
    uint32_t size_class;
    struct resident_batch *next_free;
} resident_batch;

/* Instances that stay on the GPU, in blocks of a few sizes. */
typedef struct instance_heap {
    map batches;
    resident_batch *free_blocks[SIZE_CLASSES];
    uint64_t top;
} instance_heap;

typedef struct listed_batch {
    const plan_batch *source;
    resident_batch *held;
    uint32_t first_cluster, cluster_count;
    uint16_t lists;
    float nearest;
} listed_batch;

typedef struct pending_copy {
    staged from;
    uint64_t offset, size;
} pending_copy;

typedef ARRAY(uint8_t) byte_array;

struct trl_renderer {
    trl_world *world;
    const trl_host *host;
    trl_renderer_desc desc;
    device d;
    pipelines programs;
    command_ring ring;
    resource_set memory;
    trl_view *view;
    bool hardware, lost;
    uint32_t slots;
    uint64_t runs_wanted, large_wanted;
    flight flights[TRL_FRAMES_IN_FLIGHT];
    uint64_t submitted, received;

    model_store models;
    instance_heap heap;
    vec4 sky_made_for[4];
    trl_camera last_camera;
    uint64_t frames_drawn, history_frame;

    /* The frame being made. */
    flight *now;
    const trl_plan *plan;
    const trl_camera *camera; /* the observer, if there is one */
    vector eye;
    gpu_frame constants;
    uint32_t features;
    bool terrain_holes;
    cascade cascades[MAX_CASCADES];
    basis light;
    uint32_t shadow_side;
    draw_list lists[LIST_COUNT];
    ARRAY(gpu_chunk) chunks;
    ARRAY(gpu_cluster) clusters;
    ARRAY(listed_batch) batches;
    ARRAY(pending_copy) copies;
    trl_lod_buckets buckets;
    byte_array packed, last_packed;
    uint64_t bins_offset;
    VkPipeline bound;
};

static inline vec4 vec4_of(vector v, double w) {
    return (vec4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}

/* budget.c: leaves a submission open, with the frame's plan made and its resources fitted. */
trl_status plan_within_budget(trl_renderer *r, trl_error *error);

/* constants.c */
void constants_for_world(trl_renderer *r);
void constants_for_frame(trl_renderer *r);
void constants_for_sample(trl_renderer *r, uint32_t sample);

/* cascades.c */
void cascades_fit(trl_renderer *r);
bool cascade_touches(const trl_renderer *r, uint32_t number, const cylinder *bounds);

/* realize.c */
trl_status realize_need(trl_renderer *r, trl_error *error);
trl_status realize_upload(trl_renderer *r, trl_error *error);
trl_status realize_record(trl_renderer *r, trl_error *error);
#define SLOT_BYTES (CHUNK_TILE_TEXELS * 8 + CHUNK_VERTICES * 16)
/* Not an offset of the binding, which Mesa 22.3 ignores in indirect draws. */
#define CHUNK_FIRST_INDEX (CHUNK_VERTICES + CHUNK_TRIANGLES)
#define QUAD_FIRST_INDEX (CHUNK_FIRST_INDEX + 3 * CHUNK_TRIANGLES)

/* chunk_lists.c */
trl_status list_chunks(trl_renderer *r, trl_error *error);

/* model_store.c */
trl_status models_need(trl_renderer *r, trl_error *error);
trl_status models_upload(trl_renderer *r, trl_error *error);
void models_free(trl_renderer *r);

/* cluster_lists.c */
trl_status list_clusters(trl_renderer *r, trl_error *error);

/* instance_heap.c */
uint64_t heap_block_bytes(size_t instances);
void pack_instances(const trl_mat4 *matrices, size_t count, uint8_t *to);
trl_status instances_upload(trl_renderer *r, trl_error *error);
void heap_free(trl_renderer *r);

/* frame.c */
trl_status frame_need_targets(trl_renderer *r, trl_error *error);
trl_status frame_need_lists(trl_renderer *r, trl_error *error);
trl_status frame_record(trl_renderer *r, trl_error *error);

/* record.c: the small steps that passes share. */
void record_bindings(trl_renderer *r);
void record_constants(trl_renderer *r);
void record_time(trl_renderer *r, trl_pass ended);
void record_mark(trl_renderer *r, trl_pass ended);
trl_status record_program(trl_renderer *r, program which, uint32_t features, gpu_push push,
                          trl_error *error);
trl_status record_dispatch(trl_renderer *r, program which, uint32_t features, gpu_push push,
                           uint32_t groups, trl_error *error);
trl_status record_over_image(trl_renderer *r, program which, gpu_push push, uint32_t width,
                             uint32_t height, trl_error *error);

/* Each rasteriser draws the shadow maps, the terrain with the near props, and the far props. */
typedef struct rasteriser {
    trl_status (*shadows)(trl_renderer *r, trl_error *error);
    trl_status (*near)(trl_renderer *r, trl_error *error);
    trl_status (*far)(trl_renderer *r, trl_error *error);
} rasteriser;
extern const rasteriser compute_rasteriser, hardware_rasteriser;

#endif
