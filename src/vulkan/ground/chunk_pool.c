#include "vulkan/ground/chunk_pool.h"

#include "vulkan/ground/realize.comp.h"
#include "vulkan/ground/realize.comp.plain.h"
#include "vulkan/ground/sampling.h"

#include <string.h>

/* A chunk's input with every plane: 32 bytes a sample, and its descriptor and relief jobs. */
#define MOST_INPUT_BYTES (CHUNK_MAX_SAMPLES * 32 + 4096)
#define MOST_PAINT_BYTES (PAINT_TEXELS * TILE_TEXEL_BYTES)
/* And about what the inputs of layers add to that, with their programs. */
#define RIVER_INPUT_BYTES (CHUNK_MAX_SAMPLES * 24)
/* Rounding a buffer up to whole pages must not take it past the device's limit. */
#define SLOTS_FOR_ROUNDING 4
#define CHUNKS_PER_JOB 8

#define REALIZE_FEATURES                                                                           \
    (FEATURE_RELIEF | FEATURE_CRATERS | FEATURE_REGOLITH | FEATURE_CANOPY | FEATURE_OCEAN |        \
     FEATURE_TILE_HEIGHTS | FEATURE_LAND | FEATURE_PAINT | FEATURE_LAYERS |                        \
     FEATURE_RULED_TEXTURES | FEATURE_SEASONS | FEATURE_RIVERS)

/* The tuning is the threads of a workgroup. */
static const program realize_on_gpu = {
    .compute = SHADER_CODE(realize_comp), .features = REALIZE_FEATURES, .tuning = {256}};
/* Generator 2's steps are long, and a frame has too few new chunks to fill a GPU with narrow
 * workgroups. This many threads take three samples each. */
#define THREADS_FOR_LAYERS 800
static const program realize_layers_on_gpu = {.compute = SHADER_CODE(realize_comp),
                                              .features = REALIZE_FEATURES,
                                              .tuning = {THREADS_FOR_LAYERS}};
static const program realize_in_software = {.compute = SHADER_CODE(realize_comp),
                                            .plain_compute = SHADER_CODE(realize_comp_plain),
                                            .features = REALIZE_FEATURES,
                                            .tuning = {8}};

static shader realize_shader(const gpu *g, feature_set features) {
    if (g->device.info.software)
        return (shader){&realize_in_software, VARIANT_SAMPLED};
    const VkPhysicalDeviceLimits *limits = &g->device.limits;
    bool is_wide = MIN(limits->maxComputeWorkGroupInvocations,
                       limits->maxComputeWorkGroupSize[0]) >= THREADS_FOR_LAYERS;
    return (shader){is_wide && features & FEATURE_LAYERS ? &realize_layers_on_gpu : &realize_on_gpu,
                    0};
}

void chunk_pool_register(chunk_pool *pool, gpu_memory *memory) {
    pool->topology = (gpu_buffer){.texels = VK_FORMAT_R32_UINT,
                                  .texel_bytes = sizeof(uint32_t),
                                  .bindings = BOUND_AT(BINDING_TOPOLOGY)};
    pool->input = (gpu_buffer){.sizing = SIZE_GROWS,
                               .per_frame = true,
                               .texels = VK_FORMAT_R32_UINT,
                               .texel_bytes = sizeof(uint32_t),
                               .bindings = BOUND_AT(BINDING_REALIZE_INPUT)};
    pool->tiles = (gpu_buffer){.texels = VK_FORMAT_R32G32_UINT,
                               .texel_bytes = TILE_TEXEL_BYTES,
                               .bindings = BOUND_AT(BINDING_TILES)};
    pool->vertices = (gpu_image){.bindings = BOUND_AT(BINDING_VERTEX_POOL)};
    pool->heights = (gpu_buffer){.keeps_contents = true,
                                 .texels = VK_FORMAT_R16_UINT,
                                 .texel_bytes = sizeof(uint16_t),
                                 .bindings = BOUND_AT(BINDING_TILE_HEIGHTS)};
    pool->paint = (gpu_buffer){.keeps_contents = true,
                               .texels = VK_FORMAT_R32G32_UINT,
                               .texel_bytes = TILE_TEXEL_BYTES,
                               .bindings = BOUND_AT(BINDING_PAINT)};
    pool->height_ranges.keeps_contents = true;
    pool->materials.keeps_contents = true;
    pool->shores.keeps_contents = true;
    pool->tiles.keeps_contents = true;
    pool->vertices.keeps_contents = true;
    memory_add_buffer(memory, &pool->topology);
    memory_add_buffer(memory, &pool->input);
    memory_add_buffer(memory, &pool->tiles);
    memory_add_buffer(memory, &pool->heights);
    memory_add_buffer(memory, &pool->height_ranges);
    memory_add_buffer(memory, &pool->paint);
    memory_add_buffer(memory, &pool->materials);
    memory_add_buffer(memory, &pool->shores);
    memory_add_image(memory, &pool->vertices);
}

void chunk_pool_release(chunk_pool *pool, const trl_host *host) {
    chunk_pool_clear_queue(pool, host);
    ARRAY_FREE(host, &pool->queue);
}

uint32_t chunk_pool_most_slots(const device *d) {
    uint64_t in_image =
        (uint64_t)d->limits.maxImageDimension2D * VERTEX_POOL_WIDTH / CHUNK_VERTICES;
    uint64_t in_texels = d->limits.maxTexelBufferElements / PAINT_TEXELS - SLOTS_FOR_ROUNDING;
    uint64_t in_buffer = d->largest_buffer / SLOT_BYTES;
    return (uint32_t)MIN(MIN(in_image, in_texels), in_buffer);
}

uint64_t chunk_pool_needed(const chunk_pool *pool) {
    return pool->tiles.needed + pool->vertices.needed + pool->input.needed + pool->heights.needed +
           pool->height_ranges.needed + pool->paint.needed + pool->materials.needed +
           pool->shores.needed;
}

uint64_t chunk_pool_input_bytes(const chunk_pool *pool, uint32_t chunks_per_update) {
    uint64_t each = MOST_INPUT_BYTES + (pool->has_paint ? MOST_PAINT_BYTES : 0) +
                    (pool->has_shores ? RIVER_INPUT_BYTES : 0);
    return MAX(pool->input.needed, chunks_per_update * each);
}

static void count_work(chunk_batch *queued, const uint32_t *words, bool has_layers) {
    const chunk_job *chunk = (const chunk_job *)words;
    const uint32_t reliefs[] = {chunk->land, chunk->detail};
    uint64_t samples = (uint64_t)(chunk->samples + 1) * (chunk->samples + 2) / 2;
    queued->samples += samples;
    for (size_t k = 0; k < COUNT_OF(reliefs); k++) {
        if (!reliefs[k])
            continue;
        const relief_job *octaves = (const relief_job *)(words + reliefs[k]);
        queued->octaves +=
            samples * (has_layers ? words[reliefs[k]] : octaves->last - octaves->first);
    }
}

/* The new chunks' jobs, on their way into the input. */
typedef struct job_writer {
    const terrain *t;
    bool samples; /* they take their sampled form */
    uint32_t *input;
    const uint32_t *starts;
} job_writer;

static size_t job_bytes(const job_writer *w, size_t chunk) {
    const terrain_upload *upload = &w->t->uploads.items[chunk];
    return (w->samples ? sampled_job_words(upload) : upload->count) * sizeof(uint32_t);
}

static trl_status sample_jobs(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const job_writer *w = user;
    const terrain *t = w->t;
    for (size_t k = first; k < first + count; k++)
        sample_job(t->ground, t->ground->land.lanes, &t->new_chunks.items[k], &t->uploads.items[k],
                   w->input + w->starts[k]);
    return TRL_OK;
}

/* The input is the descriptors, the word at which each one's chunk_job starts, and those jobs. */
trl_status chunk_pool_queue(chunk_pool *pool, const terrain *t, gpu *g, trl_error *error) {
    size_t count = t->new_chunks.count;
    if (!count)
        return TRL_OK;
    job_writer writer = {.t = t,
                         .samples = g->device.info.software && surface_has_relief(t->ground)};
    size_t descriptor_bytes = count * sizeof(trl_chunk_gpu);
    size_t header_bytes = align_16(descriptor_bytes + count * sizeof(uint32_t));
    chunk_batch queued = {.size = header_bytes, .count = (uint32_t)count, .update = t->update};
    for (size_t k = 0; k < count; k++)
        queued.size += job_bytes(&writer, k);
    TRY(commands_stage(&g->commands, queued.size, &queued.from, error));

    memcpy(queued.from.bytes, t->new_chunks.items, descriptor_bytes);
    uint32_t *starts = (uint32_t *)(queued.from.bytes + descriptor_bytes);
    size_t next = header_bytes;
    for (size_t k = 0; k < count; k++) {
        const terrain_upload *upload = &t->uploads.items[k];
        starts[k] = (uint32_t)(next / sizeof(uint32_t));
        if (!writer.samples)
            memcpy(queued.from.bytes + next, upload->words, upload->count * sizeof(uint32_t));
        next += job_bytes(&writer, k);
        count_work(&queued, upload->words, t->ground->layers != NULL);
    }
    writer.input = (uint32_t *)queued.from.bytes;
    writer.starts = starts;
    if (writer.samples)
        TRY(jobs_for(t->jobs, count, CHUNKS_PER_JOB, sample_jobs, &writer, error));
    return ARRAY_PUSH(g->device.host, &pool->queue, queued) ? TRL_OK : FAIL_MEMORY(error);
}

/* A streaming update chooses its chunks first, and only then admits those that have loaded. */
bool chunk_pool_queue_can_wait(const chunk_pool *pool, const shot *s) {
    const terrain *t = s->drawn.terrain;
    return !s->frame->settle && pool->queue.count == 1 &&
           pool->queue.items[0].update == t->update && !t->carried_over && !t->renewed;
}

void chunk_pool_clear_queue(chunk_pool *pool, const trl_host *host) {
    for (size_t k = 0; k < pool->queue.count; k++)
        host_free(host, pool->queue.items[k].saved);
    pool->queue.count = 0;
}

bool chunk_pool_save_queue(chunk_pool *pool, const trl_host *host) {
    for (size_t k = 0; k < pool->queue.count; k++) {
        chunk_batch *queued = &pool->queue.items[k];
        if (queued->saved)
            continue;
        queued->saved = NEW_RAW(host, uint8_t, queued->size);
        if (!queued->saved)
            return false;
        memcpy(queued->saved, queued->from.bytes, queued->size);
    }
    return true;
}

trl_status chunk_pool_restore_queue(chunk_pool *pool, gpu *g, trl_error *error) {
    for (size_t k = 0; k < pool->queue.count; k++) {
        chunk_batch *queued = &pool->queue.items[k];
        TRY(commands_stage(&g->commands, queued->size, &queued->from, error));
        memcpy(queued->from.bytes, queued->saved, queued->size);
        host_free(g->device.host, queued->saved);
        queued->saved = NULL;
    }
    return TRL_OK;
}

trl_status chunk_pool_compile(const shot *s, gpu *g, trl_error *error) {
    return gpu_compile(g, realize_shader(g, s->features), s->features, error);
}

trl_status chunk_pool_need(chunk_pool *pool, gpu *g, trl_error *error) {
    uint64_t largest_batch = 0;
    for (size_t k = 0; k < pool->queue.count; k++)
        largest_batch = MAX(largest_batch, pool->queue.items[k].size);
    buffer_need(&pool->topology, TOPOLOGY_WORDS * sizeof(uint32_t));
    buffer_need(&pool->input, largest_batch);
    buffer_need(&pool->tiles, (uint64_t)pool->slots * CHUNK_TILE_TEXELS * TILE_TEXEL_BYTES);
    uint64_t with_heights = pool->has_heights ? pool->slots : 0;
    buffer_need(&pool->heights, with_heights * HEIGHT_TEXELS * sizeof(uint16_t));
    buffer_need(&pool->height_ranges, with_heights * sizeof(gpu_tile_heights));
    uint64_t paint_texels = pool->has_paint ? PAINTS + (uint64_t)pool->slots * PAINT_TEXELS : 0;
    buffer_need(&pool->paint, paint_texels * TILE_TEXEL_BYTES);
    uint64_t with_materials = pool->has_materials ? pool->slots : 0;
    buffer_need(&pool->materials, with_materials * CHUNK_TILE_TEXELS * sizeof(uint32_t));
    buffer_need(&pool->shores, pool->has_shores ? sizeof(uint32_t) * SHORE_WORDS * pool->slots : 0);
    image_shape shape = {.format = VK_FORMAT_R32G32B32A32_SFLOAT,
                         .width = VERTEX_POOL_WIDTH,
                         .height =
                             divide_up((uint64_t)pool->slots * CHUNK_VERTICES, VERTEX_POOL_WIDTH),
                         .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    return image_need(&g->memory, &pool->vertices, shape, error);
}

/* `words` starts zeroed. ground_types.h says what it holds. */
static void describe_topology(uint32_t words[TOPOLOGY_WORDS]) {
    for (uint32_t i = 0; i <= CHUNK_RES; i++)
        for (uint32_t j = 0; i + j <= CHUNK_RES; j++)
            words[grid_index(CHUNK_RES, i, j)] = i | j << 8;
    for (uint32_t edge = 0; edge < 3; edge++)
        for (uint32_t step = 0; step <= CHUNK_RES; step++) {
            uint32_t skirt_vertex = CHUNK_GRID_VERTICES + edge * (CHUNK_RES + 1) + step;
            words[skirt_vertex] = words[edge_index(CHUNK_RES, edge, step)] | (edge + 1) << 16;
        }
    uint32_t *indices = words + TOPOLOGY_INDICES;
    trl_chunk_indices(CHUNK_RES, indices);
    for (uint32_t triangle = 0; triangle < CHUNK_TRIANGLES; triangle++)
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = indices[3 * triangle + corner];
            uint32_t i = words[vertex] & 0xff;
            uint32_t j = (words[vertex] >> 8) & 0xff;
            words[TOPOLOGY_CORNERS + triangle] |= vertex << (8 * corner);
            words[TOPOLOGY_PLACES + triangle] |= (i | j << PLACE_BITS) << (2 * PLACE_BITS * corner);
        }
}

static void record_input(const chunk_pool *pool, size_t number, recorder *to) {
    const chunk_batch *queued = &pool->queue.items[number];
    record_copy(to, &pool->input, 0, queued->from, queued->size);
}

trl_status chunk_pool_record_uploads(chunk_pool *pool, recorder *to, trl_error *error) {
    if (!pool->topology.filled) {
        uint32_t words[TOPOLOGY_WORDS] = {0};
        describe_topology(words);
        TRY(record_upload(to, &pool->topology, words, sizeof words, error));
        pool->topology.filled = true;
    }
    /* A new paint comes only with new chunks. */
    if (pool->queue.count && pool->has_paint)
        TRY(record_upload(to, &pool->paint, pool->paints->paints, sizeof pool->paints->paints,
                          error));
    if (pool->queue.count)
        record_input(pool, 0, to);
    return TRL_OK;
}

/* The batches take turns in the input buffer, and the first is there already. */
trl_status chunk_batch_record(const chunk_batch *queued, recorder *to, trl_picture *figures,
                              trl_error *error) {
    figures->chunks_realized += queued->count;
    figures->samples_realized += queued->samples;
    figures->octaves_realized += queued->octaves;
    realize_push values = {.chunk_count = queued->count};
    return record_dispatch(to, realize_shader(to->gpu, to->features), PUSH(values),
                           groups_of(queued->count), error);
}

trl_status chunk_pool_record(const chunk_pool *pool, recorder *to, trl_picture *figures,
                             trl_error *error) {
    for (size_t k = 0; k < pool->queue.count; k++) {
        if (k > 0) {
            record_input(pool, k, to);
            record_time(to, TRL_PASS_UPLOAD);
        }
        TRY(chunk_batch_record(&pool->queue.items[k], to, figures, error));
        record_time(to, TRL_PASS_REALIZE);
    }
    return TRL_OK;
}
