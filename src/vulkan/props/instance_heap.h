/* Getting instances to the GPU. Resident batches stay there, in blocks of a few sizes, and are sent
 * only when they change. Buckets are sent anew for each frame. */
#ifndef VULKAN_PROPS_INSTANCE_HEAP_H
#define VULKAN_PROPS_INSTANCE_HEAP_H

#include "vulkan/gpu/recorder.h"
#include "vulkan/props/listed_batch.h"

#define SIZE_CLASSES 256

typedef struct heap_block {
    uint64_t key, revision; /* of the batch that it holds */
    uint64_t offset;        /* bytes */
    uint32_t size_class;
    bool used;
    struct heap_block *next; /* among the free, or among those let go */
} heap_block;

typedef struct pending_copy {
    staged from;
    uint64_t offset, size;
} pending_copy;

typedef struct instance_heap {
    gpu_buffer buffer;
    ARRAY(pending_copy) copies; /* that this frame is to record */
    uint64_t bucket_bytes;      /* that this frame has staged */

    map blocks; /* by the batch's key */
    heap_block *free_blocks[SIZE_CLASSES];
    heap_block *let_go; /* since the last upload; most are taken up again */
    uint64_t top;       /* no block lies past this many bytes */
} instance_heap;

/* The room that a resident batch takes. */
uint64_t heap_block_bytes(size_t instances);

/* Forgets the copies and buckets of the frame before. */
void heap_begin_frame(instance_heap *heap);

/* Takes a batch's block from it. The block is freed at the next upload, unless that finds the same
 * batch elsewhere in the list. */
void heap_let_go(instance_heap *heap, listed_batch *listed);

/* Gives each kept batch a block, and stages the new ones. The buffer must have been fitted. */
trl_status heap_stage_resident(instance_heap *heap, batch_array *batches, const drawing *drawn,
                               gpu *g, trl_error *error);

/* Stages some of the instances of `source`, in its order, and says where they will lie. */
trl_status heap_stage_bucket(instance_heap *heap, const batch *source, const trl_mat4 *instances,
                             size_t count, gpu *g, uint64_t *offset, trl_error *error);

/* Copies all that is staged. */
void heap_record(const instance_heap *heap, recorder *to);

void heap_free(instance_heap *heap, const trl_host *host);

#endif
