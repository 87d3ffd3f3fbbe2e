#include "props/builtin.h"

#include <string.h>

static const struct {
    const char *name;
    void (*make)(builtin *b);
} kinds[] = {{"conifer", make_conifer},
             {"broadleaf", make_broadleaf},
             {"bush", make_bush},
             {"grass", make_grass},
             {"rock", make_rock}};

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

static trl_image image_of(const canvas *c) {
    return (trl_image){c->pixels, c->side, c->side};
}

static void describe(builtin *b, const trl_builtin_desc *d) {
    float impostor = d->impostor_distance != 0 || d->lod_levels == 1 ? d->impostor_distance
                                                                     : b->impostor_distance;
    int32_t levels = d->lod_levels ? d->lod_levels : TRL_MAX_LOD_LEVELS;
    if (d->shape_only) {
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
        b->names[k] = (texture_names){p->albedo.name, p->normal_map.name};
        b->part_descs[k] = (trl_part_desc){sizeof b->part_descs[k],
                                           &b->meshes[k],
                                           p->material,
                                           image_of(&p->albedo),
                                           image_of(&p->normal_map),
                                           {0}};
    }
}

trl_status builtin_make(const model_pools *pools, const trl_builtin_desc *desc, builtin *made,
                        trl_error *error) {
    const char *name = desc->name;
    uint32_t variant = desc->variant;
    double size = desc->size;
    *made = (builtin){
        .host = pools->host,
        .pools = pools,
        .shape_only = desc->shape_only != 0,
        .variant = variant,
        .parts = {{.material = trl_material_default()}, {.material = trl_material_default()}}};
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && (!name || strcmp(name, kinds[kind].name) != 0))
        kind++;
    if (kind == COUNT_OF(kinds))
        return FAIL(
            error, TRL_ERROR_ARGUMENT,
            "there is no built-in model \"%s\"; they are conifer, broadleaf, bush, grass and rock",
            name ? name : "");
    if (variant >= TRL_BUILTIN_VARIANTS || !(size >= 0 && size < 1e6))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a built-in model's variant must be below %d, and its size from 0 to 1,000 km",
                    TRL_BUILTIN_VARIANTS);
    made->random = hash_pair(kind, variant);
    kinds[kind].make(made);
    if (made->failed)
        return FAIL_MEMORY(error);
    if (size > 0)
        resize(made, size);
    describe(made, desc);
    return TRL_OK;
}

void builtin_free(builtin *b) {
    for (const builtin_part *p = b->parts; p < b->parts + COUNT_OF(b->parts); p++) {
        const void *blocks[] = {p->positions.items,  p->normals.items, p->uvs.items,
                                p->colours.items,    p->indices.items, p->albedo.pixels,
                                p->normal_map.pixels};
        for (size_t k = 0; k < COUNT_OF(blocks); k++)
            host_free(b->host, blocks[k]);
    }
}
