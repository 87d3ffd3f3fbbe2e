/* A host with a graphics API of its own, as docs/library.md describes one. Here that API is a few
 * lines that draw depth, and the answers come from rays. It uses only the public headers. */
#include "support/worlds.h"

enum { SLOTS = 4096, VERTICES = 204, INDICES = 1056, WIDTH = 160, HEIGHT = 120 };

typedef struct engine {
    trl_world *world;
    trl_view *view;
    uint32_t indices[INDICES], pairs[VERTICES][2];
    double pool[SLOTS][VERTICES][3];
    trl_lod_buckets buckets;

    trl_camera camera;
    const trl_plan_cluster *cluster;
    double depth[HEIGHT][WIDTH];
    bool prop[HEIGHT][WIDTH];
    size_t coarse_instances;
} engine;

static vector on_screen(const trl_camera *c, vector p) {
    basis axes = basis_of_quaternion(c->rotation);
    p = into_basis(&axes, subtract(p, vector_of(c->position)));
    return (vector){p.x / p.z * c->fx + c->cx, p.y / p.z * c->fy + c->cy, 1 / p.z};
}

static double side_of(vector a, vector b, double x, double y) {
    return (b.y - a.y) * (x - a.x) - (b.x - a.x) * (y - a.y);
}

/* Back faces, and triangles that reach behind the camera, are left out. */
static void draw_triangle(engine *e, const vector *points, const uint32_t *corners, bool prop) {
    vector a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
    double area = side_of(a, b, c.x, c.y);
    box around = box_empty();
    box_include(&around, a), box_include(&around, b), box_include(&around, c);
    if (area <= 0 || around.low.z <= 0)
        return;
    for (int y = (int)clamp(around.low.y, 0, HEIGHT); y <= lesser(around.high.y, HEIGHT - 1); y++)
        for (int x = (int)clamp(around.low.x, 0, WIDTH); x <= lesser(around.high.x, WIDTH - 1);
             x++) {
            vector w = {side_of(b, c, x, y), side_of(c, a, x, y), side_of(a, b, x, y)};
            double depth = area / dot(w, (vector){a.z, b.z, c.z});
            if (w.x >= 0 && w.y >= 0 && w.z >= 0 && depth < e->depth[y][x])
                e->depth[y][x] = depth, e->prop[y][x] = prop;
        }
}

static vector morphed(const engine *e, uint32_t slot, uint32_t vertex, double morph) {
    const double(*own)[3] = e->pool[slot];
    vector coarse =
        between(vector_of(own[e->pairs[vertex][0]]), vector_of(own[e->pairs[vertex][1]]), 0.5);
    return between(coarse, vector_of(own[vertex]), morph);
}

static void draw_chunk(engine *e, const trl_plan_chunk *c) {
    vector points[VERTICES], up = normalised(vector_of(c->anchor));
    for (uint32_t k = 0; k < VERTICES; k++) {
        double drop = k >= VERTICES - 3 * (TRL_CHUNK_RES + 1) ? c->skirt_depth : 0;
        points[k] =
            on_screen(&e->camera, add_scaled(morphed(e, c->chunk.slot, k, c->morph), up, -drop));
    }
    for (size_t k = 0; k < INDICES; k += 3)
        draw_triangle(e, points, e->indices + k, false);
}

static void draw_bucket(void *user, size_t index_offset, size_t index_count,
                        const trl_mat4 *instances, size_t count) {
    engine *e = user;
    size_t vertex_count, all_indices;
    const trl_vertex *vertices =
        trl_mesh_pool_vertices(trl_world_mesh_pool(e->world), &vertex_count);
    const uint32_t *indices = trl_mesh_pool_indices(trl_world_mesh_pool(e->world), &all_indices);
    e->coarse_instances += index_count < e->cluster->cluster.index_count ? count : 0;
    for (const trl_mat4 *m = instances; m < instances + count; m++) {
        basis axes = {vector_of_floats(m->m[0]), vector_of_floats(m->m[1]),
                      vector_of_floats(m->m[2])};
        vector foot = add(vector_of(e->cluster->cluster.origin), vector_of_floats(m->m[3])),
               points[3];
        for (size_t k = 0; k < index_count; k++) {
            vector own = vector_of_floats(vertices[indices[index_offset + k]].position);
            points[k % 3] = on_screen(&e->camera, add(foot, from_basis(&axes, own)));
            if (k % 3 == 2)
                draw_triangle(e, points, (uint32_t[]){0, 1, 2}, true);
        }
    }
}

static void draw_cluster(engine *e, const trl_plan_cluster *p) {
    trl_instanced_cluster cluster = p->cluster;
    trl_lod_slice lods[TRL_MAX_LOD_LEVELS];
    for (size_t k = 0; k < cluster.lod_alternate_count; k++)
        lods[k] = cluster.lod_alternates[k], lods[k].switch_distance *= p->lod_scale;
    cluster.lod_alternates = lods;
    float eye[3];
    vector_store_floats(subtract(vector_of(e->camera.position), vector_of(cluster.origin)), eye);
    e->cluster = p;
    assert_int_equal(trl_cluster_for_each_lod_bucket(&cluster, eye, &e->buckets, draw_bucket, e),
                     TRL_OK);
}

static const trl_plan *draw_frame(engine *e, const trl_frame *frame) {
    const trl_plan *plan;
    do {
        OK(trl_view_update(e->view, frame, &plan, &error));
        for (const trl_chunk_gpu *c = plan->new_chunks;
             c < plan->new_chunks + plan->new_chunk_count; c++)
            OK(trl_world_chunk_vertices(e->world, c, 0, e->pool[c->slot], NULL, &error));
    } while (!plan->settled);
    e->camera = frame->camera;
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        e->depth[k / WIDTH][k % WIDTH] = INFINITY;
    for (size_t k = 0; k < plan->chunk_count; k++)
        draw_chunk(e, &plan->chunks[k]);
    for (size_t k = 0; k < plan->cluster_count; k++)
        draw_cluster(e, &plan->clusters[k]);
    return plan;
}

/* At a morph of 0, every grid vertex lies on one of the parent's triangles' edges. */
static void check_morph_targets(const engine *e, const trl_plan_chunk *c) {
    for (uint32_t k = 0; k < VERTICES; k++) {
        vector target = morphed(e, c->chunk.slot, k, 0);
        double nearest = INFINITY;
        for (size_t corner = 0; corner < INDICES; corner++) {
            vector from = vector_of(e->pool[c->parent_slot][e->indices[corner]]),
                   to = vector_of(
                       e->pool[c->parent_slot][e->indices[corner / 3 * 3 + (corner + 1) % 3]]);
            nearest = lesser(
                nearest, lesser(distance(target, from), distance(target, between(from, to, 0.5))));
        }
        NEAR(nearest, 0, 1e-6);
    }
}

TEST(the_core_alone_draws_what_rays_hit) {
    static engine e;
    assert_true(trl_verts_per_chunk(TRL_CHUNK_RES) == VERTICES &&
                trl_indices_per_chunk(TRL_CHUNK_RES) == INDICES);
    trl_chunk_indices(TRL_CHUNK_RES, e.indices);
    trl_chunk_morph_pairs(TRL_CHUNK_RES, e.pairs);
    e.world = world_of(WGS84_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    e.view = view_of(e.world, SLOTS, 0);
    trl_model rock;
    OK(trl_world_add_builtin_model(
        e.world,
        &(trl_builtin_desc){.struct_size = sizeof(trl_builtin_desc), .name = "rock", .size = 12},
        &rock, &error));
    trl_scatter_desc rule = {.struct_size = sizeof rule,
                             .models = &rock,
                             .model_count = 1,
                             .per_km2 = 250,
                             .cull_distance = 2000};
    OK(trl_world_add_scatter(e.world, &rule, NULL, &error));
    trl_frame frame = frame_over(e.world, 46, 8, 120, -50);
    frame.settle = true;
    const trl_plan *plan = draw_frame(&e, &frame);

    size_t morphing = 0, rays = 0, props = 0, wrong_kind = 0, too_far = 0;
    for (size_t k = 0; k < plan->chunk_count; k++) {
        morphing += plan->chunks[k].morph < 1;
        if (k < 12)
            check_morph_targets(&e, &plan->chunks[k]);
    }
    vector eye = vector_of(frame.camera.position);
    for (int k = 0; k < WIDTH * HEIGHT; k++) {
        int x = k % WIDTH, y = k / WIDTH;
        CHECK(isfinite(e.depth[y][x]), "a crack at %d, %d", x, y);
        if (k % 29)
            continue;
        double drawn[3];
        trl_camera_unproject(&frame.camera, x, y, e.depth[y][x], drawn);
        trl_hit hit = world_hit(e.world, eye, subtract(vector_of(drawn), eye), TRL_RAY_PROPS);
        rays++, props += hit.kind == TRL_HIT_PROP;
        wrong_kind += (hit.kind == TRL_HIT_PROP) != e.prop[y][x];
        too_far += !e.prop[y][x] && fabs(world_clearance(e.world, vector_of(drawn))) >
                                        e.depth[y][x] / frame.camera.fx;
    }
    printf("of %zu rays, %zu hit props, %zu of another kind, %zu over a pixel off\n", rays, props,
           wrong_kind, too_far);
    assert_true(morphing > 0 && e.coarse_instances > 0 && props > 20);
    assert_true(wrong_kind < props / 5 && too_far <= rays / 100);
    trl_lod_buckets_free(&e.buckets);
    trl_view_destroy(e.view);
    trl_world_destroy(e.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_core_alone_draws_what_rays_hit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
