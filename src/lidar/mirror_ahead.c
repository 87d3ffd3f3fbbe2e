/* Guessing which links rays will need. A round on a device takes as long as its slowest ray, and a
 * ray that skims the ground would ask for its links a few at a time. */
#include "lidar/mirror.h"

/* A ray, in the mirror's frame. */
typedef struct framed_ray {
    double origin[3], per_metre[3];
    double far;
} framed_ray;

static bool passes(const framed_ray *ray, const box *b) {
    double low[3], high[3];
    vector_store(b->low, low);
    vector_store(b->high, high);
    double entry = 0;
    double exit = ray->far;
    for (int axis = 0; axis < 3; axis++) {
        double one = (low[axis] - FRAME_PADDING - ray->origin[axis]) * ray->per_metre[axis];
        double other = (high[axis] + FRAME_PADDING - ray->origin[axis]) * ray->per_metre[axis];
        entry = greater(lesser(one, other), entry);
        exit = lesser(greater(one, other), exit);
    }
    return entry <= exit;
}

static void want_passed(mirror *m, const framed_ray *ray, uint32_t number) {
    const trace_link *link = &m->links.items[number];
    if (!passes(ray, &link->bounds))
        return;
    mirror_want(m, number);
    for (uint32_t cell = 0; link->first_cell && cell < SQUARE_CELLS; cell++)
        want_passed(m, ray, link->first_cell + cell);
}

void mirror_want_along(mirror *m, const probe *ray) {
    framed_ray framed = {.far = ray->far};
    vector_store(into_basis(&m->frame.axes, subtract(ray->origin, m->frame.origin)), framed.origin);
    vector way = into_basis(&m->frame.axes, ray->direction);
    vector_store((vector){1 / way.x, 1 / way.y, 1 / way.z}, framed.per_metre);
    for (size_t k = 0; k < m->tops.count; k++)
        want_passed(m, &framed, m->tops.items[k]);
}

typedef struct surroundings {
    vector eye; /* in the frame */
    double reach;
    size_t most;
} surroundings;

static void want_near(mirror *m, const surroundings *s, uint32_t number) {
    const trace_link *link = &m->links.items[number];
    const box *b = &link->bounds;
    vector nearest = {clamp(s->eye.x, b->low.x, b->high.x), clamp(s->eye.y, b->low.y, b->high.y),
                      clamp(s->eye.z, b->low.z, b->high.z)};
    vector apart = subtract(nearest, s->eye);
    /* Listed instances may have moved by the next sweep. */
    if (link->source.batch || m->wanted_count >= s->most || dot(apart, apart) > square(s->reach))
        return;
    mirror_want(m, number);
    for (uint32_t cell = 0; link->first_cell && cell < SQUARE_CELLS; cell++)
        want_near(m, s, link->first_cell + cell);
}

void mirror_want_around(mirror *m, double reach, size_t most) {
    surroundings s = {into_basis(&m->frame.axes, subtract(m->eye, m->frame.origin)), reach, most};
    for (size_t k = 0; k < m->tops.count; k++)
        want_near(m, &s, m->tops.items[k]);
}
