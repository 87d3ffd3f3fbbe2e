#include "props/model.h"

#include "base/colour.h"
#include "props/impostor_layout.h"

/* A model on its way into the pools. */
typedef struct draft {
    const model_order *order;
    model *m;
    mesh_data *meshes; /* one for each part */
    texture impostor_colour, impostor_shape;
} draft;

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

static trl_status add_texture(const model_pools *pools, const trl_image *image, texture *ready,
                              trl_texture_kind kind, float cutoff, size_t *slot, trl_error *error) {
    if (ready)
        return texture_pool_take(pools->textures, ready, slot, error);
    return image->pixels
               ? trl_texture_pool_append(pools->textures, image, kind, cutoff, slot, error)
               : TRL_OK;
}

static trl_status add_textures(const model_pools *pools, const trl_part_desc *d,
                               ready_textures ready, trl_instanced_cluster *c, trl_error *error) {
    TRY(add_texture(pools, &d->albedo, ready.albedo, TRL_TEXTURE_COLOUR,
                    material_cutoff(&d->material), &c->texture_slot, error));
    TRY(add_texture(pools, &d->normal_map, ready.normal_map, TRL_TEXTURE_DATA, 0,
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

/* Of a few of its vertices, and of its texture's last mipmap. */
static float mean_albedo(const model_pools *pools, const mesh_data *mesh, const model_part *part) {
    const size_t most_samples = 256;
    const double luminance[3] = {0.2126, 0.7152, 0.0722};
    const double coarsest = 1e-30; /* texels a metre */
    const uint8_t *texel = model_albedo(pools, part, coarsest).pixels;
    size_t step = mesh->vertices.count / most_samples + 1;
    double sum = 0;
    double samples = 0;
    for (size_t k = 0; k < mesh->vertices.count; k += step) {
        for (int c = 0; c < 3; c++)
            sum += luminance[c] * part->cluster.material.tint[c] * linear_from_srgb(texel[c]) *
                   linear_from_srgb(mesh->vertices.items[k].colour[c]);
        samples++;
    }
    return (float)clamp(sum / samples, 0, 1);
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
    part->albedo = mean_albedo(pools, mesh, part);
}

static trl_status start_part(const model_pools *pools, const trl_part_desc *desc,
                             ready_textures ready, model_part *part, trl_error *error) {
    part->cluster.normal_map_slot = TRL_NO_NORMAL_MAP_SLOT;
    trl_part_desc d;
    TRY(DESC_READ(trl_part_desc, &d, desc, error));
    TRY(check_material(&d.material, error));
    part->cluster.material = d.material;
    part->cluster.material.flags &= ~TRL_MATERIAL_SURFACE_MAP;
    TRY(add_textures(pools, &d, ready, &part->cluster, error));
    float cutoff = material_cutoff(&d.material);
    if (cutoff > 0)
        part->cut = (cutout){model_albedo(pools, part, 0), cutoff};
    return TRL_OK;
}

static trl_status add_mesh(const model_pools *pools, const mesh_data *mesh, model_part *part,
                           trl_error *error) {
    rw_lock_begin_write(pools->lock);
    trl_status status = mesh_pool_add(pools->meshes, mesh, &part->mesh, error);
    rw_lock_end_write(pools->lock);
    TRY(status);
    return trl_mesh_pool_describe(pools->meshes, part->mesh, &part->cluster, error);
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

static const trl_mesh_desc *mesh_of_part(const trl_model_desc *d, size_t part) {
    return ((const trl_part_desc *)desc_at(d->parts, part))->mesh;
}

/* Foliage switches as soon as the impostor's texels are pixels. A solid's last LODs are cheap and
 * truer, so it waits. */
static float default_impostor_distance(const model *m, const trl_model_desc *d) {
    bool wanted = false, leafy = false;
    for (size_t k = 0; k < m->part_count; k++) {
        trl_mesh_desc mesh;
        (void)DESC_READ(trl_mesh_desc, &mesh, mesh_of_part(d, k), NULL);
        wanted |= mesh.lod_levels > 1 && m->parts[k].cluster.index_count > 24;
        leafy |= m->parts[k].cluster.material.alpha_cutoff > 0;
    }
    return wanted
               ? (float)(2 * m->radius * TRL_LOD_FOCAL_LENGTH / (leafy ? IMPOSTOR_VIEW_SIDE : 10))
               : INFINITY;
}

static trl_status under_part(trl_status status, const trl_model_desc *d, size_t part,
                             trl_error *error) {
    if (status != TRL_OK && d->part_count > 1)
        error_prefix(error, "part %zu", part);
    return status;
}

/* ---- The steps of making a model ---- */

static trl_status start_model(const model_pools *pools, draft *work, trl_error *error) {
    const trl_model_desc *d = &work->order->desc;
    if (!d->parts || !d->part_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it is empty");
    if (d->part_count > TRL_MAX_PARTS)
        return FAIL(error, TRL_ERROR_LIMIT, "it has %zu materials; the limit is %d", d->part_count,
                    TRL_MAX_PARTS);
    TRY(desc_check_array(d->parts, d->part_count, "trl_part_desc", error));
    if (!(d->impostor_distance >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "impostor_distance must not be negative");
    work->m = host_new(pools->host, 1, sizeof(model) + d->part_count * sizeof(model_part));
    work->meshes = NEW(pools->host, mesh_data, d->part_count);
    if (!work->m || !work->meshes)
        return FAIL_MEMORY(error);
    while (work->m->part_count < d->part_count) {
        size_t k = work->m->part_count++;
        work->meshes[k].host = pools->host;
        ready_textures ready =
            work->order->textures ? work->order->textures[k] : (ready_textures){0};
        trl_status status =
            start_part(pools, desc_at(d->parts, k), ready, &work->m->parts[k], error);
        TRY(under_part(status, d, k, error));
    }
    return TRL_OK;
}

static trl_status prepare_meshes(const model_pools *pools, draft *work, trl_error *error) {
    const trl_model_desc *d = &work->order->desc;
    for (size_t k = 0; k < d->part_count; k++) {
        model_part *part = &work->m->parts[k];
        trl_status status =
            mesh_prepare(pools->host, mesh_of_part(d, k), &part->cut, &work->meshes[k], error);
        TRY(under_part(status, d, k, error));
        measure_part(pools, &work->meshes[k], part);
    }
    return TRL_OK;
}

static trl_status add_meshes(const model_pools *pools, draft *work, trl_error *error) {
    const trl_model_desc *d = &work->order->desc;
    for (size_t k = 0; k < d->part_count; k++) {
        TRY(under_part(add_mesh(pools, &work->meshes[k], &work->m->parts[k], error), d, k, error));
        mesh_data_free(&work->meshes[k]);
    }
    return TRL_OK;
}

static trl_status prepare_impostor(const model_pools *pools, draft *work, trl_error *error) {
    const trl_model_desc *d = &work->order->desc;
    model *m = work->m;
    fit_sphere(pools, m);
    m->impostor_distance =
        d->impostor_distance > 0 ? d->impostor_distance : default_impostor_distance(m, d);
    if (!isfinite(m->impostor_distance))
        return TRL_OK;
    return impostor_bake(pools, m, &work->impostor_colour, &work->impostor_shape, error);
}

static trl_status add_impostor(const model_pools *pools, draft *work, trl_error *error) {
    model *m = work->m;
    if (!isfinite(m->impostor_distance))
        return TRL_OK;
    TRY(texture_pool_take(pools->textures, &work->impostor_colour, &m->impostor_colour, error));
    return texture_pool_take(pools->textures, &work->impostor_shape, &m->impostor_shape, error);
}

/* Steps that change the pools take the models in turn. Those between only read them. */
static const struct {
    trl_status (*take)(const model_pools *pools, draft *work, trl_error *error);
    bool in_parallel;
} steps[] = {{start_model, false},
             {prepare_meshes, true},
             {add_meshes, false},
             {prepare_impostor, true},
             {add_impostor, false}};

typedef struct workshop {
    const model_pools *pools;
    draft *drafts;
    size_t step;
} workshop;

static trl_status take_step(void *user, size_t first, size_t count, trl_error *error) {
    const workshop *w = user;
    for (draft *work = w->drafts + first; work < w->drafts + first + count; work++) {
        const char *name = work->order->desc.name;
        trl_status status = steps[w->step].take(w->pools, work, error);
        if (status != TRL_OK)
            error_prefix(error, "%s", name ? name : "the model");
        TRY(status);
    }
    return TRL_OK;
}

/* All but its model. */
static void free_draft(const trl_host *host, draft *work) {
    for (size_t k = 0; work->m && k < work->m->part_count; k++)
        mesh_data_free(&work->meshes[k]);
    host_free(host, work->meshes);
    host_free(host, work->impostor_colour.pixels);
    host_free(host, work->impostor_shape.pixels);
}

trl_status models_create(const model_pools *pools, model_order *orders, size_t count,
                         trl_error *error) {
    workshop w = {.pools = pools, .drafts = NEW(pools->host, draft, count)};
    if (!w.drafts)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        w.drafts[k].order = &orders[k];
    trl_status status = TRL_OK;
    for (; w.step < COUNT_OF(steps) && status == TRL_OK; w.step++) {
        size_t per_job = steps[w.step].in_parallel ? 1 : count;
        status = jobs_for(pools->jobs, count, per_job, take_step, &w, error);
    }
    for (size_t k = 0; k < count; k++) {
        free_draft(pools->host, &w.drafts[k]);
        if (status == TRL_OK)
            orders[k].made = w.drafts[k].m;
        else
            model_destroy(pools, w.drafts[k].m);
    }
    host_free(pools->host, w.drafts);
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
