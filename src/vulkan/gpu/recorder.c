/* The small steps that every pass records. */
#include "vulkan/renderer.h"

/* Each rasteriser binds stand-ins for the other's targets, and never reads them. */
void record_bindings(trl_renderer *r) {
    static const resource bound[BINDING_COUNT] = {
        FRAME_BLOCK,  VERTEX_POOL,    SKY,          SKY,         ATLAS,
        HARDWARE_IDS, HARDWARE_DEPTH, SHADOW_IMAGE, LISTS,       TOPOLOGY,
        TILES,        POSED,          VISIBILITY,   SHADOW_MAPS, REALIZE_INPUT};
    VkDescriptorBufferInfo buffer = {r->memory.held[FRAME_BLOCK].buffer, 0, sizeof(gpu_frame)};
    VkDescriptorImageInfo infos[BINDING_COUNT];
    VkWriteDescriptorSet writes[BINDING_COUNT];
    VkDescriptorSet set = r->ring.open->set;
    for (uint32_t k = 0; k < BINDING_COUNT; k++) {
        infos[k] =
            (VkDescriptorImageInfo){k <= BINDING_ATLAS ? r->programs.smooth : r->programs.nearest,
                                    r->memory.held[bound[k]].view, VK_IMAGE_LAYOUT_GENERAL};
        writes[k] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = set,
                                           .dstBinding = k,
                                           .descriptorCount = 1,
                                           .descriptorType = binding_type(k),
                                           .pImageInfo = &infos[k],
                                           .pBufferInfo = &buffer,
                                           .pTexelBufferView = &r->memory.held[bound[k]].texels};
    }
    r->d.vk.UpdateDescriptorSets(r->d.handle, BINDING_COUNT, writes, 0, NULL);
    record_rebinding(r);
}

void record_rebinding(trl_renderer *r) {
    VkDescriptorSet set = r->ring.open->set;
    r->d.vk.CmdBindDescriptorSets(r->ring.commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                  r->programs.layout, 0, 1, &set, 0, NULL);
    if (r->hardware)
        r->d.vk.CmdBindDescriptorSets(r->ring.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                      r->programs.layout, 0, 1, &set, 0, NULL);
    r->bound = VK_NULL_HANDLE;
}

void record_constants(trl_renderer *r) {
    const allocation *held = r->memory.held;
    gpu_frame *c = &r->constants;
    c->tiles = held[TILES].address, c->posed = held[POSED].address,
    c->realize_input = held[REALIZE_INPUT].address;
    c->vertices = held[VERTICES].address, c->indices = held[INDICES].address,
    c->parts = held[PARTS].address;
    c->block_counts = held[BLOCK_COUNTS].address, c->counters = held[COUNTERS].address;
    c->runs = held[RUNS].address, c->large = held[LARGE].address;
    c->visibility = held[VISIBILITY].address, c->shadows = held[SHADOW_MAPS].address,
    c->hiz = held[HIZ].address;
    c->colour = held[OUT_COLOUR].address, c->depth = held[OUT_DEPTH].address,
    c->ids = held[OUT_IDS].address, c->radiance = held[OUT_RADIANCE].address;
    c->motion = held[OUT_MOTION].address, c->half_radiance = held[HALF_RADIANCE].address;
    c->history = held[HISTORY_0 + r->frames_drawn % 2].address,
    c->next_history = held[HISTORY_1 - r->frames_drawn % 2].address;
    c->run_capacity = (uint32_t)(held[RUNS].size / sizeof(uvec4)),
    c->large_capacity = (uint32_t)(held[LARGE].size / sizeof(uvec4) / 2);
    c->atlas_side = (float)r->models.page;
    r->d.vk.CmdUpdateBuffer(r->ring.commands, held[FRAME_BLOCK].buffer, 0, sizeof *c, c);
}

/* With many samples, the last steps count together. */
void record_time(trl_renderer *r, trl_pass ended) {
    flight *now = r->now;
    if (!r->timing || (now->mark_count >= MAX_MARKS - 2 && ended != TRL_PASS_READBACK))
        return;
    now->marks[now->mark_count] = ended;
    r->d.vk.CmdWriteTimestamp(r->ring.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, now->queries,
                              now->mark_count++);
}

void record_mark(trl_renderer *r, trl_pass ended) {
    commands_barrier(&r->ring);
    record_time(r, ended);
}

trl_status record_program(trl_renderer *r, program which, uint32_t features, gpu_push push,
                          trl_error *error) {
    VkPipeline pipeline;
    TRY(pipelines_get(&r->programs, which, features, &pipeline, error));
    if (pipeline != r->bound)
        r->d.vk.CmdBindPipeline(r->ring.commands,
                                program_draws(which) ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                                     : VK_PIPELINE_BIND_POINT_COMPUTE,
                                pipeline);
    r->bound = pipeline;
    r->d.vk.CmdPushConstants(r->ring.commands, r->programs.layout, ALL_STAGES, 0, sizeof push,
                             &push);
    return TRL_OK;
}

trl_status record_dispatch(trl_renderer *r, program which, uint32_t features, gpu_push push,
                           uint32_t groups, trl_error *error) {
    if (!groups)
        return TRL_OK;
    TRY(record_program(r, which, features, push, error));
    uint32_t rows = divide_up(groups, 65535);
    r->d.vk.CmdDispatch(r->ring.commands, divide_up(groups, rows), rows, 1);
    return TRL_OK;
}

trl_status record_over_image(trl_renderer *r, program which, gpu_push push, uint32_t width,
                             uint32_t height, uint32_t layers, trl_error *error) {
    TRY(record_program(r, which, r->features, push, error));
    r->d.vk.CmdDispatch(r->ring.commands, divide_up(width, 8), divide_up(height, 8), layers);
    return TRL_OK;
}
