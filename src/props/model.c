#include "props/model.h"

#include "props/impostor_layout.h"
#include "props/texture_pool.h"

static trl_status check_material(const trl_material_uniforms *m, trl_error *error) {
    float sum = m->alpha_cutoff + m->roughness + m->metallic + m->normal_scale + m->translucency;
    for (int k = 0; k < 3; k++)
        sum += m->tint[k] + m->emissive[k];
    if (!isfinite(sum))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its material has a value that is not a number");
    if (!(m->tint[3] > 0))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "its material's tint has no alpha; start from trl_material_default()");
    return TRL_OK;
}

static float cutoff_of(const trl_material_uniforms *m) {
    return m->alpha_cutoff / m->tint[3];
}

static trl_status add_texture(const model_pools *pools, const trl_image *image, uint64_t name,
                              trl_texture_kind kind, float cutoff, size_t *slot, trl_error *error) {
    if (name)
        return texture_pool_append_named(pools->textures, name, image, kind, cutoff, slot, error);
    return image->pixels
               ? trl_texture_pool_append(pools->textures, image, kind, cutoff, slot, error)
               : TRL_OK;
}

static trl_status add_textures(const model_pools *pools, const trl_part_desc *d,
                               texture_names names, trl_instanced_cluster *c, trl_error *error) {
    TRY(add_texture(pools, &d->albedo, names.albedo, TRL_TEXTURE_COLOUR, cutoff_of(&d->material),
                    &c->texture_slot, error));
    TRY(add_texture(pools, &d->normal_map, names.normal_map, TRL_TEXTURE_DATA, 0,
                    &c->normal_map_slot, error));
    if (!d->surface_map.pixels)
        return TRL_OK;
    size_t slot;
    TRY(trl_texture_pool_append(pools->textures, &d->surface_map, TRL_TEXTURE_DATA, 0, &slot,
                                error));
    c->material.surface_map_slot = (uint32_t)slot;
    c->material.flags |= TRL_MATERIAL_SURFACE_MAP;
    return TRL_OK;
}

static void measure_part(const model_pools *pools, const mesh_data *mesh, model_part *part) {
    size_t count = mesh->levels[0].index_count;
    const trl_vertex *v = mesh->vertices.items;
    double area = 0, uv_area = 0;
    for (size_t k = 0; k < count; k += 3) {
        const uint32_t *corners = mesh->indices.items + k;
        const float *a = v[corners[0]].uv, *b = v[corners[1]].uv, *c = v[corners[2]].uv;
        area += length(triangle_area(v, corners));
        uv_area += fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    }
    part->texels_per_metre =
        area > 0
            ? (float)(sqrt(uv_area / area) *
                      trl_texture_pool_level(pools->textures, part->cluster.texture_slot, 0).width)
            : 0;
}

static trl_status add_part(const model_pools *pools, const trl_part_desc *desc, texture_names names,
                           model_part *part, trl_error *error) {
    part->cluster.normal_map_slot = TRL_NO_NORMAL_MAP_SLOT;
    trl_part_desc d;
    TRY(DESC_READ(trl_part_desc, &d, desc, error));
    TRY(check_material(&d.material, error));
    part->cluster.material = d.material;
    part->cluster.material.flags &= ~TRL_MATERIAL_SURFACE_MAP;
    TRY(add_textures(pools, &d, names, &part->cluster, error));
    mesh_data mesh;
    float cutoff = cutoff_of(&d.material);
    if (cutoff > 0)
        part->cut = (cutout){model_albedo(pools, part, 0), cutoff};
    trl_status status = mesh_prepare(pools->host, d.mesh, &part->cut, &mesh, error);
    if (status == TRL_OK) {
        measure_part(pools, &mesh, part);
        rw_lock_begin_write(pools->lock);
        status = mesh_pool_add(pools->meshes, &mesh, &part->mesh, error);
        rw_lock_end_write(pools->lock);
    }
    mesh_data_free(&mesh);
    return status == TRL_OK
               ? trl_mesh_pool_describe(pools->meshes, part->mesh, &part->cluster, error)
               : status;
}

static void fit_sphere(const model_pools *pools, model *m) {
    box around = box_empty();
    for (const model_part *part = m->parts; part < m->parts + m->part_count; part++) {
        const trl_vertex *vertices = trl_mesh_pool_vertices(pools->meshes, NULL);
        const uint32_t *indices =
            trl_mesh_pool_indices(pools->meshes, NULL) + part->cluster.index_offset;
        for (size_t k = 0; k < part->cluster.index_count; k++)
            box_include(&around, vertex_position(&vertices[indices[k]]));
    }
    m->centre = box_centre(&around);
    m->radius = m->reach = 1e-6;
    m->bounds = box_empty();
    for (const model_part *part = m->parts; part < m->parts + m->part_count; part++) {
        const trl_instanced_cluster *c = &part->cluster;
        const trl_vertex *vertices = trl_mesh_pool_vertices(pools->meshes, NULL);
        const uint32_t *indices = trl_mesh_pool_indices(pools->meshes, NULL) + c->index_offset;
        for (size_t k = 0; k < c->index_count; k++)
            m->radius =
                greater(m->radius, distance(m->centre, vertex_position(&vertices[indices[k]])));
        box_include(&m->bounds, vector_of_floats(c->local_bb_min));
        box_include(&m->bounds, vector_of_floats(c->local_bb_max));
        vertices += c->vertex_offset / sizeof *vertices;
        for (size_t k = 0; k < c->vertex_count; k++)
            m->reach = greater(m->reach, distance(m->centre, vertex_position(&vertices[k])));
    }
    m->reach = greater(m->reach, m->radius * IMPOSTOR_MARGIN);
}

/* Foliage switches as soon as the impostor's texels are pixels. A solid's last LODs are cheap and
 * truer, so it waits. */
static float default_impostor_distance(const model *m, const trl_model_desc *d) {
    bool wanted = false, leafy = false;
    for (size_t k = 0; k < m->part_count; k++) {
        trl_mesh_desc mesh;
        (void)DESC_READ(trl_mesh_desc, &mesh, ((const trl_part_desc *)desc_at(d->parts, k))->mesh,
                        NULL);
        wanted |= mesh.lod_levels > 1 && m->parts[k].cluster.index_count > 24;
        leafy |= m->parts[k].cluster.material.alpha_cutoff > 0;
    }
    return wanted
               ? (float)(2 * m->radius * TRL_LOD_FOCAL_LENGTH / (leafy ? IMPOSTOR_VIEW_SIDE : 10))
               : INFINITY;
}

static trl_status build(const model_pools *pools, const trl_model_desc *d,
                        const texture_names *names, model *m, trl_error *error) {
    while (m->part_count < d->part_count) {
        size_t k = m->part_count++;
        trl_status status = add_part(pools, desc_at(d->parts, k),
                                     names ? names[k] : (texture_names){0}, &m->parts[k], error);
        if (status != TRL_OK && d->part_count > 1)
            error_prefix(error, "part %zu", k);
        TRY(status);
    }
    fit_sphere(pools, m);
    m->impostor_distance =
        d->impostor_distance > 0 ? d->impostor_distance : default_impostor_distance(m, d);
    return isfinite(m->impostor_distance) ? impostor_bake(pools, m, error) : TRL_OK;
}

static trl_status create(const model_pools *pools, const trl_model_desc *d,
                         const texture_names *names, model **made, trl_error *error) {
    if (!d->parts || !d->part_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it is empty");
    if (d->part_count > TRL_MAX_PARTS)
        return FAIL(error, TRL_ERROR_LIMIT, "it has %zu materials; the limit is %d", d->part_count,
                    TRL_MAX_PARTS);
    TRY(desc_check_array(d->parts, d->part_count, "trl_part_desc", error));
    if (!(d->impostor_distance >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "impostor_distance must not be negative");
    model *m = host_new(pools->host, 1, sizeof(model) + d->part_count * sizeof(model_part));
    if (!m)
        return FAIL_MEMORY(error);
    trl_status status = build(pools, d, names, m, error);
    if (status == TRL_OK)
        *made = m;
    else
        model_destroy(pools, m);
    return status;
}

trl_status model_create(const model_pools *pools, const trl_model_desc *desc,
                        const texture_names *names, model **made, trl_error *error) {
    trl_model_desc d;
    TRY(DESC_READ(trl_model_desc, &d, desc, error));
    trl_status status = create(pools, &d, names, made, error);
    if (status != TRL_OK)
        error_prefix(error, "%s", d.name ? d.name : "the model");
    return status;
}

/* The pools refuse the slots and handles that stand for none. */
void model_destroy(const model_pools *pools, model *m) {
    if (!m)
        return;
    for (const model_part *part = m->parts; part < m->parts + m->part_count; part++) {
        const trl_instanced_cluster *c = &part->cluster;
        trl_mesh_pool_remove(pools->meshes, part->mesh, NULL);
        trl_texture_pool_remove(pools->textures, c->texture_slot, NULL);
        trl_texture_pool_remove(pools->textures, c->normal_map_slot, NULL);
        if (c->material.flags & TRL_MATERIAL_SURFACE_MAP)
            trl_texture_pool_remove(pools->textures, c->material.surface_map_slot, NULL);
    }
    trl_texture_pool_remove(pools->textures, m->impostor_colour, NULL);
    trl_texture_pool_remove(pools->textures, m->impostor_shape, NULL);
    host_free(pools->host, m->triangles);
    host_free(pools->host, m);
}

trl_image model_albedo(const model_pools *pools, const model_part *part, double texels_per_metre) {
    trl_image image = trl_texture_pool_level(pools->textures, part->cluster.texture_slot, 0);
    for (uint32_t level = 1; texels_per_metre > 0 && image.width > 1 &&
                             ldexp(part->texels_per_metre, -(int)level) > texels_per_metre;
         level++)
        image = trl_texture_pool_level(pools->textures, part->cluster.texture_slot, level);
    return image;
}
