/* A bound on the height of everything around a place. */
#include "world/world.h"

/* Up to this reach, the ground is also bounded by a coarse mesh of it. Farther out, that would read
 * many cells to gain little. */
#define MESH_REACH_METRES 5000
#define MESH_REACH_IN_RADII 0.25
#define MESH_CELLS_EACH_WAY 4
/* A disc that reaches farther is taken to cover its globe. */
#define LOCAL_REACH_IN_RADII 0.25
/* An upright column covers a little more than its own width of a curved body. */
#define DISC_MARGIN 1.05
#define RANGE_STEPS 16

/* From the ranges of the sources, the relief and the edits. It is loose on invented ground. */
static trl_status ground_top_by_ranges(surface *ground, const double at[2], double within,
                                       double *top, trl_error *error) {
    const trl_body *body = &ground->body;
    disc area = {site_of_place(body, at), within * DISC_MARGIN};
    if (!body_is_flat(body) && within > LOCAL_REACH_IN_RADII * body->radius)
        area.radius = INFINITY;

    sampler s;
    sampler_open(&s, ground);
    source_range range = surface_range(&s, area, within / RANGE_STEPS);
    edit_bounds bounds = {.low = range.low + ground->detail.low,
                          .high = range.high + ground->detail.high};
    if (!range.covered) {
        bounds.low += ground->land.low;
        bounds.high += ground->land.high;
    }
    sampler_bound_changes(&s, area, &bounds);
    *top = bounds.high;
    return sampler_close(&s, error);
}

static trl_status lower_top_by_mesh(surface *ground, const double at[2], double within, double *top,
                                    trl_error *error) {
    const trl_body *body = &ground->body;
    bool is_too_curved = !body_is_flat(body) && within > MESH_REACH_IN_RADII * body->radius;
    if (within > MESH_REACH_METRES || is_too_curved)
        return TRL_OK;

    double reach = within * DISC_MARGIN;
    trl_collider *mesh;
    TRY(surface_collider(ground, at, reach, reach / MESH_CELLS_EACH_WAY, false, &mesh, error));
    double highest = -INFINITY;
    for (size_t k = 0; k < mesh->vertex_count; k++)
        highest = greater(highest, mesh->vertices[k][2]);
    double unused[2];
    double origin_height = trl_place_from_position(body, mesh->origin, unused);
    *top = lesser(*top, origin_height + highest + mesh->error);
    trl_collider_free(mesh);
    return TRL_OK;
}

/* An upright cylinder, from a point of the body. */
typedef struct column {
    vector foot, up;
    double radius;
} column;

/* The height of a sphere's top, or minus infinity if it lies outside the column. */
static double top_in_column(const column *c, vector centre, double radius) {
    vector offset = subtract(centre, c->foot);
    double height = dot(offset, c->up);
    double aside = length(add_scaled(offset, c->up, -height));
    return aside <= c->radius + radius ? height + radius : -INFINITY;
}

static double raised_by_batch(const column *c, const batch *b, double top) {
    vector centre = add(b->origin, box_centre(&b->bounds));
    if (!b->instances.count || top_in_column(c, centre, box_radius(&b->bounds)) <= top)
        return top;
    double reach = b->longest_arm + b->largest_scale * b->shape.reach;
    for (size_t k = 0; k < b->instances.count; k++) {
        trl_transform transform = batch_transform(b, k);
        top = greater(top, top_in_column(c, vector_of(transform.position), reach));
    }
    return top;
}

/* How far a scattered instance can extend from its foot. */
static double scatter_reach(const prop_set *props) {
    double reach = 0;
    for (size_t k = 0; k < props->layers.count; k++) {
        const layer *l = props->layers.items[k];
        if (l->scattered)
            reach = greater(reach, l->scatter.reach);
    }
    return reach;
}

static double raised_by_listed(const prop_set *props, const column *c, double top) {
    for (size_t k = 0; k < props->layers.count; k++) {
        const cell_set *list = &props->layers.items[k]->list;
        for (size_t cell = 0; cell < list->cells.count; cell++)
            top = raised_by_batch(c, &list->cells.items[cell]->batch, top);
    }
    const building_set *built = props->buildings;
    for (size_t k = 0; built && k < built->cells.count; k++) {
        if (!built->cells.items[k]->buildings.count)
            continue;
        disc sphere = cell_sphere(built->cells.items[k]);
        top = greater(top, top_in_column(c, sphere.centre, sphere.radius));
    }
    return top;
}

trl_status trl_world_ceiling(const trl_world *world, const double at[2], double within,
                             double *height, trl_error *error) {
    prop_set *props = (prop_set *)&world->props;
    const trl_body *body = &world->ground.body;
    TRY(place_check(body, at, error));
    if (!(within > 0 && isfinite(within)) || !height)
        return FAIL(error, TRL_ERROR_ARGUMENT, "within must be above 0, and the result not NULL");

    column c = {.foot = site_position(body, site_of_place(body, at), 0),
                .up = place_axes(body, at).z,
                .radius = within};
    rw_lock_begin_read(&props->lock);
    double scattered = scatter_reach(props);
    double listed_top = raised_by_listed(props, &c, -INFINITY);
    rw_lock_end_read(&props->lock);

    /* Scatter that stands outside may lean in. */
    double ground_top;
    TRY(ground_top_by_ranges(props->ground, at, within + scattered, &ground_top, error));
    TRY(lower_top_by_mesh(props->ground, at, within + scattered, &ground_top, error));
    *height = greater(ground_top + scattered, listed_top);
    return TRL_OK;
}
