#include "rays/built.h"

#include "props/building_looks.h"
#include "props/buildings.h"

typedef struct building_search {
    const building_set *set;
    const building_cell *cell;
    const building *b;
    probe *p;
    instance_test test;
} building_search;

static bool may_touch(const probe *p, disc sphere) {
    return probe_may_touch(p, subtract(sphere.centre, p->origin), sphere.radius);
}

static void test_face(void *user, const building_face *face) {
    const building_search *s = user;
    const building_cell *cell = s->cell;
    uint32_t look = face->colour[3] & FACE_MASK;
    placed instance = {.model = s->set->layer.models[face->model],
                       .layer = TRL_LAYER_BUILDINGS,
                       .id = cell->id_base + s->b->id,
                       .position = cell_position(cell, face->origin),
                       .axes = {from_basis(&cell->axes, face->axes.x),
                                from_basis(&cell->axes, face->axes.y),
                                from_basis(&cell->axes, face->axes.z)},
                       .face_class = look >= FACE_DECK ? TRL_CLASS_ROAD : TRL_CLASS_BUILDING};
    s->test.run(s->test.user, s->p, &instance);
}

static void search_cell(building_search *s) {
    const building_cell *cell = s->cell;
    probe own = {into_basis(&cell->axes, subtract(s->p->origin, cell->origin)),
                 into_basis(&cell->axes, s->p->direction), s->p->radius, 0};
    for (s->b = cell->buildings.items; s->b < cell->buildings.items + cell->buildings.count;
         s->b++) {
        own.far = s->p->far;
        if (may_touch(&own, building_sphere(s->b)))
            building_faces(cell, s->b, false, (face_sink){test_face, s});
    }
}

void search_buildings(const tracer *t, probe *p, instance_test test) {
    building_search s = {.set = t->props->buildings, .p = p, .test = test};
    for (size_t at = 0; at < disc_tree_nodes(s.set->indexed);) {
        const disc_node *node = &s.set->tree[at];
        if (!may_touch(p, node->area)) {
            at = node->next;
        } else if (node->next == ++at) {
            s.cell = s.set->cells.items[node->item];
            search_cell(&s);
        }
    }
}
