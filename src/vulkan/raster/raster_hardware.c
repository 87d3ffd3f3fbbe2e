/* Drawing with the graphics pipeline: the reference for the compute rasteriser, and the way for
 * devices with no 64-bit atomics. */
#include "vulkan/renderer.h"

typedef struct pass {
    trl_renderer *r;
    const draw_list *list;
    uint32_t number, view, features;
    int indices_bound; /* a resource, or -1 */
} pass;

/* Always at offset 0, since Mesa 22.3 ignores any other in indirect draws. */
static void bind_indices(pass *p, resource which) {
    if (p->indices_bound != (int)which)
        p->r->d.vk.CmdBindIndexBuffer(p->r->ring.commands, p->r->memory.held[which].buffer, 0,
                                      VK_INDEX_TYPE_UINT32);
    p->indices_bound = (int)which;
}

static void begin(const pass *p) {
    trl_renderer *r = p->r;
    VkRect2D area = {{0, 0}, {r->camera->width, r->camera->height}};
    if (p->view)
        area.extent = (VkExtent2D){r->shadow_side, r->shadow_side};
    VkRenderingAttachmentInfo ids = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = r->memory.held[HARDWARE_IDS].view,
                                     .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .loadOp = p->number > LIST_NEAR ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                                     : VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingAttachmentInfo depth = ids;
    depth.imageView = p->view ? r->memory.held[SHADOW_IMAGE].layers[p->number]
                              : r->memory.held[HARDWARE_DEPTH].view;
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea = area,
                            .layerCount = 1,
                            .colorAttachmentCount = !p->view,
                            .pColorAttachments = &ids,
                            .pDepthAttachment = &depth};
    r->d.vk.CmdBeginRendering(r->ring.commands, &info);
    r->d.vk.CmdSetViewport(
        r->ring.commands, 0, 1,
        &(VkViewport){0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1});
    r->d.vk.CmdSetScissor(r->ring.commands, 0, 1, &area);
}

static trl_status draw_terrain(pass *p, trl_error *error) {
    trl_renderer *r = p->r;
    if (!p->list->chunks.count)
        return TRL_OK;
    TRY(record_program(r, PROGRAM_TERRAIN, p->features | (r->terrain_holes ? FEATURE_CUTOUTS : 0),
                       (gpu_push){.first = p->list->first_chunk, .mode = p->view}, error));
    bind_indices(p, TOPOLOGY);
    r->d.vk.CmdSetCullMode(r->ring.commands, p->view ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    r->d.vk.CmdDrawIndexed(r->ring.commands, 3 * (p->view ? CHUNK_GRID_TRIANGLES : CHUNK_TRIANGLES),
                           (uint32_t)p->list->chunks.count, TOPOLOGY_CHUNK_INDICES, 0, 0);
    r->now->picture.draw_calls += !p->view;
    return TRL_OK;
}

/* `first` is the bin, or with FEATURE_DIRECT the cluster. */
static trl_status prepare_draw(pass *p, const gpu_bin *bin, uint32_t first, trl_error *error) {
    trl_renderer *r = p->r;
    const gpu_part *part = &r->models.parts.items[bin->part];
    bool impostor = bin->lod == part->lod_count,
         one_sided = !p->view && !impostor && !(part->flags & PART_TWO_SIDED);
    bool mirrored = one_sided && r->models.facts.items[bin->part].mirrored;
    uint32_t features = p->features | (part->emissive.w > 0 || mirrored ? FEATURE_CUTOUTS : 0);
    TRY(record_program(
        r, impostor ? PROGRAM_IMPOSTOR : PROGRAM_MESH, features,
        (gpu_push){.first = first, .count = part->lod_starts[bin->lod], .mode = p->view}, error));
    bind_indices(p, impostor ? TOPOLOGY : INDICES);
    r->d.vk.CmdSetCullMode(r->ring.commands,
                           one_sided && !mirrored ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
    r->now->picture.draw_calls += !p->view;
    return TRL_OK;
}

static trl_status draw_buckets(pass *p, trl_error *error) {
    trl_renderer *r = p->r;
    for (const block *b = p->list->blocks.items; b < p->list->blocks.items + p->list->blocks.count;
         b++) {
        const gpu_cluster *c = &r->clusters.items[b->cluster];
        const gpu_part *part = &r->models.parts.items[c->part];
        uint32_t lod = c->first_lod;
        while (p->view && lod < part->lod_count &&
               r->constants.views[p->view].ray.w >= part->switches[lod + 1] * c->origin.w)
            lod++;
        const gpu_bin *bin = &r->models.bins.items[part->first_bin + lod];
        if (!bin->index_count)
            continue;
        TRY(prepare_draw(p, bin, b->cluster, error));
        r->d.vk.CmdDrawIndexed(r->ring.commands, bin->index_count, c->count, bin->first_index, 0,
                               0);
        if (p->view || r->constants.sample_index)
            continue;
        r->now->picture.triangles += (uint64_t)c->count * c->stride;
        r->now->picture.instances_drawn += part->flags & PART_FIRST ? c->count : 0;
    }
    return TRL_OK;
}

static trl_status draw_bins(pass *p, trl_error *error) {
    trl_renderer *r = p->r;
    for (uint32_t k = 0; k < r->models.bins.count; k++) {
        const gpu_bin *bin = &r->models.bins.items[k];
        if (!bin->index_count || !(r->models.facts.items[bin->part].lists >> p->number & 1))
            continue;
        TRY(prepare_draw(p, bin, k, error));
        r->d.vk.CmdDrawIndexedIndirect(r->ring.commands, r->memory.held[LISTS].buffer,
                                       r->bins_offset + k * sizeof *bin, 1, sizeof *bin);
    }
    return TRL_OK;
}

static trl_status fill_bins(const pass *p, trl_error *error) {
    trl_renderer *r = p->r;
    gpu_push push = p->list->push;
    push.first = p->list->first_block, push.count = (uint32_t)p->list->blocks.count;
    push.mode = CULL_COUNT;
    r->d.vk.CmdFillBuffer(r->ring.commands, r->memory.held[COUNTERS].buffer,
                          offsetof(gpu_counters, listed), sizeof(uint32_t), 0);
    TRY(record_dispatch(r, PROGRAM_CULL_BINS, p->features, push, push.count, error));
    commands_barrier(&r->ring);
    TRY(record_dispatch(r, PROGRAM_BINS, p->features, push, (uint32_t)r->models.bins.count, error));
    commands_barrier(&r->ring);
    push.mode = CULL_LIST;
    TRY(record_dispatch(r, PROGRAM_CULL_BINS, p->features, push, push.count, error));
    record_mark(r, p->view ? TRL_PASS_SHADOWS : TRL_PASS_CULL);
    return TRL_OK;
}

static trl_status draw_list_of(trl_renderer *r, uint32_t number, trl_error *error) {
    bool shadow = number < LIST_NEAR, direct = r->desc.instancing == TRL_INSTANCING_CLUSTER;
    pass p = {r,
              &r->lists[number],
              number,
              shadow ? number + 1 : 0,
              r->features | (shadow ? FEATURE_SHADOW_PASS : 0),
              -1};
    if (p.list->blocks.count && !direct)
        TRY(fill_bins(&p, error));
    begin(&p);
    trl_status status = draw_terrain(&p, error);
    if (!shadow)
        record_time(r, TRL_PASS_TERRAIN);
    if (status == TRL_OK)
        status = direct ? draw_buckets(&p, error) : draw_bins(&p, error);
    r->d.vk.CmdEndRendering(r->ring.commands);
    record_mark(r, shadow ? TRL_PASS_SHADOWS : TRL_PASS_PROPS);
    return status;
}

trl_status raster_in_hardware(trl_renderer *r, uint32_t phase, trl_error *error) {
    if (phase != PHASE_SHADOW)
        return draw_list_of(r, LIST_NEAR + phase, error);
    for (uint32_t k = 0; k < r->constants.cascade_count; k++)
        TRY(draw_list_of(r, k, error));
    return TRL_OK;
}
