/* The shared mesh pool, and the LOD chains that it builds. */
#include "support/check.h"

#define MOST 49

static float positions[MOST * MOST][3];
static uint32_t indices[6 * MOST * MOST];

/* A sheet of hills that is one metre square. */
static trl_mesh_desc sheet(uint32_t side, double phase, int32_t lod_levels) {
    size_t count = 0;
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++) {
            double u = x / (side - 1.0), v = y / (side - 1.0);
            vector_store_floats((vector){u, v, 0.06 * sin(9 * u + phase) * cos(7 * v)},
                                positions[y * side + x]);
            for (int k = 0; k < 6 && x + 1 < side && y + 1 < side; k++)
                indices[count++] = y * side + x + (uint32_t[]){0, 1, side, 1, side + 1, side}[k];
        }
    return (trl_mesh_desc){.struct_size = sizeof(trl_mesh_desc),
                           .positions = positions,
                           .vertex_count = (size_t)side * side,
                           .indices = indices,
                           .index_count = count,
                           .lod_levels = lod_levels};
}

static trl_lod_slice level_of(const trl_instanced_cluster *c, size_t level) {
    return level ? c->lod_alternates[level - 1]
                 : (trl_lod_slice){c->index_offset, c->index_count, 0};
}

/* A hash of what every LOD draws, with the vertex buffer bound at 0. */
static uint64_t drawn(const trl_mesh_pool *pool, const trl_instanced_cluster *c) {
    size_t vertex_count, index_count, first = c->vertex_offset / sizeof(trl_vertex);
    const trl_vertex *vertices = trl_mesh_pool_vertices(pool, &vertex_count);
    const uint32_t *all = trl_mesh_pool_indices(pool, &index_count);
    assert_true(first + c->vertex_count <= vertex_count);
    uint64_t sum = 0;
    for (size_t level = 0; level <= c->lod_alternate_count; level++) {
        trl_lod_slice s = level_of(c, level);
        assert_true(s.index_offset + s.index_count <= index_count);
        for (size_t k = s.index_offset; k < s.index_offset + s.index_count; k++) {
            CHECK(all[k] - first < c->vertex_count, "an index leaves its mesh");
            uint64_t words[4];
            memcpy(words, &vertices[all[k]], sizeof words);
            sum = hash_pair(sum, words[0] + words[1] + words[2] + words[3]);
        }
    }
    return sum;
}

TEST(random_changes_never_alter_what_a_mesh_draws) {
    enum { LIVE = 24 };
    trl_mesh_pool *pool;
    OK(trl_mesh_pool_create(NULL, &pool, &error));
    trl_mesh meshes[LIVE];
    trl_instanced_cluster clusters[LIVE];
    uint64_t sums[LIVE], random = 1;
    size_t count = 0;
    for (int step = 0; step < 1500; step++) {
        double choice = random_unit(&random);
        uint64_t revision = trl_mesh_pool_revision(pool);
        if (choice < 0.44 && count < LIVE) {
            trl_mesh_desc desc = sheet((uint32_t)random_between(&random, 2, 11), step, step % 5);
            OK(trl_mesh_pool_append(pool, &desc, &meshes[count], &error));
            assert_int_not_equal(trl_mesh_pool_revision(pool), revision);
            clusters[count] = (trl_instanced_cluster){.texture_slot = 9};
            OK(trl_mesh_pool_describe(pool, meshes[count], &clusters[count], &error));
            assert_true(clusters[count].lod_alternate_count < (size_t)MAX(1, desc.lod_levels));
            sums[count] = drawn(pool, &clusters[count]);
            count++;
        } else if (choice < 0.88 && count) {
            size_t k = (size_t)(random_unit(&random) * (double)count--);
            OK(trl_mesh_pool_remove(pool, meshes[k], &error));
            FAILS(trl_mesh_pool_remove(pool, meshes[k], &error), TRL_ERROR_HANDLE, "removed");
            if (step % 4 == 0)
                FAILS(trl_mesh_pool_compact(pool, clusters, count + 1, &error), TRL_ERROR_HANDLE,
                      "cluster");
            meshes[k] = meshes[count], clusters[k] = clusters[count], sums[k] = sums[count];
        } else {
            OK(trl_mesh_pool_compact(pool, clusters, count, &error));
            size_t vertices, used;
            trl_mesh_pool_vertices(pool, &vertices);
            trl_mesh_pool_indices(pool, &used);
            for (size_t k = 0; k < count; k++) {
                vertices -= clusters[k].vertex_count;
                for (size_t level = 0; level <= clusters[k].lod_alternate_count; level++)
                    used -= level_of(&clusters[k], level).index_count;
            }
            assert_true(vertices == 0 && used == 0);
        }
        for (size_t k = 0; k < count; k++) {
            trl_instanced_cluster fresh = {0};
            OK(trl_mesh_pool_describe(pool, meshes[k], &fresh, &error));
            assert_true(drawn(pool, &clusters[k]) == sums[k] &&
                        fresh.vertex_offset == clusters[k].vertex_offset &&
                        fresh.index_offset == clusters[k].index_offset &&
                        clusters[k].texture_slot == 9);
        }
    }
    trl_mesh_pool_destroy(pool);
}

static double triangle_distance(vector p, const vector t[3]) {
    vector normal = normalised(cross(subtract(t[1], t[0]), subtract(t[2], t[0])));
    double nearest = INFINITY;
    bool over = length(normal) > 0;
    for (int k = 0; k < 3; k++) {
        vector edge = subtract(t[(k + 1) % 3], t[k]), from = subtract(p, t[k]);
        over &= dot(cross(edge, from), normal) >= 0;
        nearest = lesser(
            nearest, distance(from, scaled(edge, clamp(dot(from, edge) / dot(edge, edge), 0, 1))));
    }
    return over ? fabs(dot(subtract(p, t[0]), normal)) : nearest;
}

TEST(each_lod_switches_where_its_error_is_a_pixel) {
    trl_mesh_pool *pool;
    OK(trl_mesh_pool_create(NULL, &pool, &error));
    trl_mesh_desc desc = sheet(MOST, 0, TRL_MAX_LOD_LEVELS);
    trl_mesh mesh;
    trl_instanced_cluster c = {0};
    OK(trl_mesh_pool_append(pool, &desc, &mesh, &error));
    OK(trl_mesh_pool_describe(pool, mesh, &c, &error));
    assert_int_equal(c.vertex_count, desc.vertex_count);
    assert_true(c.lod_alternate_count >= 5 && c.local_bb_min[0] == 0 && c.local_bb_max[1] == 1);
    drawn(pool, &c);
    const trl_vertex *vertices = trl_mesh_pool_vertices(pool, NULL);
    for (size_t level = 1; level <= c.lod_alternate_count; level++) {
        trl_lod_slice s = level_of(&c, level), before = level_of(&c, level - 1);
        assert_true(s.index_count < before.index_count &&
                    s.switch_distance >= before.switch_distance);
        const uint32_t *own = trl_mesh_pool_indices(pool, NULL) + s.index_offset;
        double worst = 0;
        for (size_t v = 0; v < desc.vertex_count; v++) {
            double nearest = INFINITY;
            for (size_t k = 0; k < s.index_count && nearest > worst; k += 3)
                nearest = lesser(
                    nearest,
                    triangle_distance(vector_of_floats(positions[v]),
                                      (vector[]){vector_of_floats(vertices[own[k]].position),
                                                 vector_of_floats(vertices[own[k + 1]].position),
                                                 vector_of_floats(vertices[own[k + 2]].position)}));
            worst = greater(worst, nearest);
        }
        double pixels = worst * TRL_LOD_FOCAL_LENGTH / s.switch_distance;
        CHECK(pixels < 1.001 && pixels > 0.3, "LOD %zu is off by %g px when it appears", level,
              pixels);
    }
    trl_mesh_pool_destroy(pool);
}

TEST(given_lods_are_kept_and_bad_meshes_refused) {
    trl_mesh_pool *pool;
    OK(trl_mesh_pool_create(NULL, &pool, &error));
    trl_mesh mesh;
    trl_instanced_cluster c = {0};
    trl_mesh_desc desc = sheet(30, 0, 3);
    desc.switch_distances = (float[]){15, 40};
    OK(trl_mesh_pool_append(pool, &desc, &mesh, &error));
    OK(trl_mesh_pool_describe(pool, mesh, &c, &error));
    assert_true(c.lod_alternate_count == 2 && c.lod_alternates[1].switch_distance == 40);
    desc.switch_distances = (float[]){40, 15};
    FAILS(trl_mesh_pool_append(pool, &desc, &mesh, &error), TRL_ERROR_ARGUMENT, "must ascend");

    desc = sheet(3, 0, 0);
    desc.lods = &(trl_authored_lod){(uint32_t[]){0, 2, 6, 2, 8, 6}, 6, 0}, desc.lod_count = 1;
    OK(trl_mesh_pool_append(pool, &desc, &mesh, &error));
    OK(trl_mesh_pool_describe(pool, mesh, &c, &error));
    assert_true(c.lod_alternate_count == 1 && c.lod_alternates[0].index_count == 6 &&
                c.lod_alternates[0].switch_distance > 10);
    drawn(pool, &c);
    indices[4] = 9;
    FAILS(trl_mesh_pool_append(pool, &desc, &mesh, &error), TRL_ERROR_ARGUMENT, "index 4");
    desc = sheet(3, NAN, 0);
    FAILS(trl_mesh_pool_append(pool, &desc, &mesh, &error), TRL_ERROR_ARGUMENT, "vertex 0");
    desc.index_count = 0;
    FAILS(trl_mesh_pool_append(pool, &desc, &mesh, &error), TRL_ERROR_ARGUMENT, "empty");
    trl_mesh_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes_never_alter_what_a_mesh_draws),
        cmocka_unit_test(each_lod_switches_where_its_error_is_a_pixel),
        cmocka_unit_test(given_lods_are_kept_and_bad_meshes_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
