/* Baking a model's views from all round, for when it is a few pixels across. */
#include "base/colour.h"
#include "props/impostor_layout.h"
#include "props/model.h"
#include "props/sketch.h"

#define VIEW_COUNT ((size_t)IMPOSTOR_VIEWS * IMPOSTOR_VIEWS)
#define VIEWS_PER_JOB 8

typedef struct bakery {
    const model_pools *pools;
    const model *m;
    uint8_t *colour, *shape;
    srgb_tables srgb;
    trl_image albedos[TRL_MAX_PARTS]; /* with about a texel for each of a view */
} bakery;

static vector view_direction(size_t view) {
    size_t column = view % IMPOSTOR_VIEWS, row = view / IMPOSTOR_VIEWS;
    double x = ((double)column + 0.5) * 2 / IMPOSTOR_VIEWS - 1,
           y = ((double)row + 0.5) * 2 / IMPOSTOR_VIEWS - 1, z = 1 - fabs(x) - fabs(y);
    return normalised(z >= 0 ? (vector){x, y, z}
                             : (vector){copysign(1 - fabs(y), x), copysign(1 - fabs(x), y), z});
}

static size_t texel_of(size_t view, size_t pixel) {
    size_t x = view % IMPOSTOR_VIEWS * IMPOSTOR_VIEW_SIDE + pixel % IMPOSTOR_VIEW_SIDE;
    return 4 * ((view / IMPOSTOR_VIEWS * IMPOSTOR_VIEW_SIDE + pixel / IMPOSTOR_VIEW_SIDE) *
                    IMPOSTOR_SIDE +
                x);
}

/* The coarsest level that is true to a quarter of a texel. */
static trl_lod_slice level_to_bake(const model *m, const trl_instanced_cluster *c) {
    trl_lod_slice level = {c->index_offset, c->index_count, 0};
    for (size_t k = 0; k < c->lod_alternate_count; k++)
        if (c->lod_alternates[k].switch_distance <
            TRL_LOD_FOCAL_LENGTH * m->radius / (2 * IMPOSTOR_VIEW_SIDE))
            level = c->lod_alternates[k];
    return level;
}

static void shade(const bakery *b, const sketch *s, size_t place, uint8_t *colour, uint8_t *shape) {
    const sketch_pixel *pixel = &s->pixels[place];
    const model_part *part = &b->m->parts[pixel->part];
    const trl_vertex *vertices = trl_mesh_pool_vertices(b->pools->meshes, NULL);
    const uint8_t *texel =
        texel_under(&b->albedos[pixel->part], vertices, pixel->corners, pixel->b, pixel->c);
    float weights[3] = {1 - pixel->b - pixel->c, pixel->b, pixel->c}, painted[3] = {0};
    vector normal = {0};
    for (int k = 0; k < 3; k++) {
        const trl_vertex *v = &vertices[pixel->corners[k]];
        normal = add_scaled(normal, vertex_normal(v), weights[k]);
        for (int c = 0; c < 3; c++)
            painted[c] += weights[k] * b->srgb.linear[v->colour[c]];
    }
    const trl_material_uniforms *material = &part->cluster.material;
    bool behind = dot(triangle_area(vertices, pixel->corners), s->axes.z) < 0 &&
                  !(material->flags & TRL_MATERIAL_KEEP_NORMALS);
    vector_store_floats(scaled(normalised(normal), behind ? -1 : 1), weights);
    for (int c = 0; c < 3; c++) {
        colour[c] =
            srgb_encode(&b->srgb, b->srgb.linear[texel[c]] * painted[c] * material->tint[c]);
        shape[c] = byte_from_unit(weights[c] / 2 + 0.5f);
    }
    colour[3] = (uint8_t)pixel->part;
    shape[3] = byte_from_unit(s->nearness[place] / 2 + 0.5f);
}

static trl_status bake_views(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const bakery *b = user;
    sketch_pixel pixels[IMPOSTOR_VIEW_SIDE * IMPOSTOR_VIEW_SIDE];
    float nearness[COUNT_OF(pixels)];
    sketch s = {.nearness = nearness,
                .pixels = pixels,
                .side = IMPOSTOR_VIEW_SIDE,
                .centre = b->m->centre,
                .radius = b->m->radius};
    for (size_t view = first; view < first + count; view++) {
        sketch_begin(&s, view_direction(view));
        for (uint32_t k = 0; k < b->m->part_count; k++) {
            trl_lod_slice level = level_to_bake(b->m, &b->m->parts[k].cluster);
            cutout cut = b->m->parts[k].cut;
            sketch_draw(&s, trl_mesh_pool_vertices(b->pools->meshes, NULL),
                        trl_mesh_pool_indices(b->pools->meshes, NULL) + level.index_offset,
                        level.index_count, &cut, k);
        }
        for (size_t k = 0; k < COUNT_OF(pixels); k++)
            if (nearness[k] > -INFINITY)
                shade(b, &s, k, b->colour + texel_of(view, k), b->shape + texel_of(view, k));
    }
    return TRL_OK;
}

static void summarise(const bakery *b, model *m) {
    double sum[3] = {0}, covered = 0, texels = 0;
    for (size_t view = 0; view < VIEW_COUNT; view++) {
        if (!(view_direction(view).z > 0))
            continue;
        for (size_t k = 0; k < (size_t)IMPOSTOR_VIEW_SIDE * IMPOSTOR_VIEW_SIDE; k++) {
            const uint8_t *texel = b->colour + texel_of(view, k);
            for (int c = 0; c < 3; c++)
                sum[c] += b->srgb.linear[texel[c]];
            const uint8_t *normal = b->shape + texel_of(view, k);
            covered += normal[0] || normal[1] || normal[2], texels++;
        }
    }
    for (int c = 0; c < 3; c++)
        m->mean_colour[c] = (float)(sum[c] / greater(covered, 1));
    m->mean_area = square(2 * m->radius) * covered / texels;
}

/* Only the finest level is drawn: each pixel takes one texel, so coverage has no bias. */
trl_status impostor_bake(const model_pools *pools, model *m, texture *colour, texture *shape,
                         trl_error *error) {
    if (!data_texture_start(pools->textures, IMPOSTOR_SIDE, colour) ||
        !data_texture_start(pools->textures, IMPOSTOR_SIDE, shape))
        return FAIL_MEMORY(error);
    bakery b = {.pools = pools, .m = m, .colour = colour->pixels, .shape = shape->pixels};
    srgb_tables_fill(&b.srgb);
    for (size_t k = 0; k < m->part_count; k++)
        b.albedos[k] = model_albedo(pools, &m->parts[k], IMPOSTOR_VIEW_SIDE / (2 * m->radius));
    TRY(jobs_for(pools->jobs, VIEW_COUNT, VIEWS_PER_JOB, bake_views, &b, error));
    summarise(&b, m);
    data_texture_finish(colour);
    data_texture_finish(shape);
    return TRL_OK;
}
