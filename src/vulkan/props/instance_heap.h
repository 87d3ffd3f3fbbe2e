/* Getting instances to the GPU. Resident batches stay there, in blocks of a few sizes, and are sent
 * only when they change. A block outlasts its last use by some frames, for cameras that take turns.
 * Buckets are sent anew for each frame. */
#ifndef VULKAN_PROPS_INSTANCE_HEAP_H
#define VULKAN_PROPS_INSTANCE_HEAP_H

#include "base/list.h"
#include "vulkan/gpu/recorder.h"
#include "vulkan/props/instance_rows.h"
#include "vulkan/props/listed_batch.h"

#define SIZE_CLASSES 256

typedef struct heap_block {
    uint64_t key, revision; /* of the batch that it holds */
    uint64_t offset;        /* bytes */
    uint32_t size_class;
    list idle;               /* while no listed batch holds it */
    uint64_t idle_since;     /* a frame */
    struct heap_block *next; /* among the free */
} heap_block;

typedef struct pending_copy {
    staged from;
    uint64_t offset, size;
} pending_copy;

/* A share of the work of filling the staging memory. */
typedef struct pending_write {
    instance_rows rows;
    size_t first, count;
} pending_write;

typedef struct instance_heap {
    gpu_buffer buffer;
    ARRAY(pending_copy) copies; /* that this frame is to record */
    ARRAY(pending_write) writes;
    uint64_t bucket_bytes; /* that this frame has staged */

    map blocks; /* by the batch's key */
    heap_block *free_blocks[SIZE_CLASSES];
    list idle; /* the longest idle first */
    uint64_t idle_bytes;
    uint64_t frame; /* how many have been staged, a camera's each */
    uint64_t top;   /* no block lies past this many bytes */
} instance_heap;

void heap_register(instance_heap *heap, gpu_memory *memory);

/* The room that a resident batch takes. */
uint64_t heap_block_bytes(size_t instances, uint32_t traits);

/* Forgets the copies and buckets of the frame before. */
void heap_begin_frame(instance_heap *heap);

/* Takes a batch's block from it. The block is idle until an upload finds the same batch in the
 * list, or frees it. */
void heap_let_go(instance_heap *heap, listed_batch *listed);

/* The size at which the idle blocks can stay, and the new batches are sure to fit without moving
 * the others, which would mean sending them all again. Large gaps are not paid for. */
uint64_t heap_roomy_bytes(const instance_heap *heap, const batch_array *batches,
                          uint64_t kept_bytes);

/* Gives each kept batch a block, and stages the new ones. The buffer must have been fitted. */
trl_status heap_stage_resident(instance_heap *heap, batch_array *batches, const shot *s, gpu *g,
                               trl_error *error);

/* Stages copies of some of a batch's instances, in its order, and says where they will lie. `rows`
 * has all but its bytes. */
trl_status heap_stage_bucket(instance_heap *heap, instance_rows rows, const trl_mat4 *instances,
                             gpu *g, uint64_t *offset, trl_error *error);

/* Copies all that is staged. */
void heap_record(const instance_heap *heap, recorder *to);

void heap_free(instance_heap *heap, const trl_host *host);

#endif
