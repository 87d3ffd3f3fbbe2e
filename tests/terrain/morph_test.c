/* Nothing pops: the surface that a plan describes, compared from frame to frame. */
#include "terrain/cut.h"

#define SLOTS 16384

typedef struct realized {
    trl_chunk_gpu chunk;
    uint64_t start;
    bool sampled;
    double positions[CHUNK_VERTICES][3];
} realized;

typedef struct flight {
    trl_world *world;
    realized pool[SLOTS];
    trl_plan_chunk before[SLOTS];
    size_t before_count, changes;
    double worst;
} flight;

static vector mesh_at(flight *f, uint32_t slot, vector on_face) {
    realized *r = &f->pool[slot];
    if (!r->sampled)
        OK(trl_world_chunk_vertices(f->world, &r->chunk, 0, r->positions, NULL, &error));
    r->sampled = true;
    vector w =
        scaled(weights_in(r->chunk.bary0, r->chunk.bary1, r->chunk.bary2, on_face), CHUNK_RES);
    /* Drawn in a little, so that a point on the far edge finds a triangle. */
    uint32_t i = (uint32_t)(w.x * (1 - 1e-9)), j = (uint32_t)(w.y * (1 - 1e-9));
    double b = w.x - i, c = w.y - j;
    bool upper = b + c > 1 + 1e-9;
    basis corners = {vector_of(r->positions[grid_index(CHUNK_RES, i + upper, j + upper)]),
                     vector_of(r->positions[grid_index(CHUNK_RES, i + 1, j)]),
                     vector_of(r->positions[grid_index(CHUNK_RES, i, j + 1)])};
    return from_basis(&corners,
                      upper ? (vector){b + c - 1, 1 - c, 1 - b} : (vector){1 - b - c, b, c});
}

static vector drawn_at(flight *f, const trl_plan_chunk *c, vector on_face) {
    return between(mesh_at(f, c->parent_slot, on_face), mesh_at(f, c->chunk.slot, on_face),
                   c->morph);
}

static vector projected(const trl_camera *camera, vector p) {
    basis axes = basis_of_quaternion(camera->rotation);
    p = into_basis(&axes, subtract(p, vector_of(camera->position)));
    return (vector){p.x / p.z * camera->fx, p.y / p.z * camera->fy, p.z > 0 ? 0 : INFINITY};
}

static void compare(flight *f, const trl_camera *camera, const trl_plan_chunk *a,
                    const trl_plan_chunk *b) {
    if (a->chunk.level == b->chunk.level && a->morph == b->morph)
        return;
    f->changes += a->chunk.level != b->chunk.level;
    const trl_chunk_gpu *finer = a->chunk.level > b->chunk.level ? &a->chunk : &b->chunk;
    for (uint32_t i = 0; i <= CHUNK_RES; i++)
        for (uint32_t j = 0; i + j <= CHUNK_RES; j++) {
            vector on_face = point_on_face(finer, (double)i / CHUNK_RES, (double)j / CHUNK_RES);
            vector from = projected(camera, drawn_at(f, a, on_face));
            if (fabs(from.x) < camera->cx && fabs(from.y) < camera->cy && from.z == 0)
                f->worst =
                    greater(f->worst, distance(from, projected(camera, drawn_at(f, b, on_face))));
        }
}

static void follow(flight *f, const trl_camera *camera, const trl_plan *plan) {
    for (size_t k = 0; k < plan->new_chunk_count; k++) {
        realized *r = &f->pool[plan->new_chunks[k].slot];
        r->chunk = plan->new_chunks[k], r->start = cut_start(f->world, &r->chunk),
        r->sampled = false;
    }
    for (size_t old = 0, now = 0; old < f->before_count && now < plan->chunk_count;) {
        const trl_plan_chunk *a = &f->before[old], *b = &plan->chunks[now];
        uint64_t a_start = f->pool[a->chunk.slot].start, a_end = a_start + cut_span(&a->chunk);
        uint64_t b_start = f->pool[b->chunk.slot].start, b_end = b_start + cut_span(&b->chunk);
        if (a_start < b_end && b_start < a_end)
            compare(f, camera, a, b);
        old += a_end <= b_end, now += b_end <= a_end;
    }
    memcpy(f->before, plan->chunks, plan->chunk_count * sizeof *plan->chunks);
    f->before_count = plan->chunk_count;
}

static void descend(trl_world *world, const double at[2], double top, double pitch) {
    flight *f = calloc(1, sizeof *f);
    CHECK(f, "out of memory");
    f->world = world;
    trl_view *view = view_of(f->world, SLOTS, 0);
    double worst = 0, worst_at = 0;
    int steps = (int)(log(top / 2) * 100);
    /* It hovers until loaded, goes down, and climbs a little, which merges chunks. */
    for (int k = -60; k < steps + 200; k++) {
        double above = 2 * exp(abs(steps - MAX(k, 0)) * 0.01);
        trl_frame frame = frame_over(f->world, at[0], at[1], above, pitch);
        f->worst = 0;
        follow(f, &frame.camera, view_step(view, &frame));
        if (k > 0 && f->worst > worst)
            worst = f->worst, worst_at = above;
    }
    size_t changes = f->changes;
    trl_view_destroy(view);
    trl_world_destroy(f->world);
    free(f);
    printf("%zu splits and merges; the largest step is %.3f px, at %.0f m\n", changes, worst,
           worst_at);
    assert_true(changes > 200 && worst > 0 && worst <= 0.25);
}

TEST(a_descent_onto_mountains_has_no_pop) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    double summit[2] = {0, 0}, highest = -INFINITY;
    for (int k = 0; k < 3000; k++) {
        double lat = k * 0.04 - 60, lon = k * 137.5, height = world_height(world, lat, lon);
        if (height > highest)
            highest = height, summit[0] = lat, summit[1] = lon;
    }
    descend(world, summit, 4e6, -35);
}

TEST(a_descent_onto_craters_has_no_pop) {
    descend(world_of((trl_body){TRL_MOON_RADIUS, 0}, TRL_RELIEF_MOONLIKE, NULL, 0),
            (double[]){12, 34}, 1e6, -60);
}

TEST(a_descent_onto_an_island_has_no_pop) {
    descend(world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0), (double[]){900, -1500}, 1e5, -25);
}

static double terraces(double lon, double lat) {
    return 400 * sin(lon * 190) * cos(lat * 230) + 60 * round(sin(lon * 900 + lat * 1100));
}

TEST(a_descent_onto_measured_cliffs_has_no_pop) {
    formula f = formula_around(terraces, 8, 46, 1000, 0.0003);
    descend(world_of(EARTH_BODY, TRL_RELIEF_NONE, &f, 1), (double[]){46, 8}, 4e5, -35);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_descent_onto_mountains_has_no_pop),
        cmocka_unit_test(a_descent_onto_craters_has_no_pop),
        cmocka_unit_test(a_descent_onto_an_island_has_no_pop),
        cmocka_unit_test(a_descent_onto_measured_cliffs_has_no_pop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
