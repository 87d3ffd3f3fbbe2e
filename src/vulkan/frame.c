/* One frame: what it needs of memory, and its passes in order. */
#include "vulkan/renderer.h"

#include <string.h>

#define SPARE_RUNS 131072u
#define COUNTER_BYTES 256u
_Static_assert(sizeof(gpu_counters) <= COUNTER_BYTES, "the outputs follow the counters");

static const uint32_t output_bytes[OUTPUT_KINDS] = {4, 4, 12, 12, 8};

static uint64_t pixel_count(const trl_renderer *r) {
    return (uint64_t)r->camera->width * r->camera->height;
}

static trl_status need_images(trl_renderer *r, trl_error *error) {
    resource_set *m = &r->memory;
    uint32_t side =
        r->features & FEATURE_SHADOW_IMAGE && r->features & FEATURE_SHADOWS ? r->shadow_side : 1;
    uint32_t width = r->hardware ? r->camera->width : 1,
             height = r->hardware ? r->camera->height : 1;
    VkImageUsageFlags depth = VK_IMAGE_USAGE_SAMPLED_BIT |
                              VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                              (r->d.borrowed ? COPIED : 0);
    TRY(resources_need_image(
        m, HARDWARE_IDS,
        (image_shape){VK_FORMAT_R32_UINT, width, height, 0, 1,
                      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
        error));
    TRY(resources_need_image(
        m, HARDWARE_DEPTH, (image_shape){VK_FORMAT_D32_SFLOAT, width, height, 0, 1, depth}, error));
    TRY(resources_need_image(
        m, SHADOW_IMAGE, (image_shape){VK_FORMAT_D32_SFLOAT, side, side, MAX_CASCADES, 1, depth},
        error));
    return resources_need_image(
        m, SKY,
        (image_shape){VK_FORMAT_R16G16B16A16_SFLOAT, SKY_WIDTH, SKY_HEIGHT, 3, 1,
                      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT},
        error);
}

trl_status frame_need_targets(trl_renderer *r, trl_error *error) {
    resource_set *m = &r->memory;
    const trl_draw *draw = &r->now->draw;
    uint32_t outputs = (draw->outputs & ~TRL_OUTPUT_RADIANCE) | TRL_OUTPUT_COLOUR |
                       (r->features & FEATURE_RADIANCE ? TRL_OUTPUT_RADIANCE : 0);
    r->shadow_side = (uint32_t)clamp(
        round(greater(r->camera->height, r->camera->width * 0.5625) * 1.2 / 64) * 64, 256, 2048);
    resources_need(m, COUNTERS, sizeof(gpu_counters));
    resources_need(m, VISIBILITY, r->hardware ? 0 : pixel_count(r) * sizeof(uint64_t));
    resources_need(m, SHADOW_MAPS,
                   !r->hardware && r->features & FEATURE_SHADOWS
                       ? MAX_CASCADES * sizeof(float) * r->shadow_side * r->shadow_side
                       : 0);
    resources_need(m, HIZ, lay_out_pyramids(r));
    resources_need(
        m, LARGE,
        r->hardware ? 0 : MAX(r->large_wanted, 65536 + pixel_count(r) / 16) * 2 * sizeof(uvec4));
    for (uint32_t k = 0; k < OUTPUT_KINDS; k++)
        resources_need(m, OUT_COLOUR + k, outputs >> k & 1 ? pixel_count(r) * output_bytes[k] : 0);
    for (uint32_t k = 0; k < 2; k++)
        resources_need(m, HISTORY_0 + k, draw->temporal ? pixel_count(r) * sizeof(uint32_t) : 0);
    if (r->d.borrowed)
        TRY(targets_need(r, error));
    return need_images(r, error);
}

trl_status frame_need_lists(trl_renderer *r, trl_error *error) {
    constants_for_frame(r);
    constants_for_sample(r, 0);
    TRY(list_chunks(r, error));
    TRY(cull_batches(r, error));
    TRY(list_clusters(r, error));
    uint64_t most[PHASES] = {0}, instances[PHASES] = {0}, widest = 0, most_blocks = 0, runs = 0;
    uint32_t blocks = 0;
    for (uint32_t k = 0; k < LIST_COUNT; k++) {
        draw_list *list = &r->lists[k];
        uint32_t phase = list->push.phase;
        list->first_block = blocks;
        blocks += (uint32_t)list->blocks.count;
        most[phase] += list->most_runs, instances[phase] += list->instances;
        widest = MAX(widest, list->instances), most_blocks = MAX(most_blocks, list->blocks.count);
    }
    /* A guess, unless an earlier frame overflowed. Culling leaves few of a vast number. */
    for (int phase = 0; phase < (int)PHASES; phase++)
        runs =
            MAX(runs, MIN(most[phase],
                          MAX(r->runs_wanted,
                              SPARE_RUNS + MIN(instances[phase], 1000000 + instances[phase] / 4))));
    bool binned = r->hardware && r->desc.instancing == TRL_INSTANCING_GPU;
    resources_need(&r->memory, RUNS,
                   r->hardware ? binned * widest * sizeof(block) : runs * sizeof(uvec4));
    resources_need(&r->memory, BLOCK_COUNTS, binned * most_blocks * MAX_LODS * sizeof(uint32_t));
    r->bins_offset = r->chunk_count * sizeof(gpu_chunk) + r->clusters.count * sizeof(gpu_cluster) +
                     align_16(blocks * sizeof(block));
    r->packed.count = r->bins_offset + binned * r->models.bins.count * sizeof(gpu_bin);
    resources_need(&r->memory, LISTS, r->packed.count);
    /* A moving camera starts with room for most views. */
    resources_need(&r->memory, POSED,
                   (uint64_t)MAX(r->chunk_count, r->now->frame.settle ? 0 : r->slots / 2) *
                       CHUNK_VERTICES * sizeof(vec4));
    return ARRAY_RESERVE(r->host, &r->packed, r->packed.count + 1) ? TRL_OK : FAIL_MEMORY(error);
}

static uint8_t *put(uint8_t *to, const void *from, size_t size) {
    return size ? (uint8_t *)memcpy(to, from, size) + size : to;
}

/* A camera that stands still makes the same lists again, and they are not sent. */
static trl_status upload_lists(trl_renderer *r, trl_error *error) {
    uint64_t address = r->memory.held[LISTS].address;
    uint8_t *start = r->packed.items;
    for (const draw_list *list = r->lists; list <= r->lists + LIST_NEAR; list++)
        put(start + list->first_chunk * sizeof(gpu_chunk), list->chunks.items,
            list->chunks.count * sizeof(gpu_chunk));
    uint8_t *next = start + r->chunk_count * sizeof(gpu_chunk);
    r->constants.clusters = address + (uint64_t)(next - start);
    next = put(next, r->clusters.items, r->clusters.count * sizeof(gpu_cluster));
    r->constants.blocks = address + (uint64_t)(next - start);
    for (const draw_list *list = r->lists; list < r->lists + LIST_COUNT; list++)
        next = put(next, list->blocks.items, list->blocks.count * sizeof(block));
    memset(next, 0, r->bins_offset - (size_t)(next - start));
    r->constants.bins = address + r->bins_offset;
    put(start + r->bins_offset, r->models.bins.items, r->packed.count - r->bins_offset);
    byte_array sent = r->packed;
    if (r->memory.filled[LISTS] && sent.count == r->last_packed.count &&
        memcmp(sent.items, r->last_packed.items, sent.count) == 0)
        return TRL_OK;
    r->packed = r->last_packed, r->last_packed = sent;
    r->memory.filled[LISTS] = true;
    return resources_upload(&r->memory, LISTS, 0, sent.items, sent.count, error);
}

static trl_status make_sky(trl_renderer *r, trl_error *error) {
    const gpu_frame *c = &r->constants;
    const vec4 air[4] = {c->rayleigh, c->mie, c->mie_extinction, c->ozone};
    bool same = r->memory.filled[SKY];
    for (int k = 0; k < 4; k++) {
        const vec4 *made = &r->sky_made_for[k];
        same &= air[k].x == made->x && air[k].y == made->y && air[k].z == made->z &&
                air[k].w == made->w;
    }
    if (same || !(r->features & FEATURE_ATMOSPHERE))
        return TRL_OK;
    for (uint32_t table = 0; table <= SKY_IRRADIANCE; table++) {
        TRY(record_over_image(r, PROGRAM_SKY, (gpu_push){.first = table}, SKY_WIDTH, SKY_HEIGHT, 1,
                              error));
        commands_barrier(&r->ring);
    }
    memcpy(r->sky_made_for, air, sizeof air);
    r->memory.filled[SKY] = true;
    return TRL_OK;
}

/* Overflows and statistics add up over a frame's samples; the queues start afresh for each. */
static void reset_counters(trl_renderer *r, bool all) {
    gpu_counters counters = {0};
    for (size_t k = 0; k < PHASES; k++)
        counters.runs[k] = counters.large[2 * k] = counters.large[2 * k + 1] =
            (gpu_queue){0, 1, 1, 0};
    r->d.vk.CmdUpdateBuffer(r->ring.commands, r->memory.held[COUNTERS].buffer, 0,
                            all ? sizeof counters : offsetof(gpu_counters, runs_needed), &counters);
}

static trl_status draw_phase(trl_renderer *r, uint32_t phase, trl_error *error) {
    return r->hardware ? raster_in_hardware(r, phase, error) : raster_in_compute(r, phase, error);
}

static trl_status draw_visibility(trl_renderer *r, trl_error *error) {
    r->now->picture.draw_calls = 0;
    TRY(draw_phase(r, PHASE_NEAR, error));
    for (uint32_t phase = PHASE_NEAR + 1; phase < PHASE_SHADOW; phase++) {
        if (!r->lists[LIST_NEAR + phase].blocks.count)
            continue;
        TRY(build_camera_pyramid(r, error));
        TRY(draw_phase(r, phase, error));
    }
    return TRL_OK;
}

static trl_status draw_shadows(trl_renderer *r, trl_error *error) {
    if (!r->constants.cascade_count)
        return TRL_OK;
    if (r->lists[0].push.occlusion)
        TRY(build_receiver_pyramids(r, error));
    TRY(draw_phase(r, PHASE_SHADOW, error));
    if (r->d.borrowed && !r->hardware)
        targets_copy_shadows(r);
    return TRL_OK;
}

static trl_status shade(trl_renderer *r, trl_error *error) {
    TRY(record_over_image(r, PROGRAM_SHADE, (gpu_push){0}, r->camera->width, r->camera->height, 1,
                          error));
    for (uint32_t mode = 0; mode < 2 && r->now->draw.temporal; mode++) {
        commands_barrier(&r->ring);
        TRY(record_over_image(r, PROGRAM_TEMPORAL, (gpu_push){.mode = mode}, r->camera->width,
                              r->camera->height, 1, error));
        r->memory.filled[HISTORY_0] = true;
        r->history_frame = r->frames_drawn;
    }
    record_mark(r, TRL_PASS_SHADE);
    return TRL_OK;
}

static trl_status read_back(trl_renderer *r, trl_error *error) {
    flight *now = r->now;
    uint64_t offsets[OUTPUT_KINDS + 1] = {COUNTER_BYTES};
    for (uint32_t k = 0; k < OUTPUT_KINDS; k++)
        offsets[k + 1] = offsets[k] + (!r->d.borrowed && now->draw.outputs >> k & 1) *
                                          pixel_count(r) * output_bytes[k];
    if (now->readback.size != offsets[OUTPUT_KINDS]) {
        TRY(commands_retire(&r->ring, &now->readback, error));
        TRY(allocate_buffer(&r->d, offsets[OUTPUT_KINDS], MEMORY_READBACK, &now->readback, error));
    }
    r->d.vk.CmdCopyBuffer(r->ring.commands, r->memory.held[COUNTERS].buffer, now->readback.buffer,
                          1, &(VkBufferCopy){0, 0, sizeof(gpu_counters)});
    const void *outputs[OUTPUT_KINDS] = {0};
    for (uint32_t k = 0; k < OUTPUT_KINDS; k++) {
        if (offsets[k + 1] == offsets[k])
            continue;
        r->d.vk.CmdCopyBuffer(r->ring.commands, r->memory.held[OUT_COLOUR + k].buffer,
                              now->readback.buffer, 1,
                              &(VkBufferCopy){0, offsets[k], offsets[k + 1] - offsets[k]});
        outputs[k] = now->readback.mapped + offsets[k];
    }
    now->picture.colour = outputs[0], now->picture.depth = outputs[1],
    now->picture.ids = outputs[2], now->picture.radiance = outputs[3],
    now->picture.motion = outputs[4];
    record_mark(r, TRL_PASS_READBACK);
    return TRL_OK;
}

trl_status frame_record_geometry(trl_renderer *r, trl_error *error) {
    flight *now = r->now;
    r->constants.history_valid &= r->memory.filled[HISTORY_0] &&
                                  r->last_camera.width == r->camera->width &&
                                  r->last_camera.height == r->camera->height;
    r->timing = now->queries;
    if (now->queries)
        r->d.vk.CmdResetQueryPool(r->ring.commands, now->queries, 0, MAX_MARKS);
    record_time(r, TRL_PASS_UPLOAD);
    record_bindings(r);
    TRY(models_upload(r, error));
    TRY(instances_upload(r, error));
    TRY(upload_lists(r, error));
    record_constants(r);
    reset_counters(r, true);
    TRY(realize_record(r, error));
    TRY(make_sky(r, error));
    uint32_t vertices = r->chunk_count * CHUNK_VERTICES;
    TRY(record_dispatch(r, PROGRAM_POSE, 0, (gpu_push){.count = vertices},
                        divide_up(vertices, FLAT_THREADS), error));
    record_mark(r, TRL_PASS_TERRAIN);
    TRY(draw_visibility(r, error));
    return draw_shadows(r, error);
}

trl_status frame_record_shading(trl_renderer *r, trl_error *error) {
    TRY(shade(r, error));
    for (uint32_t sample = 1; sample < r->now->draw.samples; sample++) {
        constants_for_sample(r, sample);
        record_constants(r);
        reset_counters(r, false);
        commands_barrier(&r->ring);
        TRY(draw_visibility(r, error));
        TRY(shade(r, error));
    }
    if (r->d.borrowed)
        targets_copy(r);
    return read_back(r, error);
}
