/* Getting instances to the GPU. Resident batches are sent only when they change. */
#include "vulkan/renderer.h"

#include <string.h>

/* Eight sizes to each doubling, so that a freed block soon finds another use. */
static uint32_t size_class(size_t instances) {
    uint64_t units = MAX(1, ((uint64_t)instances * INSTANCE_BYTES + 63) / 64);
    uint32_t shift = units <= 16 ? 0 : (uint32_t)(60 - __builtin_clzll(units - 1));
    return 8 * shift + (uint32_t)((units - 1) >> shift);
}

static uint64_t class_bytes(uint32_t number) {
    uint32_t shift = number < 16 ? 0 : MIN(number, SIZE_CLASSES - 1) / 8 - 1;
    return (uint64_t)(number - 8 * shift + 1) * 64 << shift;
}

uint64_t heap_block_bytes(size_t instances) {
    return class_bytes(size_class(instances));
}

void pack_instances(const trl_mat4 *matrices, size_t count, uint8_t *to) {
    vec4 *rows = (vec4 *)to;
    for (const trl_mat4 *m = matrices; m < matrices + count; m++)
        for (int row = 0; row < 3; row++)
            *rows++ = (vec4){m->m[0][row], m->m[1][row], m->m[2][row], m->m[3][row]};
}

void heap_free(trl_renderer *r) {
    instance_heap *heap = &r->heap;
    for (size_t k = 0; k < heap->batches.capacity; k++)
        host_free(r->host, heap->batches.entries[k].value);
    for (size_t k = 0; k < SIZE_CLASSES; k++)
        for (resident_batch *b = heap->free_blocks[k], *next; b; b = next) {
            next = b->next;
            host_free(r->host, b);
        }
    map_free(r->host, &heap->batches);
    *heap = (instance_heap){0};
    for (size_t k = 0; k < r->batches.count; k++)
        r->batches.items[k].held = NULL;
}

void heap_let_go(instance_heap *heap, listed_batch *listed) {
    if (!listed->held)
        return;
    listed->held->used = false, listed->held->next = heap->let_go;
    heap->let_go = listed->held;
    listed->held = NULL;
}

/* Batches that only moved in the list take their blocks back, and the rest of the blocks are freed.
 * Says whether any batch is still to be sent. */
static bool sweep(trl_renderer *r) {
    instance_heap *heap = &r->heap;
    bool lacking = false;
    for (listed_batch *b = r->batches.items; b < r->batches.items + r->batches.count; b++) {
        if (!b->kept)
            heap_let_go(heap, b);
        if (!b->kept || b->held)
            continue;
        resident_batch *held = map_get(&heap->batches, b->key);
        if (held && held->revision == b->revision)
            b->held = held, b->offset = held->offset, held->used = true;
        lacking |= !b->held;
    }
    for (resident_batch *held; (held = heap->let_go);) {
        heap->let_go = held->next;
        if (held->used)
            continue;
        map_remove(&heap->batches, held->key);
        held->next = heap->free_blocks[held->size_class];
        heap->free_blocks[held->size_class] = held;
    }
    return lacking;
}

/* Takes a free block of the size, or fresh room, or failing that a larger block. Leaves b->held
 * NULL if there is none. */
static trl_status place(trl_renderer *r, listed_batch *b, trl_error *error) {
    instance_heap *heap = &r->heap;
    uint32_t number = size_class(b->count);
    bool fresh =
        !heap->free_blocks[number] && heap->top + b->bytes <= r->memory.held[INSTANCES].size;
    while (!fresh && !heap->free_blocks[number])
        if (++number == SIZE_CLASSES)
            return TRL_OK;
    resident_batch *held = fresh ? NEW(r->host, resident_batch, 1) : heap->free_blocks[number];
    if (!held || !map_put(r->host, &heap->batches, b->key, held)) {
        if (fresh)
            host_free(r->host, held);
        return FAIL_MEMORY(error);
    }
    heap->free_blocks[number] = held->next;
    b->held = held, b->offset = fresh ? heap->top : held->offset;
    *held = (resident_batch){b->key, b->revision, b->offset, number, true, NULL};
    heap->top += fresh ? b->bytes : 0;
    return TRL_OK;
}

static trl_status send(trl_renderer *r, const batch *b, uint64_t offset, trl_error *error) {
    size_t count = b->instances.count;
    pending_copy copy = {.offset = offset, .size = count * INSTANCE_BYTES};
    TRY(commands_stage(&r->ring, copy.size, &copy.from, error));
    pack_instances(b->instances.items, count, copy.from.bytes);
    memcpy(copy.from.bytes + copy.size - count * sizeof(uint32_t), b->ids.items,
           count * sizeof(uint32_t));
    return ARRAY_PUSH(r->host, &r->copies, copy) ? TRL_OK : FAIL_MEMORY(error);
}

/* Sets *fits to false if the buffer is too broken up to hold them. */
static trl_status send_new(trl_renderer *r, bool *fits, trl_error *error) {
    for (size_t k = 0; k < r->batches.count && *fits; k++) {
        listed_batch *b = &r->batches.items[k];
        if (!b->kept || b->held)
            continue;
        TRY(place(r, b, error));
        if ((*fits = b->held))
            TRY(send(r, r->view->batches.items[k].batch, b->offset, error));
    }
    return TRL_OK;
}

static trl_status upload_resident(trl_renderer *r, trl_error *error) {
    for (bool fits = false; !fits; r->memory.filled[INSTANCES] = fits) {
        if (!r->memory.filled[INSTANCES])
            heap_free(r), r->copies.count = 0;
        fits = true;
        if (sweep(r))
            TRY(send_new(r, &fits, error));
    }
    for (const listed_batch *b = r->batches.items; b < r->batches.items + r->batches.count; b++)
        for (uint32_t k = 0; k < b->cluster_count; k++)
            r->clusters.items[b->first_cluster + k].instances = b->offset;
    return TRL_OK;
}

trl_status instances_upload(trl_renderer *r, trl_error *error) {
    if (r->desc.instancing == TRL_INSTANCING_GPU)
        TRY(upload_resident(r, error));
    for (size_t k = 0; k < r->clusters.count; k++)
        r->clusters.items[k].instances += r->memory.held[INSTANCES].address;
    for (size_t k = 0; k < r->copies.count;) {
        pending_copy run = r->copies.items[k++];
        for (const pending_copy *next;
             k < r->copies.count && (next = &r->copies.items[k])->from.buffer == run.from.buffer &&
             next->from.offset == run.from.offset + run.size &&
             next->offset == run.offset + run.size;
             k++)
            run.size += next->size;
        resources_copy(&r->memory, INSTANCES, run.offset, &run.from, run.size);
    }
    return TRL_OK;
}
