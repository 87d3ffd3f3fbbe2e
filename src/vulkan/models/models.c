/* The world's meshes, textures and materials on the GPU. They are sent again whenever a model or a
 * layer comes or goes. */
#include "vulkan/renderer.h"

#include <string.h>

#define SMALLEST_PAGE 1024u

static uint32_t even_bits(uint64_t code) {
    uint32_t packed = 0;
    for (uint32_t bit = 0; bit < 16; bit++)
        packed |= (uint32_t)(code >> 2 * bit & 1) << bit;
    return packed;
}

/* Squares whose sides are powers of two, taken largest first, fill a Z-order curve with no gaps. */
static trl_status lay_out_atlas(trl_renderer *r, trl_error *error) {
    model_store *store = &r->models;
    const trl_texture_pool *pool = trl_world_texture_pool(r->world);
    size_t slots = trl_texture_pool_slots(pool);
    if (!ARRAY_RESERVE(r->host, &store->rectangles, slots))
        return FAIL_MEMORY(error);
    store->page = slots > 1 ? SMALLEST_PAGE : 4;
    for (size_t k = 0; k < slots; k++)
        store->page = MAX(store->page, trl_texture_pool_level(pool, k, 0).width);
    uint64_t used = 0, area = (uint64_t)store->page * store->page;
    float unit = 1.0f / (float)store->page;
    for (uint32_t side = store->page; side; side /= 2)
        for (size_t k = 0; k < slots; k++) {
            if (trl_texture_pool_level(pool, k, 0).width != side)
                continue;
            uint64_t layer = used / area;
            store->rectangles.items[k] =
                (vec4){(float)even_bits(used % area) * unit,
                       (float)even_bits(used % area >> 1) * unit, (float)side * unit, (float)layer};
            used += (uint64_t)side * side;
        }
    return resources_need_image(
        &r->memory, ATLAS,
        (image_shape){VK_FORMAT_R8G8B8A8_UNORM, store->page, store->page,
                      divide_up(used, MAX(area, 1)), (uint32_t)ilogb(store->page),
                      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT},
        error);
}

static void describe_lods(const model *m, const trl_instanced_cluster *c, bool first, gpu_part *p) {
    p->first_index = (uint32_t)c->index_offset;
    p->lod_starts[1] = (uint32_t)(c->index_count / 3);
    for (p->lod_count = 1; p->lod_count <= c->lod_alternate_count; p->lod_count++) {
        const trl_lod_slice *lod = &c->lod_alternates[p->lod_count - 1];
        if (lod->switch_distance >= m->impostor_distance)
            break;
        p->switches[p->lod_count] = lod->switch_distance;
        p->lod_starts[p->lod_count + 1] =
            p->lod_starts[p->lod_count] + (uint32_t)(lod->index_count / 3);
    }
    p->switches[p->lod_count] = m->impostor_distance;
    p->lod_starts[p->lod_count + 1] =
        p->lod_starts[p->lod_count] + (first && isfinite(m->impostor_distance));
}

static bool add_part(trl_renderer *r, const model *m, size_t number) {
    model_store *store = &r->models;
    const trl_instanced_cluster *c = &m->parts[number].cluster;
    const trl_material_uniforms *material = &c->material;
    const vec4 *rectangles = store->rectangles.items, none = {0};
    gpu_part p = {.tint = vec4_of(vector_of_floats(material->tint), material->tint[3]),
                  .emissive = vec4_of(vector_of_floats(material->emissive), material->alpha_cutoff),
                  .finish = {material->roughness, material->metallic, material->normal_scale,
                             material->translucency},
                  .albedo = rectangles[c->texture_slot],
                  .normal_map = c->normal_map_slot != TRL_NO_NORMAL_MAP_SLOT
                                    ? rectangles[c->normal_map_slot]
                                    : none,
                  .surface_map = material->flags & TRL_MATERIAL_SURFACE_MAP
                                     ? rectangles[material->surface_map_slot]
                                     : none,
                  .impostor_colour = rectangles[m->impostor_colour],
                  .impostor_shape = rectangles[m->impostor_shape],
                  .box_centre = vec4_of(box_centre(&m->bounds), m->parts[number].texels_per_metre),
                  .box_half = vec4_of(scaled(subtract(m->bounds.high, m->bounds.low), 0.5001), 0),
                  .sphere = vec4_of(m->centre, m->radius),
                  .flags = (material->flags & (PART_TWO_SIDED | PART_KEEP_NORMALS)) |
                           (number ? 0 : PART_FIRST),
                  .first_bin = (uint32_t)store->bins.count};
    describe_lods(m, c, number == 0, &p);
    store->cutouts |= material->alpha_cutoff > 0;
    for (uint32_t lod = 0; lod <= p.lod_count; lod++) {
        gpu_bin bin = {.index_count = 3 * (p.lod_starts[lod + 1] - p.lod_starts[lod]),
                       .first_index = p.first_index + 3 * p.lod_starts[lod],
                       .part = (uint32_t)store->parts.count,
                       .lod = lod};
        if (lod == p.lod_count)
            bin.index_count *= 2, bin.first_index = TOPOLOGY_QUAD_INDICES;
        if (!ARRAY_PUSH(r->host, &store->bins, bin))
            return false;
    }
    return ARRAY_PUSH(r->host, &store->parts, p) &&
           ARRAY_PUSH(r->host, &store->facts, (part_facts){0});
}

_Static_assert(PART_TWO_SIDED == TRL_MATERIAL_TWO_SIDED &&
                   PART_KEEP_NORMALS == TRL_MATERIAL_KEEP_NORMALS,
               "flags are passed on as they are");

trl_status models_need(trl_renderer *r, trl_error *error) {
    model_store *store = &r->models;
    const prop_set *props = &r->world->props;
    if (store->revision == props->revision + 1)
        return TRL_OK;
    TRY(lay_out_atlas(r, error));
    store->parts.count = store->facts.count = store->bins.count = store->first_parts.count = 0;
    store->cutouts = false;
    for (size_t k = 0; k < props->models.entries.count; k++) {
        const model *m = props->models.entries.items[k].value;
        if (!ARRAY_PUSH(r->host, &store->first_parts, (uint32_t)store->parts.count))
            return FAIL_MEMORY(error);
        for (size_t part = 0; m && part < m->part_count; part++)
            if (!add_part(r, m, part))
                return FAIL_MEMORY(error);
    }
    size_t vertices, indices;
    trl_mesh_pool_vertices(props->pools.meshes, &vertices);
    trl_mesh_pool_indices(props->pools.meshes, &indices);
    /* Software drivers read even what a thread has no use for, so no buffer is ever empty. */
    resources_need(&r->memory, VERTICES, vertices * sizeof(trl_vertex) + 1);
    resources_need(&r->memory, INDICES, indices * sizeof(uint32_t) + 1);
    resources_need(&r->memory, PARTS, store->parts.count * sizeof(gpu_part) + 1);
    r->memory.filled[PARTS] = false;
    store->revision = props->revision + 1;
    return TRL_OK;
}

static trl_status upload_texture(trl_renderer *r, size_t slot, trl_error *error) {
    for (uint32_t level = 0;; level++) {
        trl_image image = trl_texture_pool_level(trl_world_texture_pool(r->world), slot, level);
        if (image.width < 2)
            return TRL_OK;
        staged space;
        size_t size = (size_t)4 * image.width * image.height;
        TRY(commands_stage(&r->ring, size, &space, error));
        memcpy(space.bytes, image.pixels, size);
        vec4 place = r->models.rectangles.items[slot];
        float page = (float)(r->models.page >> level);
        VkBufferImageCopy region = {
            .bufferOffset = space.offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, (uint32_t)place.w, 1},
            .imageOffset = {(int32_t)(place.x * page), (int32_t)(place.y * page), 0},
            .imageExtent = {image.width, image.height, 1}};
        r->d.vk.CmdCopyBufferToImage(r->ring.commands, space.buffer, r->memory.held[ATLAS].image,
                                     VK_IMAGE_LAYOUT_GENERAL, 1, &region);
        /* The validation layer of Debian 12 takes copies to one image as overlapping when they are
         * not. */
        if (r->desc.validate)
            commands_barrier(&r->ring);
    }
}

trl_status models_upload(trl_renderer *r, trl_error *error) {
    resource_set *m = &r->memory;
    if (m->filled[PARTS])
        return TRL_OK;
    size_t vertex_count, index_count;
    const trl_vertex *vertices =
        trl_mesh_pool_vertices(trl_world_mesh_pool(r->world), &vertex_count);
    const uint32_t *indices = trl_mesh_pool_indices(trl_world_mesh_pool(r->world), &index_count);
    TRY(resources_upload(m, VERTICES, 0, vertices, vertex_count * sizeof *vertices, error));
    TRY(resources_upload(m, INDICES, 0, indices, index_count * sizeof *indices, error));
    TRY(resources_upload(m, PARTS, 0, r->models.parts.items,
                         r->models.parts.count * sizeof(gpu_part), error));
    for (size_t slot = 0; slot < trl_texture_pool_slots(trl_world_texture_pool(r->world)); slot++)
        TRY(upload_texture(r, slot, error));
    m->filled[PARTS] = true;
    return TRL_OK;
}

void models_free(trl_renderer *r) {
    const model_store *store = &r->models;
    const void *arrays[] = {store->parts.items, store->facts.items, store->bins.items,
                            store->first_parts.items, store->rectangles.items};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        host_free(r->host, arrays[k]);
}
