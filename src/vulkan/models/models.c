#include "vulkan/models/models.h"

/* Half of a box's size, and a little for rounding. */
#define HALF_WITH_MARGIN 0.5001

void models_register(models *m, gpu_memory *memory) {
    m->atlas.image.bindings = BOUND_AT(BINDING_ATLAS);
    memory_add_image(memory, &m->atlas.image);
    memory_add_buffer(memory, &m->vertices);
    memory_add_buffer(memory, &m->indices);
    memory_add_buffer(memory, &m->part_buffer);
}

void models_release(models *m, const trl_host *host) {
    ARRAY_FREE(host, &m->parts);
    ARRAY_FREE(host, &m->first_parts);
    ARRAY_FREE(host, &m->atlas.places);
}

/* LODs that would begin past the impostor are left out. */
static void describe_lods(const model *source, const trl_instanced_cluster *cluster, gpu_part *p) {
    p->first_index = (uint32_t)cluster->index_offset;
    p->lod_starts[1] = (uint32_t)(cluster->index_count / 3);
    uint32_t next = 1;
    for (; next <= cluster->lod_alternate_count; next++) {
        const trl_lod_slice *lod = &cluster->lod_alternates[next - 1];
        if (lod->switch_distance >= source->impostor_distance)
            break;
        p->switches[next] = lod->switch_distance;
        p->lod_starts[next + 1] = p->lod_starts[next] + (uint32_t)(lod->index_count / 3);
    }
    bool draws_impostor = p->flags & PART_FIRST && isfinite(source->impostor_distance);
    p->lod_count = next;
    p->switches[next] = source->impostor_distance;
    p->lod_starts[next + 1] = p->lod_starts[next] + (draws_impostor ? 1 : 0);
}

static gpu_part describe_part(const atlas *a, const model *source, size_t number) {
    const trl_instanced_cluster *cluster = &source->parts[number].cluster;
    const trl_material_uniforms *material = &cluster->material;
    const gpu_atlas_place *places = a->places.items;
    vector size = subtract(source->bounds.high, source->bounds.low);
    gpu_part p = {.tint = vec3_of(vector_of_floats(material->tint)),
                  .alpha = material->tint[3],
                  .emissive = vec3_of(vector_of_floats(material->emissive)),
                  .alpha_cutoff = material->alpha_cutoff,
                  .roughness = material->roughness,
                  .metallic = material->metallic,
                  .normal_scale = material->normal_scale,
                  .translucency = material->translucency,
                  .albedo = places[cluster->texture_slot],
                  .impostor_colour = places[source->impostor_colour],
                  .impostor_shape = places[source->impostor_shape],
                  .box_centre = vec3_of(box_centre(&source->bounds)),
                  .texels_per_metre = source->parts[number].texels_per_metre,
                  .box_half = vec3_of(scaled(size, HALF_WITH_MARGIN)),
                  .flags = material->flags & (PART_TWO_SIDED | PART_KEEP_NORMALS | PART_DECIDUOUS),
                  .sphere_centre = vec3_of(source->centre),
                  .sphere_radius = (float)source->radius};
    if (cluster->normal_map_slot != TRL_NO_NORMAL_MAP_SLOT)
        p.normal_map = places[cluster->normal_map_slot];
    if (material->flags & TRL_MATERIAL_SURFACE_MAP)
        p.surface_map = places[material->surface_map_slot];
    if (number == 0)
        p.flags |= PART_FIRST;
    for (size_t k = 0; k < source->part_count; k++)
        if (source->parts[k].cluster.material.translucency > 0)
            p.flags |= PART_SWAYS;
    describe_lods(source, cluster, &p);
    return p;
}

/* False when out of memory. */
static bool list_parts(models *m, const prop_set *props, const trl_host *host) {
    m->parts.count = 0;
    m->first_parts.count = 0;
    m->cutouts = false;
    for (size_t k = 0; k < props->models.entries.count; k++) {
        const model *source = props->models.entries.items[k].value; /* NULL if it was removed */
        if (!ARRAY_PUSH(host, &m->first_parts, (uint32_t)m->parts.count))
            return false;
        for (size_t number = 0; source && number < source->part_count; number++) {
            gpu_part part = describe_part(&m->atlas, source, number);
            m->cutouts |= part.alpha_cutoff > 0;
            if (!ARRAY_PUSH(host, &m->parts, part))
                return false;
        }
    }
    return true;
}

trl_status models_need(models *m, const shot *s, gpu *g, trl_error *error) {
    const prop_set *props = s->world.props;
    uint64_t revision = props->revision + 1;
    if (m->revision == revision)
        return TRL_OK;
    TRY(atlas_need(&m->atlas, props->pools.textures, g, error));
    if (!list_parts(m, props, g->device.host))
        return FAIL_MEMORY(error);
    size_t vertex_count, index_count;
    trl_mesh_pool_vertices(props->pools.meshes, &vertex_count);
    trl_mesh_pool_indices(props->pools.meshes, &index_count);
    /* Software drivers read even what a thread has no use for, so no buffer is ever empty. */
    buffer_need(&m->vertices, vertex_count * sizeof(trl_vertex) + 1);
    buffer_need(&m->indices, index_count * sizeof(uint32_t) + 1);
    buffer_need(&m->part_buffer, m->parts.count * sizeof(gpu_part) + 1);
    m->part_buffer.filled = false; /* which stands for all that is here */
    m->revision = revision;
    return TRL_OK;
}

void models_describe(const models *m, gpu_models *constants) {
    *constants = (gpu_models){.vertices = m->vertices.held.address,
                              .indices = m->indices.held.address,
                              .parts = m->part_buffer.held.address,
                              .atlas_side = (float)m->atlas.side};
}

trl_status models_record(models *m, const shot *s, recorder *to, trl_error *error) {
    if (m->part_buffer.filled)
        return TRL_OK;
    const model_pools *pools = &s->world.props->pools;
    size_t vertex_count, index_count;
    const trl_vertex *vertices = trl_mesh_pool_vertices(pools->meshes, &vertex_count);
    const uint32_t *indices = trl_mesh_pool_indices(pools->meshes, &index_count);
    TRY(record_upload(to, &m->vertices, vertices, vertex_count * sizeof *vertices, error));
    TRY(record_upload(to, &m->indices, indices, index_count * sizeof *indices, error));
    TRY(record_upload(to, &m->part_buffer, m->parts.items, m->parts.count * sizeof(gpu_part),
                      error));
    TRY(atlas_record(&m->atlas, pools->textures, to, error));
    m->part_buffer.filled = true;
    return TRL_OK;
}
