/* A light aircraft made of tapered boxes, and its lights. X is right, Y ahead and Z up. */
#include "game.h"

enum { X, Y, Z };
enum { WHITE, RED, BLACK };

/* It tapers along one axis. Each end has a centre, and half sizes along the next two axes. */
typedef struct box {
    int axis, colour;
    double ends[2][5];
} box;

/* Those that lie right of the middle are mirrored on the left. */
static const box boxes[] = {
    {Y, RED, {{0, 1.2, 0, 0.45, 0.55}, {0, 2.7, 0, 0.22, 0.25}}},            /* nose */
    {Y, WHITE, {{0, -1, 0, 0.45, 0.55}, {0, 1.2, 0, 0.45, 0.55}}},           /* cabin */
    {Y, WHITE, {{0, -5, 0.3, 0.12, 0.08}, {0, -1, 0, 0.45, 0.55}}},          /* tail boom */
    {Z, BLACK, {{0, 0.1, 0.45, 0.5, 1.1}, {0, 0, 0.9, 0.33, 0.5}}},          /* canopy */
    {Z, RED, {{0, -4.3, 0.3, 0.06, 0.7}, {0, -4.9, 1.8, 0.03, 0.3}}},        /* fin */
    {X, WHITE, {{0.5, 0.3, -0.3, 0.9, 0.1}, {4.4, 0.3, 0, 0.6, 0.06}}},      /* wing */
    {X, RED, {{4.4, 0.3, 0, 0.6, 0.06}, {5.2, 0.2, 0.1, 0.4, 0.03}}},        /* wing tip */
    {X, WHITE, {{0.05, -4.5, 0.3, 0.5, 0.05}, {1.8, -4.7, 0.3, 0.3, 0.03}}}, /* tailplane */
    {Z, WHITE, {{1.2, 0, -0.9, 0.03, 0.05}, {1.1, 0.2, -0.3, 0.04, 0.1}}},   /* leg */
    {X, BLACK, {{1.1, 0, -1.1, 0.2, 0.2}, {1.3, 0, -1.1, 0.2, 0.2}}},        /* wheel */
    {Z, BLACK, {{0, 2, -1.3, 0.07, 0.18}, {0, 1.9, -0.3, 0.03, 0.05}}},      /* nose gear */
};
enum { BOX_COUNT = sizeof boxes / sizeof *boxes, MAX_VERTICES = 2 * BOX_COUNT * 36 };

typedef struct mesh {
    float positions[MAX_VERTICES][3], colours[MAX_VERTICES][4];
    uint32_t indices[MAX_VERTICES], count;
} mesh;

static void add_box(mesh *m, const box *b, bool mirrored) {
    static const float colours[][4] = {
        {0.8f, 0.8f, 0.8f, 1}, {0.7f, 0.03f, 0.02f, 1}, {0.02f, 0.03f, 0.04f, 1}};
    /* Bit 0 of a corner picks the end, and bits 1 and 2 the side along each of the other axes. */
    static const int corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                    2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    for (int k = 0; k < 36; k++) {
        int corner = corners[mirrored ? 35 - k : k]; /* a mirror reverses the winding */
        const double *end = b->ends[corner & 1];
        double point[3] = {end[X], end[Y], end[Z]};
        point[(b->axis + 1) % 3] += corner & 2 ? end[3] : -end[3];
        point[(b->axis + 2) % 3] += corner & 4 ? end[4] : -end[4];
        point[X] *= mirrored ? -1 : 1;
        for (int axis = X; axis <= Z; axis++)
            m->positions[m->count][axis] = (float)point[axis];
        for (int channel = 0; channel < 4; channel++)
            m->colours[m->count][channel] = colours[b->colour][channel];
        m->indices[m->count] = m->count;
        m->count++;
    }
}

trl_model model_add(trl_world *world) {
    mesh m = {.count = 0};
    for (int k = 0; k < BOX_COUNT; k++) {
        add_box(&m, &boxes[k], false);
        if (boxes[k].ends[0][X] > 0)
            add_box(&m, &boxes[k], true);
    }
    trl_mesh_desc triangles = TRL_INIT(trl_mesh_desc);
    triangles.positions = (const float(*)[3])m.positions;
    triangles.colours = (const float(*)[4])m.colours;
    triangles.vertex_count = m.count;
    triangles.indices = m.indices;
    triangles.index_count = m.count;

    trl_part_desc part = TRL_INIT(trl_part_desc);
    part.mesh = &triangles;
    part.material = trl_material_default();
    part.material.roughness = 0.4f;

    trl_model_desc desc = TRL_INIT(trl_model_desc);
    desc.name = "aircraft";
    desc.parts = &part;
    desc.part_count = 1;
    trl_model model;
    must(trl_world_add_model(world, &desc, &model, &error));
    return model;
}

void model_carry_lights(trl_world *world, trl_light_group group, size_t count,
                        const trl_transform *poses) {
    static const trl_light lights[] = {
        {.position = {-5.3, 0.2, 0.2}, .candela = 10, .colour = {1, 0.02f, 0.02f}},
        {.position = {5.3, 0.2, 0.2}, .candela = 10, .colour = {0.02f, 1, 0.2f}},
        {.position = {0, -4.9, 2}, .candela = 10},
        {.position = {0, 2.8, 0}, .candela = 30000, .direction = {0, 1, -0.12f}, .outer = 14},
    };
    must(trl_world_carry_lights(world, group, 4, lights, count, poses, &error));
}
