/* What a renderer holds, and the steps of a frame, in the order they run. */
#ifndef VULKAN_RENDERER_H
#define VULKAN_RENDERER_H

#include "vulkan/gpu/memory.h"
#include "vulkan/gpu/pipeline_cache.h"
#include "vulkan/gpu/pipelines.h"
#include "world/world.h"

#define MAX_MARKS 64
#define OUTPUT_KINDS 5
#define INSTANCE_BYTES 52
#define SIZE_CLASSES 256
#define COPIED (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

/* The lists of things to draw: one for each cascade, and one for each of the camera's phases. */
#define LIST_NEAR MAX_CASCADES
#define LIST_COUNT (LIST_NEAR + PHASE_SHADOW)

/* A frame that has been submitted and not yet received. */
typedef struct flight {
    trl_frame frame;
    trl_draw draw;
    trl_camera observer, previous, preload;
    trl_picture picture;
    uint64_t serial;     /* 0 until it is all recorded */
    allocation readback; /* the counters, then the outputs */
    VkQueryPool queries;
    uint32_t mark_count;
    trl_pass marks[MAX_MARKS]; /* the pass that each timestamp ends */
} flight;

typedef struct cascade {
    vector centre; /* of its map, from the camera that selects, in the light's axes */
    double reach, texel;
} cascade;

typedef struct block {
    uint32_t cluster, first_and_view;
} block;

typedef struct draw_list {
    ARRAY(gpu_chunk) chunks;
    uint32_t first_chunk;
    ARRAY(block) blocks;
    uint32_t first_block;
    uint64_t instances, most_runs;
    gpu_push push; /* its phase, and how it is culled */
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
    uint64_t key, revision, offset;
    uint32_t size_class;
    bool used;
    struct resident_batch *next; /* among the free, or among those let go */
} resident_batch;

/* Instances that stay on the GPU, in blocks of a few sizes. */
typedef struct instance_heap {
    map batches;
    resident_batch *free_blocks[SIZE_CLASSES];
    resident_batch *let_go; /* since the last upload; most are taken up again */
    uint64_t top;
} instance_heap;

/* What culling needs of a batch, copied so that a frame reads thousands of them in order. */
typedef struct listed_batch {
    vector centre, origin; /* in the world */
    float half[3], radius, longest_arm, largest_scale, model_radius, cull_distance;
    uint64_t key, revision, id_base, offset, bytes;
    uint32_t count, layer, model, part_count;
    bool mirrors;
    resident_batch *held; /* NULL unless the GPU has it as it is, at `offset` */

    /* In this frame. */
    bool kept;
    uint16_t lists;
    float nearest;
    uint32_t first_cluster, cluster_count;
} listed_batch;

typedef struct new_chunks {
    staged from;
    uint8_t *saved; /* its own copy, in place of `from`, after that submission was dropped */
    uint64_t size, samples, octaves;
    uint32_t count;
} new_chunks;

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
    pipeline_cache cache;
    pipelines programs;
    uint64_t compiled_for;
    command_ring ring;
    resource_set memory;
    trl_view *view;
    bool hardware, lost;
    uint32_t slots;
    uint64_t runs_wanted, large_wanted;
    flight flights[TRL_FRAMES_IN_FLIGHT];
    uint64_t submitted, received;

    /* On a host's device. */
    trl_recording recording;
    trl_recorded recorded;
    trl_shadow_maps shadow_maps;
    trl_picture finished;

    model_store models;
    ARRAY(listed_batch) batches; /* one for each of the view's */
    uint64_t batches_gathered;
    ARRAY(new_chunks) unrealized; /* until their submission is known to run */
    bool chunks_lost;             /* the view has some that are neither there nor on the GPU */
    bool all_recorded;            /* the last frame did not fail, and was not dropped */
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
    bool terrain_holes, timing;
    cascade cascades[MAX_CASCADES];
    basis light;
    uint32_t shadow_side;
    draw_list lists[LIST_COUNT];
    uint32_t chunk_count; /* in all of them */
    ARRAY(gpu_cluster) clusters;
    ARRAY(pending_copy) copies;
    trl_lod_buckets buckets;
    byte_array packed, last_packed;
    uint64_t bins_offset;
    VkPipeline bound;
};

static inline vec4 vec4_of(vector v, double w) {
    return (vec4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}

/* flight.c: a frame is read, begun as far as its shadow maps, ended, and landed once it has run. */
trl_status flight_read(const trl_renderer *r, flight *f, const trl_frame *frame,
                       const trl_draw *draw, trl_error *error);
trl_status flight_begin(trl_renderer *r, flight *f, trl_error *error);
trl_status flight_end(trl_renderer *r, trl_error *error);
trl_status flight_land(trl_renderer *r, flight *f, bool *overflowed, trl_error *error);

/* budget.c. The first leaves a submission open, with the plan made and its resources fitted. */
trl_status plan_within_budget(trl_renderer *r, trl_error *error);
trl_status resize_pool(trl_renderer *r, uint64_t slots, trl_error *error);
void forget_gpu_state(trl_renderer *r);

/* compile_ahead.c */
trl_status compile_ahead(trl_renderer *r, trl_error *error);

/* constants.c */
void constants_for_world(trl_renderer *r);
void constants_for_frame(trl_renderer *r);
void constants_for_sample(trl_renderer *r, uint32_t sample);

/* cascades.c */
void cascades_fit(trl_renderer *r, double nearest, double farthest);

/* realize.c */
trl_status realize_need(trl_renderer *r, trl_error *error);
trl_status realize_queue(trl_renderer *r, trl_error *error);
bool realize_save(trl_renderer *r);
trl_status realize_restore(trl_renderer *r, trl_error *error);
void realize_clear(trl_renderer *r);
trl_status realize_record(trl_renderer *r, trl_error *error);
#define SLOT_BYTES (CHUNK_TILE_TEXELS * 8 + CHUNK_VERTICES * 16)

/* chunk_lists.c */
trl_status list_chunks(trl_renderer *r, trl_error *error);

/* model_store.c */
trl_status models_need(trl_renderer *r, trl_error *error);
trl_status models_upload(trl_renderer *r, trl_error *error);
void models_free(trl_renderer *r);

/* batch_culling.c: brings r->batches up to date, and says which lists draw each. */
trl_status cull_batches(trl_renderer *r, trl_error *error);

/* cluster_lists.c */
trl_status list_clusters(trl_renderer *r, trl_error *error);

/* instance_heap.c */
uint64_t heap_block_bytes(size_t instances);
void heap_let_go(instance_heap *heap, listed_batch *listed);
void pack_instances(const trl_mat4 *matrices, size_t count, uint8_t *to);
trl_status instances_upload(trl_renderer *r, trl_error *error);
void heap_free(trl_renderer *r);

/* frame.c */
trl_status frame_need_targets(trl_renderer *r, trl_error *error);
trl_status frame_need_lists(trl_renderer *r, trl_error *error);
trl_status frame_record_geometry(trl_renderer *r, trl_error *error);
trl_status frame_record_shading(trl_renderer *r, trl_error *error);

/* targets.c */
trl_status targets_need(trl_renderer *r, trl_error *error);
void targets_copy_shadows(trl_renderer *r);
void targets_copy(trl_renderer *r);
void targets_describe(trl_renderer *r);

/* record.c: the small steps that passes share. */
void record_bindings(trl_renderer *r);
void record_rebinding(trl_renderer *r);
void record_constants(trl_renderer *r);
void record_time(trl_renderer *r, trl_pass ended);
void record_mark(trl_renderer *r, trl_pass ended);
trl_status record_program(trl_renderer *r, program which, uint32_t features, gpu_push push,
                          trl_error *error);
trl_status record_dispatch(trl_renderer *r, program which, uint32_t features, gpu_push push,
                           uint32_t groups, trl_error *error);
trl_status record_over_image(trl_renderer *r, program which, gpu_push push, uint32_t width,
                             uint32_t height, uint32_t layers, trl_error *error);

/* occlusion.c */
uint64_t lay_out_pyramids(trl_renderer *r);
trl_status build_camera_pyramid(trl_renderer *r, trl_error *error);
trl_status build_receiver_pyramids(trl_renderer *r, trl_error *error);

/* Each draws one phase. */
trl_status raster_in_compute(trl_renderer *r, uint32_t phase, trl_error *error);
trl_status raster_in_hardware(trl_renderer *r, uint32_t phase, trl_error *error);

#endif
