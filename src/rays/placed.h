/* An instance as a query meets it. */
#ifndef RAYS_PLACED_H
#define RAYS_PLACED_H

#include "props/layer.h"
#include "rays/bvh.h"
#include "rays/probe.h"

typedef struct placed {
    const model *model; /* its tree of triangles has been built */
    trl_layer layer;
    uint64_t id;
    vector position;
    basis axes;
    trl_class face_class; /* of a building's face; none for a prop */
} placed;

typedef ARRAY(placed) placed_array;

static inline basis matrix_axes(const trl_mat4 *m) {
    return (basis){vector_of_floats(m->m[0]), vector_of_floats(m->m[1]), vector_of_floats(m->m[2])};
}

static inline placed placed_in_batch(const layer *l, const batch *b, size_t index) {
    const trl_mat4 *m = &b->instances.items[index];
    return (placed){
        b->model,       l->number, b->ids.items[index], add(b->origin, vector_of_floats(m->m[3])),
        matrix_axes(m), NO_CLASS};
}

/* Is given each instance that a probe may touch, and may lower the probe's `far`. It runs under the
 * lock of the props. */
typedef struct instance_test {
    void (*run)(void *user, probe *p, const placed *instance);
    void *user;
} instance_test;

/* East, north and up, near enough, at a position. */
static inline bvh_frame upright_frame(const trl_body *body, vector origin) {
    double height;
    return (bvh_frame){origin, site_axes(body, site_of_position(body, origin, &height))};
}

/* Around an instance of a model, in a frame. `foot` is from the frame's origin. */
static inline box placed_box(const bvh_frame *frame, const model_shape *shape, vector foot,
                             const basis *axes) {
    vector half = scaled(subtract(shape->bounds.high, shape->bounds.low), 0.5);
    vector centre =
        into_basis(&frame->axes, add(foot, from_basis(axes, box_centre(&shape->bounds))));
    vector reach = scaled(absolute(into_basis(&frame->axes, axes->x)), half.x);
    reach = add_scaled(reach, absolute(into_basis(&frame->axes, axes->y)), half.y);
    reach = add_scaled(reach, absolute(into_basis(&frame->axes, axes->z)), half.z);
    return (box){subtract(centre, reach), add(centre, reach)};
}

static inline void bvh_start_probe(bvh_walk *w, const bvh *tree, const probe *p) {
    const bvh_frame *frame = &tree->frame;
    bvh_start(w, tree, into_basis(&frame->axes, subtract(p->origin, frame->origin)),
              into_basis(&frame->axes, p->direction), (vector){p->radius, p->radius, p->radius});
}

#endif
