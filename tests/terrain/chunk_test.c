/* The chunk descriptor, against plain geometry. */
#include "support/check.h"

#define RADIUS 6371000.0f
#define RES 16
#define GRID 153
#define VERTICES 204

static uint32_t index_of(uint32_t i, uint32_t j) {
    return i * (2 * RES + 3 - i) / 2 + j;
}

static trl_chunk_gpu described(trl_chunk chunk) {
    trl_face_frame frame = trl_icosphere_face(chunk.face, RADIUS);
    return trl_chunk_gpu_from_chunk(&frame, &chunk, 5, RES);
}

static vector point_of(const trl_chunk_gpu *g, double b, double c) {
    double wb = g->bary0[0] * (1 - b - c) + g->bary1[0] * b + g->bary2[0] * c;
    double wc = g->bary0[1] * (1 - b - c) + g->bary1[1] * b + g->bary2[1] * c;
    basis corners = {vector_of_floats(g->frame_a), vector_of_floats(g->frame_b),
                     vector_of_floats(g->frame_c)};
    return from_basis(&corners, (vector){1 - wb - wc, wb, wc});
}

/* Van Oosterom and Strackee, 1983. It is negative for a clockwise triangle. */
static double solid_angle(trl_chunk chunk, uint32_t level) {
    if (chunk.level < level) {
        double sum = 0;
        for (uint32_t k = 0; k < 4; k++)
            sum += solid_angle(trl_chunk_child(&chunk, k), level);
        return sum;
    }
    trl_chunk_gpu g = described(chunk);
    vector a = normalised(point_of(&g, 0, 0)), b = normalised(point_of(&g, 1, 0)),
           c = normalised(point_of(&g, 0, 1));
    double angle = 2 * atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    CHECK(angle > 0, "a chunk of face %u runs clockwise", chunk.face);
    return angle;
}

TEST(areas_sum_to_the_sphere) {
    for (uint32_t level = 0; level < 5; level++) {
        double sum = 0;
        for (uint32_t face = 0; face < TRL_GLOBE_FACES; face++)
            sum += solid_angle(trl_chunk_root(face), level);
        NEAR(sum, 4 * PI, 1e-11);
    }
}

TEST(each_edge_is_shared_exactly_with_one_other_face) {
    vector corners[TRL_GLOBE_FACES][3];
    for (uint32_t face = 0; face < TRL_GLOBE_FACES; face++) {
        trl_face_frame f = trl_icosphere_face(face, RADIUS);
        NEAR(f.radius, RADIUS, 0);
        corners[face][0] = vector_of_floats(f.a), corners[face][1] = vector_of_floats(f.b),
        corners[face][2] = vector_of_floats(f.c);
    }
    for (int own = 0; own < 60; own++) {
        int matches = 0;
        for (int other = 0; other < 60; other++)
            matches +=
                distance(corners[own / 3][own % 3], corners[other / 3][(other + 1) % 3]) == 0 &&
                distance(corners[own / 3][(own + 1) % 3], corners[other / 3][other % 3]) == 0;
        assert_int_equal(matches, 1);
        NEAR(length(corners[own / 3][own % 3]), RADIUS, 0.5);
    }
    NEAR(trl_icosphere_face(20, RADIUS).radius, 0, 0);
}

TEST(vertices_on_an_edge_meet_those_of_the_neighbour) {
    static double positions[80][VERTICES][3];
    for (uint32_t k = 0; k < 80; k++) {
        trl_chunk root = trl_chunk_root(k / 4);
        trl_chunk_gpu g = described(trl_chunk_child(&root, k % 4));
        trl_chunk_vertices(&g, NULL, NULL, 0, positions[k]);
    }
    /* Skirts of no depth list the edges' vertices. */
    for (int own = 0; own < 240; own++) {
        int matches = 0;
        for (int other = 0; other < 240; other++) {
            double apart = 0;
            for (int k = 0; k <= RES; k++)
                apart += distance(
                    vector_of(positions[own / 3][GRID + own % 3 * (RES + 1) + k]),
                    vector_of(positions[other / 3][GRID + other % 3 * (RES + 1) + RES - k]));
            matches += apart < 1e-6;
        }
        assert_int_equal(matches, 1);
    }
}

TEST(weights_are_exact_to_the_deepest_level) {
    uint64_t random = 1;
    for (int trial = 0; trial < 2000; trial++) {
        trl_chunk chunk = trl_chunk_root(3);
        int64_t exact[3][2] = {{0, 0}, {1 << 24, 0}, {0, 1 << 24}};
        uint64_t path = 0;
        for (uint32_t level = 1; level <= TRL_MAX_LEVEL; level++) {
            uint32_t k = trial < 4 ? (uint32_t)trial : (uint32_t)(random_unit(&random) * 4);
            chunk = trl_chunk_child(&chunk, k);
            path = path * 4 + k;
            CHECK(chunk.path == path && chunk.level == level && chunk.face == 3, "wrong address");
            for (int w = 0; w < 2; w++) {
                int64_t a = exact[0][w], b = exact[1][w], c = exact[2][w], ab = (a + b) / 2,
                        bc = (b + c) / 2, ca = (c + a) / 2;
                int64_t children[4][3] = {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}};
                for (int corner = 0; corner < 3; corner++) {
                    exact[corner][w] = children[k][corner];
                    NEAR(chunk.bary[corner][w] * 0x1p24, (double)exact[corner][w], 0);
                }
            }
        }
    }
}

TEST(the_descriptor_is_laid_out_as_documented) {
    trl_face_frame frame = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, 10};
    trl_chunk root = trl_chunk_root(0), chunk = trl_chunk_child(&root, 1);
    trl_chunk_gpu g = trl_chunk_gpu_from_chunk(&frame, &chunk, 77, 32);
    const struct {
        float floats[18];
        uint32_t words[6];
    } wanted = {{1, 2, 3, 10, 4, 5, 6, 0, 7, 8, 9, 0, 0.5f, 0, 1, 0, 0.5f, 0.5f}, {77, 1, 32}};
    assert_int_equal(sizeof g, 96);
    assert_memory_equal(&g, &wanted, 96);

    char text[400], cut[8];
    int size = trl_chunk_gpu_format(&g, text, sizeof text);
    assert_int_equal(size, strlen(text));
    assert_int_equal(trl_chunk_gpu_format(&g, NULL, 0), size);
    assert_int_equal(trl_chunk_gpu_format(&g, cut, sizeof cut), size);
    assert_int_equal(strlen(cut), 7);
    assert_non_null(strstr(text, "slot 77"));
}

TEST(equality_is_by_the_value_of_every_field) {
    const trl_chunk_gpu zero = {0};
    assert_true(trl_chunk_gpu_equal(&zero, &zero));
    for (size_t word = 0; word < 21; word++) {
        trl_chunk_gpu other = zero;
        memcpy((char *)&other + 4 * word, &(float){1}, 4);
        assert_false(trl_chunk_gpu_equal(&zero, &other));
        memcpy((char *)&other + 4 * word, &(float){-0.0f}, 4);
        assert_int_equal(trl_chunk_gpu_equal(&zero, &other), word < 18);
        memcpy((char *)&other + 4 * word, &(float){NAN}, 4);
        assert_int_equal(trl_chunk_gpu_equal(&other, &other), word >= 18);
    }
}

TEST(vertices_follow_the_formula) {
    assert_int_equal(trl_verts_per_chunk(RES), VERTICES);
    assert_int_equal(trl_verts_per_chunk(1), 9);
    double heights[GRID], positions[VERTICES][3];
    uint64_t random = 2;
    for (trl_chunk chunk = trl_chunk_root(11); chunk.level <= TRL_MAX_LEVEL;
         chunk = trl_chunk_child(&chunk, (uint32_t)(random_unit(&random) * 4))) {
        trl_chunk_gpu g = described(chunk);
        for (int k = 0; k < GRID; k++)
            heights[k] = random_between(&random, -900, 900);
        trl_chunk_vertices(&g, NULL, heights, 3, positions);
        for (uint32_t i = 0; i <= RES; i++)
            for (uint32_t j = 0; i + j <= RES; j++)
                NEAR(distance(vector_of(positions[index_of(i, j)]),
                              scaled(normalised(point_of(&g, (double)i / RES, (double)j / RES)),
                                     RADIUS + heights[index_of(i, j)])),
                     0, 1e-8);
        for (uint32_t k = 0; k <= RES; k++) {
            const uint32_t tops[3] = {index_of(k, 0), index_of(RES - k, k), index_of(0, RES - k)};
            for (uint32_t edge = 0; edge < 3; edge++) {
                vector top = vector_of(positions[tops[edge]]);
                NEAR(distance(vector_of(positions[GRID + edge * (RES + 1) + k]),
                              add_scaled(top, normalised(top), -3)),
                     0, 1e-8);
            }
        }
    }
}

TEST(indices_tile_a_flat_chunk_and_skirts_face_out) {
    /* The face's normal is +X, so heights are seen to follow it and not Z. */
    trl_face_frame frame = {{0, 0, 0}, {0, 1, 0}, {0, 0, 1}, 0};
    trl_chunk root = trl_chunk_root(0);
    static uint32_t indices[3 * 32 * 38 + 1];
    static double positions[660][3];
    for (uint32_t res = 1; res <= 32; res *= 2) {
        trl_chunk_gpu g = trl_chunk_gpu_from_chunk(&frame, &root, 0, res);
        uint32_t count = trl_indices_per_chunk(res);
        assert_int_equal(count, 3 * (res * res + 6 * res));
        indices[count] = UINT32_MAX;
        trl_chunk_indices(res, indices);
        assert_int_equal(indices[count], UINT32_MAX);
        trl_chunk_vertices(&g, NULL, NULL, 1, positions);
        double skirts = 0;
        for (uint32_t k = 0; k < count; k += 3) {
            for (uint32_t side = 0; side < 3; side++) {
                assert_true(indices[k + side] < trl_verts_per_chunk(res));
                for (uint32_t other = 0; other < k; other++)
                    CHECK(indices[other] != indices[k + side] ||
                              indices[other / 3 * 3 + (other + 1) % 3] !=
                                  indices[k + (side + 1) % 3],
                          "triangles overlap");
            }
            vector a = vector_of(positions[indices[k]]);
            vector area = cross(subtract(vector_of(positions[indices[k + 1]]), a),
                                subtract(vector_of(positions[indices[k + 2]]), a));
            if (k < 3 * res * res) {
                NEAR(area.x, 1.0 / (res * res), 1e-15);
                continue;
            }
            assert_true(dot(area, subtract(a, (vector){0, 0.3, 0.3})) > 0);
            skirts += length(area) / 2;
        }
        NEAR(skirts, 2 + sqrt(2), 1e-12);
        NEAR(positions[trl_verts_per_chunk(res) - 1][0], -1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_sum_to_the_sphere),
        cmocka_unit_test(each_edge_is_shared_exactly_with_one_other_face),
        cmocka_unit_test(vertices_on_an_edge_meet_those_of_the_neighbour),
        cmocka_unit_test(weights_are_exact_to_the_deepest_level),
        cmocka_unit_test(the_descriptor_is_laid_out_as_documented),
        cmocka_unit_test(equality_is_by_the_value_of_every_field),
        cmocka_unit_test(vertices_follow_the_formula),
        cmocka_unit_test(indices_tile_a_flat_chunk_and_skirts_face_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
