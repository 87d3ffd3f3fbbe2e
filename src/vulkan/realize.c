/* Sending new chunks to realize.comp, and the pool that they go to. */
#include "vulkan/renderer.h"

#include <string.h>

#define QUAD_INDICES 6
#define TOPOLOGY_WORDS (CHUNK_VERTICES + CHUNK_TRIANGLES + 3 * CHUNK_TRIANGLES + QUAD_INDICES)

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
    resources_need(m, FRAME_BLOCK, sizeof(gpu_frame));
    resources_need(m, TOPOLOGY, TOPOLOGY_WORDS * sizeof(uint32_t));
    resources_need(m, TILES, (uint64_t)r->slots * CHUNK_TILE_TEXELS * 8);
    resources_need(m, REALIZE_INPUT, r->view ? input_bytes(&r->view->terrain) : 0);
    return resources_need_image(
        m, VERTEX_POOL,
        (image_shape){VK_FORMAT_R32G32B32A32_SFLOAT, VERTEX_POOL_WIDTH,
                      divide_up((uint64_t)r->slots * CHUNK_VERTICES, VERTEX_POOL_WIDTH), 0, 1,
                      VK_IMAGE_USAGE_STORAGE_BIT},
        error);
}

/* terrain.glsl describes the first two parts. Indices for the hardware follow: a chunk's, and a
 * quad's. */
static trl_status upload_topology(trl_renderer *r, trl_error *error) {
    uint32_t words[TOPOLOGY_WORDS], *triangles = words + CHUNK_VERTICES,
                                    *indices = triangles + CHUNK_TRIANGLES;
    for (uint32_t i = 0; i <= CHUNK_RES; i++)
        for (uint32_t j = 0; i + j <= CHUNK_RES; j++)
            words[grid_index(CHUNK_RES, i, j)] = i | j << 8;
    for (uint32_t k = 0; k < 3 * (CHUNK_RES + 1); k++)
        words[CHUNK_GRID_VERTICES + k] =
            words[edge_index(CHUNK_RES, k / (CHUNK_RES + 1), k % (CHUNK_RES + 1))] |
            (k / (CHUNK_RES + 1) + 1) << 16;
    trl_chunk_indices(CHUNK_RES, indices);
    for (size_t k = 0; k < CHUNK_TRIANGLES; k++)
        triangles[k] = indices[3 * k] | indices[3 * k + 1] << 8 | indices[3 * k + 2] << 16;
    memcpy(words + TOPOLOGY_WORDS - QUAD_INDICES, (uint32_t[QUAD_INDICES]){0, 2, 1, 1, 2, 3},
           sizeof(uint32_t[QUAD_INDICES]));
    r->memory.filled[TOPOLOGY] = true;
    return resources_upload(&r->memory, TOPOLOGY, 0, words, sizeof words, error);
}

trl_status realize_upload(trl_renderer *r, trl_error *error) {
    const terrain *t = &r->view->terrain;
    size_t count = r->plan->new_chunk_count;
    if (!r->memory.filled[TOPOLOGY])
        TRY(upload_topology(r, error));
    if (!count)
        return TRL_OK;
    staged space;
    uint64_t size = input_bytes(t), next = header_bytes(count);
    TRY(commands_stage(&r->ring, size, &space, error));
    memcpy(space.bytes, r->plan->new_chunks, count * sizeof(trl_chunk_gpu));
    uint32_t *starts = (uint32_t *)(space.bytes + count * sizeof(trl_chunk_gpu));
    for (size_t k = 0; k < count; k++) {
        starts[k] = (uint32_t)(next / sizeof(uint32_t));
        memcpy(space.bytes + next, t->uploads.items[k].words,
               t->uploads.items[k].count * sizeof(uint32_t));
        next += t->uploads.items[k].count * sizeof(uint32_t);
    }
    resources_copy(&r->memory, REALIZE_INPUT, 0, &space, size);
    return TRL_OK;
}

trl_status realize_record(trl_renderer *r, trl_error *error) {
    uint32_t count = (uint32_t)r->plan->new_chunk_count;
    r->now->picture.chunks_realized += count;
    return record_dispatch(
        r, PROGRAM_REALIZE, r->features,
        (gpu_push){.data = r->memory.held[REALIZE_INPUT].address, .count = count}, count, error);
}
