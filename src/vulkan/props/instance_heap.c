#include "vulkan/props/instance_heap.h"

#include <string.h>

/* Blocks are whole units. The first 16 classes are of 1 to 16 units, and after them come eight to
 * each doubling, so that a freed block soon finds another use. */
#define UNIT_BYTES 64u
#define EXACT_CLASSES 16u
#define CLASSES_PER_DOUBLING 8u
#define CLASS_BITS 4u /* that are kept of a size: the leading one and three more */

/* Packing is put off while the heap is within this many times the bytes that it keeps. */
#define MOST_SPREAD 1.5
/* A block may be idle for so many frames, or for twice as many as there are cameras in one call. */
#define IDLE_FRAMES 8u

#define INSTANCES_PER_JOB 4096u

static uint32_t size_class(uint64_t bytes) {
    uint64_t units = MAX(1, (bytes + UNIT_BYTES - 1) / UNIT_BYTES);
    uint32_t shift = 0;
    if (units > EXACT_CLASSES)
        shift = 64 - (uint32_t)__builtin_clzll(units - 1) - CLASS_BITS;
    return CLASSES_PER_DOUBLING * shift + (uint32_t)((units - 1) >> shift);
}

static uint64_t class_bytes(uint32_t number) {
    uint32_t shift = 0;
    if (number >= EXACT_CLASSES)
        shift = MIN(number, SIZE_CLASSES - 1) / CLASSES_PER_DOUBLING - 1;
    uint64_t units = (uint64_t)(number - CLASSES_PER_DOUBLING * shift + 1) << shift;
    return units * UNIT_BYTES;
}

void heap_register(instance_heap *heap, gpu_memory *memory) {
    heap->buffer = (gpu_buffer){.sizing = SIZE_GROWS, .per_frame = true, .keeps_contents = true};
    memory_add_buffer(memory, &heap->buffer);
    list_clear(&heap->idle);
}

uint64_t heap_block_bytes(size_t instances, uint32_t traits) {
    return class_bytes(size_class(instances * instance_bytes(traits)));
}

void heap_begin_frame(instance_heap *heap) {
    heap->copies.count = 0;
    heap->bucket_bytes = 0;
}

static void free_all_blocks(instance_heap *heap, const trl_host *host) {
    for (size_t k = 0; k < heap->blocks.capacity; k++)
        host_free(host, heap->blocks.entries[k].value);
    map_free(host, &heap->blocks);
    for (size_t k = 0; k < SIZE_CLASSES; k++)
        while (heap->free_blocks[k]) {
            heap_block *first = heap->free_blocks[k];
            heap->free_blocks[k] = first->next;
            host_free(host, first);
        }
    list_clear(&heap->idle);
    heap->idle_bytes = 0;
    heap->top = 0;
}

void heap_free(instance_heap *heap, const trl_host *host) {
    free_all_blocks(heap, host);
    ARRAY_FREE(host, &heap->copies);
    ARRAY_FREE(host, &heap->writes);
}

void heap_let_go(instance_heap *heap, listed_batch *listed) {
    heap_block *block = listed->held;
    if (!block)
        return;
    list_move_last(&heap->idle, &block->idle);
    block->idle_since = heap->frame;
    heap->idle_bytes += class_bytes(block->size_class);
    listed->held = NULL;
}

static void end_idleness(instance_heap *heap, heap_block *block) {
    list_remove(&block->idle);
    heap->idle_bytes -= class_bytes(block->size_class);
}

static void give_block(listed_batch *listed, heap_block *block) {
    listed->held = block;
    listed->offset = block->offset;
}

static void free_idle_block(instance_heap *heap, heap_block *block) {
    end_idleness(heap, block);
    map_remove(&heap->blocks, block->key);
    block->next = heap->free_blocks[block->size_class];
    heap->free_blocks[block->size_class] = block;
}

static heap_block *longest_idle(const instance_heap *heap) {
    return list_empty(&heap->idle) ? NULL : CONTAINER_OF(heap->idle.next, heap_block, idle);
}

uint64_t heap_roomy_bytes(const instance_heap *heap, const batch_array *batches,
                          uint64_t kept_bytes) {
    if (!heap->buffer.filled)
        return kept_bytes;
    uint64_t wanted = kept_bytes + heap->idle_bytes;
    uint64_t unpacked = heap->top;
    for (size_t k = 0; k < batches->count; k++) {
        const listed_batch *listed = &batches->items[k];
        if (!listed->kept || listed->held)
            continue;
        const heap_block *block = map_get(&heap->blocks, listed->key);
        if (block)
            wanted -= class_bytes(block->size_class);
        if (!block || block->revision != listed->revision)
            unpacked += listed->bytes;
    }
    return (double)unpacked <= MOST_SPREAD * (double)wanted ? MAX(unpacked, wanted) : wanted;
}

/* Batches take their idle blocks back, unless they have changed. Blocks that have been idle for too
 * long are freed. Says whether any batch is still to be sent. */
static bool sweep(instance_heap *heap, batch_array *batches, uint64_t idle_frames) {
    bool lacking = false;
    for (size_t k = 0; k < batches->count; k++) {
        listed_batch *listed = &batches->items[k];
        if (!listed->kept)
            heap_let_go(heap, listed);
        if (!listed->kept || listed->held)
            continue;
        heap_block *block = map_get(&heap->blocks, listed->key);
        if (block && block->revision == listed->revision) {
            end_idleness(heap, block);
            give_block(listed, block);
            continue;
        }
        if (block)
            free_idle_block(heap, block);
        lacking = true;
    }
    while (longest_idle(heap) && longest_idle(heap)->idle_since + idle_frames <= heap->frame)
        free_idle_block(heap, longest_idle(heap));
    return lacking;
}

/* Makes a free block of fresh room. False when out of memory. */
static bool add_free_block(instance_heap *heap, uint32_t number, const trl_host *host) {
    heap_block *block = NEW(host, heap_block, 1);
    if (!block)
        return false;
    block->offset = heap->top;
    block->size_class = number;
    heap->top += class_bytes(number);
    heap->free_blocks[number] = block;
    return true;
}

/* Takes a free block of the size, or fresh room, or an idle block, or failing those a larger block.
 * Leaves listed->held NULL if there is none. */
static trl_status place(instance_heap *heap, listed_batch *listed, const trl_host *host,
                        trl_error *error) {
    uint32_t number = size_class(listed->bytes);
    bool has_room = heap->top + listed->bytes <= heap->buffer.held.size;
    if (!heap->free_blocks[number] && has_room && !add_free_block(heap, number, host))
        return FAIL_MEMORY(error);
    while (!heap->free_blocks[number] && longest_idle(heap))
        free_idle_block(heap, longest_idle(heap));
    while (number < SIZE_CLASSES && !heap->free_blocks[number])
        number++;
    if (number == SIZE_CLASSES)
        return TRL_OK;
    heap_block *block = heap->free_blocks[number];
    if (!map_put(host, &heap->blocks, listed->key, block))
        return FAIL_MEMORY(error);
    heap->free_blocks[number] = block->next;
    block->next = NULL;
    block->key = listed->key;
    block->revision = listed->revision;
    give_block(listed, block);
    return TRL_OK;
}

/* Takes staging memory for a copy, and lists it. */
static trl_status stage(instance_heap *heap, pending_copy *copy, gpu *g, trl_error *error) {
    TRY(commands_stage(&g->commands, copy->size, &copy->from, error));
    return ARRAY_PUSH(g->device.host, &heap->copies, *copy) ? TRL_OK : FAIL_MEMORY(error);
}

static trl_status write_some(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const pending_write *writes = user;
    for (const pending_write *w = writes + first; w < writes + first + count; w++)
        instance_rows_write(&w->rows, w->first, w->first, w->count);
    return TRL_OK;
}

static void write_all(const instance_heap *heap, const gpu *g) {
    uint64_t instances = 0;
    for (size_t k = 0; k < heap->writes.count; k++)
        instances += heap->writes.items[k].count;
    size_t grain = divide_up(heap->writes.count, MAX(instances / INSTANCES_PER_JOB, 1));
    (void)jobs_for(g->jobs, heap->writes.count, MAX(grain, 1), write_some, heap->writes.items,
                   NULL);
}

/* False when out of memory. */
static bool list_writes(instance_heap *heap, instance_rows rows, const trl_host *host) {
    for (size_t first = 0; first < rows.count; first += INSTANCES_PER_JOB) {
        pending_write piece = {rows, first, MIN(rows.count - first, INSTANCES_PER_JOB)};
        if (!ARRAY_PUSH(host, &heap->writes, piece))
            return false;
    }
    return true;
}

/* Sets *all_fit to false, and stops, if the buffer is too broken up to hold them. */
static trl_status stage_new(instance_heap *heap, batch_array *batches, const shot *s, gpu *g,
                            bool *all_fit, trl_error *error) {
    for (size_t k = 0; k < batches->count; k++) {
        listed_batch *listed = &batches->items[k];
        if (!listed->kept || listed->held)
            continue;
        TRY(place(heap, listed, g->device.host, error));
        if (!listed->held) {
            *all_fit = false;
            break;
        }
        /* With the rest of its block, so that it can be joined to the next. */
        pending_copy copy = {.offset = listed->offset, .size = listed->bytes};
        TRY(stage(heap, &copy, g, error));
        instance_rows rows = {&s->drawn.batches[k], listed->traits, s->moves_seen, copy.from.bytes,
                              listed->count};
        if (!list_writes(heap, rows, g->device.host))
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

/* An empty heap always holds them, since the buffer is at least the sum of their blocks. */
trl_status heap_stage_resident(instance_heap *heap, batch_array *batches, const shot *s, gpu *g,
                               trl_error *error) {
    heap->frame += s->drawn.camera_count;
    do {
        if (!heap->buffer.filled) {
            free_all_blocks(heap, g->device.host);
            heap->copies.count = 0;
            for (size_t k = 0; k < batches->count; k++)
                batches->items[k].held = NULL;
        }
        heap->writes.count = 0;
        bool all_fit = true;
        if (sweep(heap, batches, MAX(IDLE_FRAMES, 2 * s->cameras)))
            TRY(stage_new(heap, batches, s, g, &all_fit, error));
        heap->buffer.filled = all_fit;
    } while (!heap->buffer.filled);
    write_all(heap, g);
    return TRL_OK;
}

static bool same_foot(const trl_mat4 *a, const trl_mat4 *b) {
    return a->m[3][0] == b->m[3][0] && a->m[3][1] == b->m[3][1] && a->m[3][2] == b->m[3][2];
}

trl_status heap_stage_bucket(instance_heap *heap, instance_rows rows, const trl_mat4 *instances,
                             gpu *g, uint64_t *offset, trl_error *error) {
    pending_copy copy = {.offset = heap->bucket_bytes,
                         .size = align_16(rows.count * instance_bytes(rows.traits))};
    TRY(stage(heap, &copy, g, error));
    rows.bytes = copy.from.bytes;
    /* A bucket keeps its cluster's order, and instances at one place share a bucket. */
    const trl_mat4 *all = rows.source->batch->instances.items;
    for (size_t k = 0, found = 0; found < rows.count; k++) {
        size_t run = 0;
        while (found + run < rows.count && same_foot(&all[k + run], &instances[found + run]))
            run++;
        if (run)
            instance_rows_write(&rows, found, k, run);
        found += run;
        k += run;
    }
    *offset = copy.offset;
    heap->bucket_bytes += copy.size;
    return TRL_OK;
}

static bool follows(const pending_copy *next, const pending_copy *before) {
    return next->from.buffer == before->from.buffer &&
           next->from.offset == before->from.offset + before->size &&
           next->offset == before->offset + before->size;
}

/* Copies that follow each other at both ends become one. */
void heap_record(const instance_heap *heap, recorder *to) {
    size_t k = 0;
    while (k < heap->copies.count) {
        pending_copy joined = heap->copies.items[k];
        for (k++; k < heap->copies.count && follows(&heap->copies.items[k], &joined); k++)
            joined.size += heap->copies.items[k].size;
        record_copy(to, &heap->buffer, joined.offset, joined.from, joined.size);
    }
}
