#include "surface/craters.h"

#define LANES 1
#include "base/double_lanes.h"
#include "layers/crater_rules.h"

/* A crater that its masks leave less of than this is not listed. */
#define LEAST_SHARE 0.5
/* In cells: how far a corner of the lattice may lie from its crater's middle. */
#define CORNER_REACH (CRATER_JITTER * 1.74 + CRATER_SLAB + CRATER_SLAB_EDGE)

trl_status craters_prepare(layered_ground *l, trl_error *error) {
    const layer_graph *g = l->rules;
    for (const crater_layer *own = g->craters.items; own < g->craters.items + g->craters.count;
         own++) {
        layer_step output = output_step(OUTPUT_SHARE, own->mask);
        const layer_program *mask;
        TRY(layered_keep_program(l, &output, 1, &mask, error));
        for (size_t k = own->first; k < own->first + own->count; k++)
            if (!ARRAY_PUSH(g->host, &l->craters, (crater_lattice){g->steps.items[k], mask}))
                return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

typedef struct listing {
    sampler s;
    const crater_search *search;
    double chord; /* that spans `within` */
    const crater_lattice *lattice;
    basis to_lattice, to_world;
    bool has_ended;
} listing;

/* The share of it that the layer's masks leave. Measured ground has only those that are finer than
 * its cells. */
static double share_at(listing *l, vector site) {
    measured found = {0};
    surface_measure(&l->s, 1, &site, &found);
    ground_point point;
    surface_sample(&l->s, 1, &site, &point);
    site_block block;
    rule_run(&l->s, l->lattice->mask, 1, &site, &point, NULL, &block);
    double over_data = clamp(measured_cutoff(&found) - l->lattice->step.more.w, 0, 1);
    return block.outputs[OUTPUT_SHARE][0] * mix(l->s.ground->invents_land, over_data, found.cover);
}

static void visit_corner(listing *l, vector corner) {
    const trl_body *body = &l->s.ground->body;
    const layer_step *s = &l->lattice->step;
    cell_place p = {word_of(corner.x), word_of(corner.y), word_of(corner.z), 0, 0, 0};
    field to_corner = crater_at_corner(*s, p, 0, level_field(0)).from_middle;
    vector point = subtract(corner, (vector){to_corner.x, to_corner.y, to_corner.z});
    vector site = site_through(body, into_basis(&l->to_world, point));
    vector in_cell = subtract(into_basis(&l->to_lattice, site), corner);
    vector up = site_up(body, site);
    p = (cell_place){p.cell_x, p.cell_y, p.cell_z, in_cell.x, in_cell.y, in_cell.z};
    crater c = crater_with_looks(
        *s, crater_at_corner(*s, p, 0, into_lattice(*s, field_of(0, up.x, up.y, up.z))));
    trl_crater found = {
        .id = hash_pair(hash_pair(s->seed, (uint64_t)p.cell_x << 32 | p.cell_y), p.cell_z),
        .diameter = c.diameter * s->size,
        .age = c.age};
    if (c.presence < LEAST_SHARE || found.diameter < l->search->larger ||
        distance(site, l->search->centre) > l->chord)
        return;
    double share = c.presence * share_at(l, site);
    double rim_to_floor = crater_profile(*s, 1, c.age).value - (RIM_PER_DEPTH - 1);
    found.depth = crater_depth(*s, c) * rim_to_floor * s->size * s->amount * share;
    place_of_site(body, site, found.at);
    if (share >= LEAST_SHARE && !reader_failed(&l->s.reader))
        l->has_ended = !l->search->visit(l->search->user, &found);
}

/* The corners from `low`, `side` each way, where that is a power of two. */
static void visit_cube(listing *l, vector low, double side) {
    const trl_body *body = &l->s.ground->body;
    double half = (side - 1) / 2;
    vector middle = into_basis(&l->to_world, add(low, (vector){half, half, half}));
    double reach = (half * sqrt(3) + CORNER_REACH) * l->lattice->step.size * 1.001;
    double above = body_is_flat(body) ? middle.z : length(middle) - body->radius;
    if (l->has_ended || reader_failed(&l->s.reader) || fabs(above) > reach ||
        distance(middle, l->search->centre) > l->chord + reach)
        return;
    if (side == 1) {
        visit_corner(l, low);
        return;
    }
    for (int k = 0; k < 8; k++)
        visit_cube(l, add_scaled(low, (vector){k & 1, k >> 1 & 1, k >> 2}, side / 2), side / 2);
}

static bool is_wanted(const crater_lattice *lattice, const crater_search *search) {
    return lattice->step.size * WIDEST_CRATER >= search->larger;
}

static void visit_lattice(listing *l, const crater_lattice *lattice) {
    const layer_step *s = &lattice->step;
    l->lattice = lattice;
    l->to_lattice =
        (basis){{s->x.x, s->x.y, s->x.z}, {s->y.x, s->y.y, s->y.z}, {s->z.x, s->z.y, s->z.z}};
    basis columns = {{s->x.x, s->y.x, s->z.x}, {s->x.y, s->y.y, s->z.y}, {s->x.z, s->y.z, s->z.z}};
    l->to_world = basis_inverse(&columns);
    double half = ldexp(2, ilogb(l->chord / s->size + 2));
    vector middle = into_basis(&l->to_lattice, l->search->centre);
    visit_cube(l, (vector){floor(middle.x) - half, floor(middle.y) - half, floor(middle.z) - half},
               2 * half);
}

trl_status craters_list(surface *ground, const crater_search *search, trl_error *error) {
    if (!ground->layers)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "only generator 2 can list its craters; try the preset moonlike2");
    double radius = ground->body.radius;
    listing l = {.search = search,
                 .chord = radius > 0
                              ? 2.000001 * radius * sin(lesser(search->within / radius, PI) / 2)
                              : search->within};
    const crater_lattice *first = ground->layers->craters.items;
    size_t count = ground->layers->craters.count;
    double cells = 0;
    for (size_t k = 0; k < count; k++)
        cells += is_wanted(&first[k], search) ? PI * square(l.chord / first[k].step.size) : 0;
    if (cells > TRL_MAX_CRATER_PLACES)
        return FAIL(
            error, TRL_ERROR_LIMIT,
            "that would look in %.3g places for craters, and the limit is %d million; ask for "
            "larger ones, or a smaller area",
            cells, TRL_MAX_CRATER_PLACES / 1000000);
    sampler_open(&l.s, ground);
    for (size_t k = 0; k < count; k++)
        if (is_wanted(&first[k], search))
            visit_lattice(&l, &first[k]);
    return sampler_close(&l.s, error);
}
