/* Sending new chunks to realize.comp, and the pool that they go to. */
#include "vulkan/renderer.h"

#include <string.h>

#define QUAD_INDICES 6
#define TOPOLOGY_WORDS (TOPOLOGY_QUAD_INDICES + QUAD_INDICES)

static uint64_t header_bytes(size_t chunks) {
    return align_16(chunks * (sizeof(trl_chunk_gpu) + sizeof(uint32_t)));
}

static uint64_t input_bytes(const terrain *t) {
    uint64_t size = header_bytes(t->uploads.count);
    for (size_t k = 0; k < t->uploads.count; k++)
        size += t->uploads.items[k].count * sizeof(uint32_t);
    return size;
}

trl_status realize_need(trl_renderer *r, trl_error *error) {
    resource_set *m = &r->memory;
    uint64_t largest = 0;
    for (size_t k = 0; k < r->unrealized.count; k++)
        largest = MAX(largest, r->unrealized.items[k].size);
    resources_need(m, FRAME_BLOCK, sizeof(gpu_frame));
    resources_need(m, TOPOLOGY, TOPOLOGY_WORDS * sizeof(uint32_t));
    resources_need(m, TILES, (uint64_t)r->slots * CHUNK_TILE_TEXELS * 8);
    resources_need(m, REALIZE_INPUT, largest);
    return resources_need_image(
        m, VERTEX_POOL,
        (image_shape){VK_FORMAT_R32G32B32A32_SFLOAT, VERTEX_POOL_WIDTH,
                      divide_up((uint64_t)r->slots * CHUNK_VERTICES, VERTEX_POOL_WIDTH), 0, 1,
                      VK_IMAGE_USAGE_STORAGE_BIT},
        error);
}

static trl_status upload_topology(trl_renderer *r, trl_error *error) {
    uint32_t words[TOPOLOGY_WORDS] = {0}, *indices = words + TOPOLOGY_CHUNK_INDICES;
    for (uint32_t i = 0; i <= CHUNK_RES; i++)
        for (uint32_t j = 0; i + j <= CHUNK_RES; j++)
            words[grid_index(CHUNK_RES, i, j)] = i | j << 8;
    for (uint32_t k = 0; k < 3 * (CHUNK_RES + 1); k++)
        words[CHUNK_GRID_VERTICES + k] =
            words[edge_index(CHUNK_RES, k / (CHUNK_RES + 1), k % (CHUNK_RES + 1))] |
            (k / (CHUNK_RES + 1) + 1) << 16;
    trl_chunk_indices(CHUNK_RES, indices);
    for (uint32_t k = 0; k < 3 * CHUNK_TRIANGLES; k++) {
        uint32_t record = words[indices[k]];
        words[TOPOLOGY_CORNERS + k / 3] |= indices[k] << k % 3 * 8;
        words[TOPOLOGY_PLACES + k / 3] |= ((record & 31) | (record >> 8 & 31) << 5) << k % 3 * 10;
    }
    memcpy(words + TOPOLOGY_QUAD_INDICES, (uint32_t[QUAD_INDICES]){0, 2, 1, 1, 2, 3},
           sizeof(uint32_t[QUAD_INDICES]));
    r->memory.filled[TOPOLOGY] = true;
    return resources_upload(&r->memory, TOPOLOGY, 0, words, sizeof words, error);
}

static void count_work(new_chunks *queued, const uint32_t *words) {
    const chunk_job *chunk = (const chunk_job *)words;
    const uint32_t reliefs[] = {chunk->land, chunk->detail};
    uint64_t samples = (uint64_t)(chunk->samples + 1) * (chunk->samples + 2) / 2;
    queued->samples += samples;
    for (size_t k = 0; k < COUNT_OF(reliefs); k++) {
        const relief_job *relief = (const relief_job *)(words + reliefs[k]);
        queued->octaves += reliefs[k] ? samples * (relief->last - relief->first) : 0;
    }
}

trl_status realize_queue(trl_renderer *r, trl_error *error) {
    const terrain *t = &r->view->terrain;
    size_t count = r->plan->new_chunk_count;
    if (!count)
        return TRL_OK;
    new_chunks queued = {.size = input_bytes(t), .count = (uint32_t)count};
    TRY(commands_stage(&r->ring, queued.size, &queued.from, error));
    memcpy(queued.from.bytes, r->plan->new_chunks, count * sizeof(trl_chunk_gpu));
    uint32_t *starts = (uint32_t *)(queued.from.bytes + count * sizeof(trl_chunk_gpu));
    for (size_t k = 0, next = header_bytes(count); k < count; k++) {
        const terrain_upload *upload = &t->uploads.items[k];
        starts[k] = (uint32_t)(next / sizeof(uint32_t));
        memcpy(queued.from.bytes + next, upload->words, upload->count * sizeof(uint32_t));
        next += upload->count * sizeof(uint32_t);
        count_work(&queued, upload->words);
    }
    return ARRAY_PUSH(r->host, &r->unrealized, queued) ? TRL_OK : FAIL_MEMORY(error);
}

trl_status realize_record(trl_renderer *r, trl_error *error) {
    if (!r->memory.filled[TOPOLOGY])
        TRY(upload_topology(r, error));
    for (size_t k = 0; k == 0 || k < r->unrealized.count; k++) {
        new_chunks queued = k < r->unrealized.count ? r->unrealized.items[k] : (new_chunks){0};
        resources_copy(&r->memory, REALIZE_INPUT, 0, &queued.from, queued.size);
        record_mark(r, TRL_PASS_UPLOAD);
        TRY(record_dispatch(r, PROGRAM_REALIZE, r->features, (gpu_push){.count = queued.count},
                            queued.count, error));
        record_mark(r, TRL_PASS_REALIZE);
        trl_picture *p = &r->now->picture;
        p->chunks_realized += queued.count, p->samples_realized += queued.samples,
            p->octaves_realized += queued.octaves;
    }
    return TRL_OK;
}

/* The chunks of a dropped submission go with the next, so that the cache stays true. False when out
 * of memory. */
bool realize_save(trl_renderer *r) {
    for (size_t k = 0; k < r->unrealized.count; k++) {
        new_chunks *queued = &r->unrealized.items[k];
        if (queued->saved)
            continue;
        if (!(queued->saved = NEW_RAW(r->host, uint8_t, queued->size)))
            return false;
        memcpy(queued->saved, queued->from.bytes, queued->size);
    }
    return true;
}

trl_status realize_restore(trl_renderer *r, trl_error *error) {
    for (size_t k = 0; k < r->unrealized.count; k++) {
        new_chunks *queued = &r->unrealized.items[k];
        TRY(commands_stage(&r->ring, queued->size, &queued->from, error));
        memcpy(queued->from.bytes, queued->saved, queued->size);
        host_free(r->host, queued->saved);
        queued->saved = NULL;
    }
    return TRL_OK;
}

void realize_clear(trl_renderer *r) {
    for (; r->unrealized.count; r->unrealized.count--)
        host_free(r->host, r->unrealized.items[r->unrealized.count - 1].saved);
}
