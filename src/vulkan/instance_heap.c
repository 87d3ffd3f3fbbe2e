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
            next = b->next_free;
            host_free(r->host, b);
        }
    map_free(r->host, &heap->batches);
    *heap = (instance_heap){0};
}

/* Frees the blocks of batches that have gone or outgrown them, and says whether any is new. */
static bool sweep(trl_renderer *r) {
    instance_heap *heap = &r->heap;
    size_t kept = 0;
    for (listed_batch *listed = r->batches.items; listed < r->batches.items + r->batches.count;
         listed++) {
        const batch *b = listed->source->batch;
        listed->held = map_get(&heap->batches, b->key);
        if (listed->held && listed->held->revision != b->revision &&
            listed->held->size_class != size_class(b->instances.count))
            listed->held = NULL;
        if (listed->held)
            listed->held->seen = r->frames_drawn, kept++;
    }
    for (size_t k = 0; k < heap->batches.capacity && heap->batches.count > kept;) {
        resident_batch *held = heap->batches.entries[k].value;
        if (!held || held->seen == r->frames_drawn) {
            k++;
            continue;
        }
        map_remove(&heap->batches, held->key);
        held->next_free = heap->free_blocks[held->size_class];
        heap->free_blocks[held->size_class] = held;
    }
    return kept < r->batches.count;
}

/* Sets *fits to false if the free blocks are of the wrong sizes and the buffer has no more room. */
static trl_status place_new(trl_renderer *r, bool *fits, trl_error *error) {
    instance_heap *heap = &r->heap;
    for (listed_batch *listed = r->batches.items;
         listed < r->batches.items + r->batches.count && *fits; listed++) {
        if (listed->held)
            continue;
        const batch *b = listed->source->batch;
        uint32_t number = size_class(b->instances.count);
        resident_batch *reused = heap->free_blocks[number],
                       *held = reused ? reused : NEW(r->host, resident_batch, 1);
        if (!held || !map_put(r->host, &heap->batches, b->key, held)) {
            if (!reused)
                host_free(r->host, held);
            return FAIL_MEMORY(error);
        }
        heap->free_blocks[number] = held->next_free;
        *held =
            (resident_batch){b->key,          b->revision - 1, reused ? held->offset : heap->top,
                             r->frames_drawn, number,          NULL};
        heap->top += reused ? 0 : class_bytes(number);
        *fits = heap->top <= r->memory.held[INSTANCES].size;
        listed->held = held;
    }
    return TRL_OK;
}

static trl_status upload_resident(trl_renderer *r, trl_error *error) {
    for (bool fits = false; !fits; r->memory.filled[INSTANCES] = fits) {
        if (!r->memory.filled[INSTANCES])
            heap_free(r);
        fits = true;
        if (sweep(r))
            TRY(place_new(r, &fits, error));
    }
    for (const listed_batch *listed = r->batches.items;
         listed < r->batches.items + r->batches.count; listed++) {
        const batch *b = listed->source->batch;
        for (uint32_t k = 0; k < listed->cluster_count; k++)
            r->clusters.items[listed->first_cluster + k].instances = listed->held->offset;
        if (listed->held->revision == b->revision)
            continue;
        size_t count = b->instances.count;
        pending_copy copy = {.offset = listed->held->offset, .size = count * INSTANCE_BYTES};
        TRY(commands_stage(&r->ring, copy.size, &copy.from, error));
        pack_instances(b->instances.items, count, copy.from.bytes);
        memcpy(copy.from.bytes + copy.size - count * sizeof(uint32_t), b->ids.items,
               count * sizeof(uint32_t));
        if (!ARRAY_PUSH(r->host, &r->copies, copy))
            return FAIL_MEMORY(error);
        listed->held->revision = b->revision;
    }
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
