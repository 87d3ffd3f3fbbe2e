#include "props/builtin.h"

#include "props/plant_parts.h"

#include <string.h>

/* A kind's index seeds its shape, so new kinds go last. */
static const struct {
    const char *name;
    void (*make)(builtin *b);
} kinds[] = {{"conifer", make_conifer}, {"broadleaf", make_broadleaf}, {"bush", make_bush},
             {"grass", make_grass},     {"rock", make_rock},           {"birch", make_birch},
             {"palm", make_palm},       {"acacia", make_acacia},       {"kapok", make_kapok},
             {"cactus", make_cactus},   {"fern", make_fern},           {"flowers", make_flowers},
             {"log", make_log},         {"litter", make_litter},       {"marker", make_marker}};

static float3 floats_of(vector v) {
    return (float3){{(float)v.x, (float)v.y, (float)v.z}};
}

uint32_t builtin_vertex(builtin *b, builtin_part *part, vector position, vector normal, double u,
                        double v, vector colour) {
    b->failed |= !ARRAY_PUSH(b->host, &part->positions, floats_of(position)) ||
                 !ARRAY_PUSH(b->host, &part->normals, floats_of(normalised(normal))) ||
                 !ARRAY_PUSH(b->host, &part->uvs, (float2){{(float)u, (float)v}}) ||
                 !ARRAY_PUSH(b->host, &part->colours,
                             (float4){{(float)colour.x, (float)colour.y, (float)colour.z, 1}});
    return (uint32_t)part->positions.count - 1;
}

void builtin_triangle(builtin *b, builtin_part *part, uint32_t first, uint32_t second,
                      uint32_t third) {
    b->failed |= !ARRAY_PUSH(b->host, &part->indices, first) ||
                 !ARRAY_PUSH(b->host, &part->indices, second) ||
                 !ARRAY_PUSH(b->host, &part->indices, third);
}

void builtin_sheet(builtin *b, builtin_part *part, uint32_t columns, uint32_t rows) {
    uint32_t first = (uint32_t)part->positions.count - columns * rows;
    for (uint32_t row = 0; row + 1 < rows; row++)
        for (uint32_t k = first + row * columns; k + 1 < first + (row + 1) * columns; k++) {
            builtin_triangle(b, part, k, k + 1, k + columns + 1);
            builtin_triangle(b, part, k, k + columns + 1, k + columns);
        }
}

static void resize(builtin *b, double size) {
    double top = 0;
    for (const builtin_part *part = b->parts; part < b->parts + COUNT_OF(b->parts); part++)
        for (size_t k = 0; k < part->positions.count; k++)
            top = greater(top, part->positions.items[k].v[2]);
    for (builtin_part *part = b->parts; part < b->parts + COUNT_OF(b->parts); part++)
        for (size_t k = 0; k < part->positions.count; k++)
            part->positions.items[k] =
                floats_of(scaled(vector_of_floats(part->positions.items[k].v), size / top));
    b->impostor_distance *= (float)(size / top);
}

static void describe(builtin *b, const trl_builtin_desc *d) {
    float impostor = d->impostor_distance != 0 || d->lod_levels == 1 ? d->impostor_distance
                                                                     : b->impostor_distance;
    int32_t levels = d->lod_levels ? d->lod_levels : TRL_MAX_LOD_LEVELS;
    if (d->shapes_only) {
        impostor = INFINITY;
        levels = 1;
    }
    b->desc = (trl_model_desc){sizeof b->desc, d->name, b->part_descs, 0, impostor};
    for (size_t k = 0; k < COUNT_OF(b->parts) && b->parts[k].indices.count;
         k++, b->desc.part_count++) {
        const builtin_part *p = &b->parts[k];
        b->meshes[k] = (trl_mesh_desc){sizeof b->meshes[k],
                                       (const float(*)[3])p->positions.items,
                                       (const float(*)[3])p->normals.items,
                                       (const float(*)[2])p->uvs.items,
                                       (const float(*)[4])p->colours.items,
                                       p->positions.count,
                                       p->indices.items,
                                       p->indices.count,
                                       .lod_levels = levels,
                                       .switch_distances = d->switch_distances};
        b->part_descs[k] = (trl_part_desc){
            .struct_size = sizeof b->part_descs[k], .mesh = &b->meshes[k], .material = p->material};
    }
}

/* All but its textures. Call builtin_free either way. */
static trl_status builtin_make(const trl_host *host, const trl_builtin_desc *given, builtin *made,
                               trl_error *error) {
    trl_builtin_desc desc;
    TRY(DESC_READ(trl_builtin_desc, &desc, given, error));
    const char *name = desc.name;
    uint32_t variant = desc.variant;
    double size = desc.size;
    *made = (builtin){
        .host = host,
        .variant = variant,
        .parts = {{.material = trl_material_default()}, {.material = trl_material_default()}}};
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && (!name || strcmp(name, kinds[kind].name) != 0))
        kind++;
    if (kind == COUNT_OF(kinds))
        return FAIL(
            error, TRL_ERROR_ARGUMENT,
            "there is no built-in model \"%s\"; they are conifer, broadleaf, birch, palm, acacia, "
            "kapok, cactus, bush, fern, grass, flowers, log, litter, rock and marker",
            name ? name : "");
    if (variant >= TRL_BUILTIN_VARIANTS || !(size >= 0 && size < 1e6))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a built-in model's variant must be below %d, and its size from 0 to 1,000 km",
                    TRL_BUILTIN_VARIANTS);
    vector tint = vector_of(desc.tint);
    for (int k = 0; k < 3; k++)
        if (!(desc.tint[k] >= 0 && desc.tint[k] <= 10))
            return FAIL(error, TRL_ERROR_ARGUMENT, "a built-in model's tint must be from 0 to 10");
    made->random = hash_pair(kind, variant);
    kinds[kind].make(made);
    if (made->failed)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < COUNT_OF(made->parts) && desc.shapes_only; k++)
        if (made->parts[k].material.alpha_cutoff == 0)
            made->parts[k].painted = PAINTING_NONE;
    if (length(tint) > 0)
        tint_part(&made->parts[made->parts[1].indices.count > 0], tint);
    if (size > 0)
        resize(made, size);
    describe(made, &desc);
    return TRL_OK;
}

static void builtin_free(const trl_host *host, builtin *b) {
    for (builtin_part *p = b->parts; p < b->parts + COUNT_OF(b->parts); p++) {
        ARRAY_FREE(host, &p->positions);
        ARRAY_FREE(host, &p->normals);
        ARRAY_FREE(host, &p->uvs);
        ARRAY_FREE(host, &p->colours);
        ARRAY_FREE(host, &p->indices);
    }
}

typedef struct shared_painting {
    const trl_material_uniforms *material; /* of a part that has it; NULL if none does */
    texture albedo, normal_map;
} shared_painting;

typedef struct builtin_batch {
    const model_pools *pools;
    const trl_builtin_desc *descs;
    builtin *models;
    shared_painting paintings[PAINTINGS];
} builtin_batch;

static trl_status make_shapes(void *user, size_t first, size_t count, trl_error *error) {
    const builtin_batch *batch = user;
    for (size_t k = first; k < first + count; k++)
        TRY(builtin_make(batch->pools->host, desc_at(batch->descs, k), &batch->models[k], error));
    return TRL_OK;
}

static trl_status make_paintings(void *user, size_t first, size_t count, trl_error *error) {
    builtin_batch *batch = user;
    for (size_t k = first; k < first + count; k++) {
        shared_painting *p = &batch->paintings[k];
        if (k != PAINTING_NONE && p->material)
            TRY(builtin_paint(batch->pools, (painting)k, material_cutoff(p->material), &p->albedo,
                              &p->normal_map, error));
    }
    return TRL_OK;
}

static ready_textures textures_of(shared_painting *p) {
    return (ready_textures){p->albedo.name ? &p->albedo : NULL,
                            p->normal_map.name ? &p->normal_map : NULL};
}

static trl_status create_batch(builtin_batch *batch, size_t count, model_order *orders,
                               trl_error *error) {
    TRY(jobs_for(batch->pools->jobs, count, 1, make_shapes, batch, error));
    for (const builtin *b = batch->models; b < batch->models + count; b++)
        for (size_t k = 0; k < b->desc.part_count; k++)
            batch->paintings[b->parts[k].painted].material = &b->parts[k].material;
    TRY(jobs_for(batch->pools->jobs, PAINTINGS, 1, make_paintings, batch, error));
    for (size_t number = 0; number < count; number++) {
        builtin *b = &batch->models[number];
        for (size_t k = 0; k < b->desc.part_count; k++)
            b->textures[k] = textures_of(&batch->paintings[b->parts[k].painted]);
        orders[number] = (model_order){.desc = b->desc, .textures = b->textures};
    }
    return models_create(batch->pools, orders, count, error);
}

trl_status builtins_create(const model_pools *pools, const trl_builtin_desc *descs, size_t count,
                           model_order *orders, trl_error *error) {
    builtin_batch batch = {
        .pools = pools, .descs = descs, .models = NEW(pools->host, builtin, count)};
    if (!batch.models)
        return FAIL_MEMORY(error);
    trl_status status = create_batch(&batch, count, orders, error);
    for (size_t k = 0; k < count; k++)
        builtin_free(pools->host, &batch.models[k]);
    for (size_t k = 0; k < PAINTINGS; k++) {
        host_free(pools->host, batch.paintings[k].albedo.pixels);
        host_free(pools->host, batch.paintings[k].normal_map.pixels);
    }
    host_free(pools->host, batch.models);
    return status;
}
