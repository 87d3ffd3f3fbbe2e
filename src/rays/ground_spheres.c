/* Branch and bound over patches. A sphere that is larger by a patch's error touches its mesh no
 * later than the sphere touches the ground, so cells are gone into in that order, until the mesh is
 * true enough to stand for the ground. */
#include "rays/ground_spheres.h"

#include "rays/walk.h"

/* The mesh is true to this many metres, or to this share of a large sphere's radius. */
#define TOLERANCE 0.01
#define TOLERANCE_PER_RADIUS 0.001

typedef struct patch_mesh {
    vector vertices[PATCH_VERTICES];
    uint32_t in_holes;
} patch_mesh;

/* The sooner of a cell's two triangles, which is left in `face`. */
static double reaches_cell(const probe *sphere, const patch_mesh *mesh, int cell, triangle *face) {
    int first = cell / SQUARE_SIDE * PATCH_ROW + cell % SQUARE_SIDE;
    int last = first + PATCH_ROW + 1;
    const int halves[2][3] = {{first, first + 1, last}, {first, last, last - 1}};
    double soonest = INFINITY;
    for (int half = 0; half < 2; half++) {
        const int *k = halves[half];
        if (mesh->in_holes & (1u << k[0] | 1u << k[1] | 1u << k[2]))
            continue;
        triangle tried = {{mesh->vertices[k[0]], mesh->vertices[k[1]], mesh->vertices[k[2]]}};
        double gone = sphere_reaches(sphere, &tried);
        if (gone < soonest) {
            soonest = gone;
            *face = tried;
        }
    }
    return soonest;
}

/* Puts off each cell's entry to when the sphere could first touch its ground. */
static void order_cells(const patch *p, const patch_mesh *mesh, probe own, cell_crossings *c) {
    own.radius += p->error;
    for (unsigned rest = c->met; rest; rest &= rest - 1) {
        int cell = __builtin_ctz(rest);
        triangle face;
        double gone = isfinite(p->error) ? reaches_cell(&own, mesh, cell, &face) : -own.radius;
        if (!(gone <= own.far) || gone == INFINITY)
            c->met &= ~(1u << cell);
        else if (gone > c->start + c->entries[cell] || c->start + c->entries[cell] <= 0)
            c->entries[cell] = (float)(gone - c->start);
    }
}

void order_cells_by_touch(const patch *p, probe sphere, cell_crossings *crossings) {
    patch_mesh mesh = {0};
    patch_vertices(p, mesh.vertices);
    sphere.origin = subtract(sphere.origin, p->origin);
    order_cells(p, &mesh, sphere, crossings);
}

static bool touch_cells(const patch_mesh *mesh, unsigned cells, probe *own, contact *touch) {
    bool is_met = false;
    for (; cells; cells &= cells - 1) {
        triangle face;
        double gone = reaches_cell(own, mesh, __builtin_ctz(cells), &face);
        if (gone > own->far || gone == INFINITY)
            continue;
        own->far = gone;
        *touch = sphere_contact(own, &face);
        is_met = true;
    }
    return is_met;
}

static bool sweep_surface(tracer *t, probe *sphere, contact *touch) {
    double tolerance = greater(TOLERANCE, TOLERANCE_PER_RADIUS * sphere->radius);
    bool is_met = false;
    walk w;
    walk_start(&w, t->s.ground, sphere, (ground_margin){sphere->radius, 0}, 0);
    for (lattice_square square; walk_next(&w, &square);) {
        const patch *p = patch_at(t, &square);
        if (!p)
            return false;
        cell_crossings crossings;
        walk_cross(&w, p, &crossings);
        if (!crossings.met)
            continue;
        bool is_fine =
            p->error <= tolerance && (!p->has_hole || level_width(square.level) <= tolerance);
        is_fine |= square.level == FINEST_PATCH_LEVEL;
        patch_mesh mesh = {.in_holes = is_fine ? p->vertices_in_holes : 0};
        patch_vertices(p, mesh.vertices);
        probe own = *sphere;
        own.origin = subtract(sphere->origin, p->origin);
        if (!is_fine) {
            order_cells(p, &mesh, own, &crossings);
            walk_descend(&w, &square, &crossings);
        } else if (touch_cells(&mesh, crossings.met, &own, touch)) {
            touch->position = add(touch->position, p->origin);
            sphere->far = own.far;
            is_met = true;
        }
    }
    return is_met;
}

bool ground_sweep(tracer *t, probe *sphere, contact *touch) {
    const trl_body *body = tracer_body(t);
    double altitude;
    vector site = site_of_position(body, sphere->origin, &altitude);
    ground_point under;
    surface_sample(&t->s, 1, &site, &under);
    if (under.hole || altitude >= under.height)
        return sweep_surface(t, sphere, touch);

    /* It is pushed out by the nearest ground, or from deeper than any sphere, straight up. */
    double buried = under.height - altitude;
    probe still = *sphere;
    still.far = 0;
    still.radius = clamp(buried, sphere->radius, TRL_MAX_SPHERE_RADIUS);
    contact way_out = {site_position(body, site, under.height), site_up(body, site)};
    contact nearest;
    if (sweep_surface(t, &still, &nearest) && still.radius + still.far < buried) {
        buried = still.radius + still.far;
        double side = dot(nearest.normal, way_out.normal) < 0 ? -1 : 1;
        way_out = (contact){nearest.position, scaled(nearest.normal, side)};
    }
    if (-(sphere->radius + buried) > sphere->far)
        return false;
    sphere->far = -(sphere->radius + buried);
    *touch = way_out;
    return true;
}
