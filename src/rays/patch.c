#include "rays/patch.h"

#include "base/four.h"
#include "surface/layered_bounds.h"

#define MIDDLE (SQUARE_SIDE / 2)
#define MIDDLE_VERTEX (PATCH_VERTICES / 2)
/* A source's range is taken from the level that has about this many cells across a patch. */
#define RANGE_CELLS 32
/* The relief that the samples resolve strays from their mesh by at most this many times their
 * largest second difference. See relief_between_samples for the rest. */
#define STRAY_PER_DIFFERENCE 1.5
/* Samples follow an edit if they are at most this share of its shortest bend apart. The foot of its
 * side can still reach in between two, by a share of its bound that falls as the cube of that. */
#define COARSEST_FOR_EDITS 0.5
#define UNSEEN_SHARE 0.125
/* Floats in a patch's frame are true to this share of its size. */
#define ROUNDING 2e-6

typedef struct survey {
    sampler *s;
    disc area;
    double spacing, diagonal; /* of a cell, at the most */
    source_range range;
    vector sites[PATCH_VERTICES];
    ground_point points[PATCH_VERTICES];
    double low, high; /* of the ground before edits */
    double error;     /* from the mesh, straight up or down */
    ground_bend bend;
    spread layers; /* what generator 2 adds */
} survey;

/* NOLINTNEXTLINE(misc-redundant-expression): two headers state it */
_Static_assert(PATCH_VERTICES == SQUARE_PROBES, "its vertices serve as the probes");

static void lay_out(survey *v, const lattice_square *square) {
    const trl_body *body = &v->s->ground->body;
    for (int y = 0; y < PATCH_ROW; y++)
        for (int x = 0; x < PATCH_ROW; x++)
            v->sites[y * PATCH_ROW + x] =
                square_site(body, square, (double)x / SQUARE_SIDE, (double)y / SQUARE_SIDE);
    double longest2 = 0;
    for (int cell = 0; cell < SQUARE_CELLS; cell++) {
        const vector *corner = &v->sites[cell / SQUARE_SIDE * PATCH_ROW + cell % SQUARE_SIDE];
        vector one = subtract(corner[0], corner[PATCH_ROW + 1]);
        vector other = subtract(corner[1], corner[PATCH_ROW]);
        longest2 = greater(longest2, greater(dot(one, one), dot(other, other)));
    }
    v->diagonal = sqrt(longest2);
    v->spacing = v->diagonal / sqrt(2);
    v->area = square_disc(body, square);
}

/* From the sources' ranges and the relief's tables, with no sample taken. */
static void bound_heights(survey *v) {
    const surface *ground = v->s->ground;
    v->range = surface_range(v->s, v->area, 2 * v->area.radius / RANGE_CELLS);
    v->range.cells *= v->diagonal / (2 * v->area.radius);
    if (ground->layers) {
        v->layers = layered_bound(v->s, v->area, &v->range, v->sites, v->diagonal);
        v->low = v->range.low + v->layers.low;
        v->high = v->range.high + v->layers.high;
        return;
    }
    double grain = v->range.any ? relief_swing(&ground->detail, v->range.cutoff) : 0;
    v->low = v->range.low - grain + (v->range.covered ? 0 : lesser(ground->land.low, 0));
    v->high = v->range.high + grain + (v->range.covered ? 0 : greater(ground->land.high, 0));
}

/* The error and the bend before edits, given what the samples show. */
static void bound_roughness(survey *v, double rugged, double second_difference) {
    const surface *ground = v->s->ground;
    v->error = surface_source_deviation(ground, &v->range);
    v->bend = surface_source_bend(ground, &v->range, v->diagonal);
    if (ground->layers) {
        v->error += v->layers.stray;
        v->bend.slope += v->layers.crease;
        v->bend.curvature += v->layers.bend / 8;
        return;
    }
    relief_gaps grain = {0};
    relief_gaps land = {0};
    if (v->range.any)
        grain = relief_between_samples(&ground->detail, v->spacing, rugged, v->range.cutoff);
    if (!v->range.covered)
        land = relief_between_samples(&ground->land, v->spacing, rugged, NO_CUTOFF);
    double resolved = surface_has_relief(ground) ? STRAY_PER_DIFFERENCE * second_difference : 0;
    v->error = v->error + grain.error + land.error + resolved;
    v->bend.curvature += grain.curvature + land.curvature + resolved / square(v->diagonal);
}

static void take_samples(survey *v) {
    surface_sample(v->s, (size_t)PATCH_VERTICES, v->sites, v->points);
    double rugged = 0;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int k = 0; k < PATCH_VERTICES; k++) {
        rugged = greater(rugged, v->points[k].rugged);
        lowest = lesser(lowest, v->points[k].unedited);
        highest = greater(highest, v->points[k].unedited);
    }
    bound_roughness(v, rugged, largest_second_difference(v->points, PATCH_ROW));
    v->low = greater(v->low, lowest - v->error);
    v->high = lesser(v->high, highest + v->error);
}

static edit_bounds bound_edits(survey *v) {
    edit_bounds edited = {.low = v->low, .high = v->high};
    sampler_bound_changes(v->s, v->area, &edited);
    return edited;
}

/* The edits' own bound takes a road's whole rise for a bend. Once the samples are close enough to
 * follow them, those tell far better. */
static double error_of_edits(const survey *v, const edit_bounds *edited, bool is_sampled) {
    double bound = lesser(edited->deviation, edited->slope * v->diagonal);
    double coarseness = v->spacing * edited->sharpness;
    if (!is_sampled || bound == 0 || coarseness > COARSEST_FOR_EDITS)
        return bound;
    ground_point after[PATCH_VERTICES];
    for (int k = 0; k < PATCH_VERTICES; k++)
        after[k].unedited = v->points[k].height;
    double measured = STRAY_PER_DIFFERENCE * largest_second_difference(after, PATCH_ROW);
    double between_samples = bound * UNSEEN_SHARE * coarseness * square(coarseness);
    return lesser(bound, measured + between_samples);
}

/* Where samples would bound the ground no better than its range does, the mesh is level. That also
 * keeps a wide patch from reading a source's finest cells. */
static void measure(survey *v, const lattice_square *square, patch *p) {
    bound_heights(v);
    bound_roughness(v, 1, 0);
    edit_bounds edited = bound_edits(v);
    double half_range = (edited.high - edited.low) / 2;
    bool is_sampled = half_range > 0 && v->error < greater(half_range, (v->high - v->low) / 2);
    is_sampled |= edited.has_hole && square->level == FINEST_PATCH_LEVEL;
    if (is_sampled) {
        take_samples(v);
        edited = bound_edits(v);
        half_range = (edited.high - edited.low) / 2;
        for (int k = 0; k < PATCH_VERTICES; k++)
            p->vertices_in_holes |= (uint32_t)v->points[k].hole << k;
    }
    p->low = nextafterf((float)edited.low, -INFINITY);
    p->high = nextafterf((float)edited.high, INFINITY);
    p->has_hole = edited.has_hole;
    p->is_hole = edited.is_hole;
    v->error += error_of_edits(v, &edited, is_sampled);
    v->bend.slope += edited.slope;
    if (is_sampled && (v->error < half_range || square->level == FINEST_PATCH_LEVEL)) {
        v->error = lesser(v->error, 2 * half_range);
        return;
    }
    for (int k = 0; k < PATCH_VERTICES; k++)
        v->points[k].height = edited.low + half_range;
    v->error = half_range;
    if (half_range == 0)
        v->bend = (ground_bend){0, 0};
    else if (!is_sampled)
        v->bend.curvature = INFINITY;
}

/* How far the curve of a globe can move the ground from where the mesh's heights put it. */
static double bulge_of(const survey *v) {
    const trl_body *body = &v->s->ground->body;
    if (body_is_flat(body))
        return 0;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int k = 0; k < PATCH_VERTICES; k++) {
        lowest = lesser(lowest, v->points[k].height);
        highest = greater(highest, v->points[k].height);
    }
    double angle = v->diagonal / body->radius;
    double farthest = body->radius + greater(highest + v->error, 0);
    return angle * (angle * farthest + highest - lowest) / 2;
}

static basis rows_of(const patch *p) {
    const float(*m)[4] = p->to_own;
    return (basis){
        {m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}};
}

/* False if the ground folds over itself, as it can far inside a small globe. */
static bool fit_frame(const survey *v, const vector *positions, patch *p) {
    basis axes = {.z = site_up(&v->s->ground->body, v->area.centre)};
    const double share = 1.0 / (PATCH_ROW * SQUARE_SIDE);
    for (ptrdiff_t k = 0; k < PATCH_ROW; k++) {
        const vector *row = &positions[k * PATCH_ROW];
        const vector *last_row = &positions[PATCH_VERTICES - PATCH_ROW];
        axes.x = add_scaled(axes.x, subtract(row[SQUARE_SIDE], row[0]), share);
        axes.y = add_scaled(axes.y, subtract(last_row[k], positions[k]), share);
    }
    if (!(fabs(dot(axes.z, cross(axes.x, axes.y))) > 1e-6 * square(v->spacing)))
        return false;
    basis rows = basis_inverse(&axes);
    const vector each[3] = {rows.x, rows.y, rows.z};
    for (int k = 0; k < 3; k++) {
        p->to_own[0][k] = (float)each[k].x;
        p->to_own[1][k] = (float)each[k].y;
        p->to_own[2][k] = (float)each[k].z;
        p->to_own[k][3] = (float)(length(each[k]) * (1 + ROUNDING));
    }
    return true;
}

static vector larger_sizes(vector sizes, vector v) {
    return (vector){greater(sizes.x, fabs(v.x)), greater(sizes.y, fabs(v.y)),
                    greater(sizes.z, fabs(v.z))};
}

static void place(const survey *v, patch *p) {
    const trl_body *body = &v->s->ground->body;
    vector positions[PATCH_VERTICES];
    for (int k = 0; k < PATCH_VERTICES; k++)
        positions[k] = site_position(body, v->sites[k], v->points[k].height);
    p->origin = positions[MIDDLE_VERTEX];
    if (!fit_frame(v, positions, p)) {
        /* Every ray then meets all of its cells. */
        p->slack[0] = p->slack[1] = p->slack[2] = SQUARE_SIDE;
        p->error = p->curvature = INFINITY;
        return;
    }
    basis rows = rows_of(p);
    vector off_grid = {0};
    vector lean = {0};
    double size = v->error;
    for (int k = 0; k < PATCH_VERTICES; k++) {
        int x = k % PATCH_ROW - MIDDLE;
        int y = k / PATCH_ROW - MIDDLE;
        vector offset = subtract(positions[k], p->origin);
        vector own = into_basis(&rows, offset);
        p->heights[k] = (float)own.z;
        off_grid = larger_sizes(off_grid, (vector){own.x - x, own.y - y, 0});
        lean = larger_sizes(lean, into_basis(&rows, site_up(body, v->sites[k])));
        size = greater(size, fabs(offset.x) + fabs(offset.y) + fabs(offset.z));
    }
    double bulge = bulge_of(v);
    double any_way = bulge + ROUNDING * size + 1e-14 * length(p->origin);
    vector per_metre = {p->to_own[0][3], p->to_own[1][3], p->to_own[2][3]};
    vector_store_floats(add_scaled(add_scaled(off_grid, lean, v->error), per_metre, any_way),
                        p->slack);
    vector_store_floats(scaled(lean, 1 + ROUNDING), p->lean);
    basis axes = basis_inverse(&rows);
    p->error =
        (float)(v->error + bulge + off_grid.x * length(axes.x) + off_grid.y * length(axes.y));
}

const patch *patch_at(tracer *t, const lattice_square *square) {
    const patch *found = tracer_find(t, KEPT_GROUND, square);
    if (found)
        return found;
    uint64_t revision = t->s.ground->edits.revision;
    survey v = {.s = &t->s};
    patch made = {0};
    lay_out(&v, square);
    measure(&v, square, &made);
    made.slope = (float)v.bend.slope;
    made.curvature = (float)v.bend.curvature;
    place(&v, &made);
    return tracer_keep(t, KEPT_GROUND, square, revision, &made, sizeof made);
}

void patch_vertices(const patch *p, vector vertices[PATCH_VERTICES]) {
    basis rows = rows_of(p);
    basis axes = basis_inverse(&rows);
    for (int k = 0; k < PATCH_VERTICES; k++) {
        int x = k % PATCH_ROW - MIDDLE;
        int y = k / PATCH_ROW - MIDDLE;
        vertices[k] = from_basis(&axes, (vector){x, y, p->heights[k]});
    }
}

static float slack_with(const patch *p, int axis, ground_margin margin) {
    return p->slack[axis] + (float)margin.around * p->to_own[axis][3] +
           (float)margin.upright * p->lean[axis];
}

slanted_box patch_box(const patch *p, int cell, int side, ground_margin margin) {
    int column = cell % SQUARE_SIDE;
    int row = cell / SQUARE_SIDE;
    double low = INFINITY;
    double high = -INFINITY;
    for (int y = row; y <= row + side; y++)
        for (int x = column; x <= column + side; x++) {
            low = lesser(low, p->heights[y * PATCH_ROW + x]);
            high = greater(high, p->heights[y * PATCH_ROW + x]);
        }
    basis rows = rows_of(p);
    basis axes = basis_inverse(&rows);
    double half = side / 2.0;
    int left = column - MIDDLE;
    int top = row - MIDDLE;
    vector centre = {left + half, top + half, (low + high) / 2};
    return (slanted_box){add(p->origin, from_basis(&axes, centre)),
                         {scaled(axes.x, half + slack_with(p, 0, margin)),
                          scaled(axes.y, half + slack_with(p, 1, margin)),
                          scaled(axes.z, (high - low) / 2 + slack_with(p, 2, margin))}};
}

/* Where a ray is between four pairs of planes across one axis. */
typedef struct slabs {
    four entry, exit;
} slabs;

static inline slabs slabs_of(four low, four high, float origin, float per_unit) {
    four one = (low - origin) * per_unit;
    four other = (high - origin) * per_unit;
    return (slabs){four_min(one, other), four_max(one, other)};
}

static inline four in_own_axes(const patch *p, vector v) {
    return four_load(p->to_own[0]) * (float)v.x + four_load(p->to_own[1]) * (float)v.y +
           four_load(p->to_own[2]) * (float)v.z;
}

void patch_cross(const patch *p, const probe *ray, double near, double far, ground_margin margin,
                 cell_crossings *c) {
    vector offset = subtract(ray->origin, p->origin);
    c->start = clamp(-dot(offset, ray->direction), near, far);
    four from = in_own_axes(p, add_scaled(offset, ray->direction, c->start));
    four along = in_own_axes(p, ray->direction);
    four per_unit = 1 / four_away_from_zero(along);
    c->climb = along[2];
    float slack[3];
    for (int k = 0; k < 3; k++)
        slack[k] = slack_with(p, k, margin);

    const four sides = {-2, -1, 0, 1};
    slabs columns = slabs_of(sides - slack[0], sides + 1 + slack[0], from[0], per_unit[0]);
    slabs in_rows = slabs_of(sides - slack[1], sides + 1 + slack[1], from[1], per_unit[1]);
    columns.entry = four_max(columns.entry, four_of((near - c->start) * (1 + ROUNDING)));
    columns.exit = four_min(columns.exit, four_of((far - c->start) * (1 + ROUNDING)));
    c->met = 0;
    for (size_t y = 0; y < SQUARE_SIDE; y++) {
        const float *h = &p->heights[y * PATCH_ROW];
        four corners[4] = {four_load(h), four_load(h + 1), four_load(h + PATCH_ROW),
                           four_load(h + PATCH_ROW + 1)};
        four low = four_min(four_min(corners[0], corners[1]), four_min(corners[2], corners[3]));
        four high = four_max(four_max(corners[0], corners[1]), four_max(corners[2], corners[3]));
        slabs band = slabs_of(low - slack[2], high + slack[2], from[2], per_unit[2]);
        four entry = four_max(four_max(band.entry, columns.entry), four_of(in_rows.entry[y]));
        four exit = four_min(four_min(band.exit, columns.exit), four_of(in_rows.exit[y]));
        memcpy(&c->entries[y * SQUARE_SIDE], &entry, sizeof entry);
        memcpy(&c->exits[y * SQUARE_SIDE], &exit, sizeof exit);
        c->met |= four_bits(entry <= exit) << y * SQUARE_SIDE;
    }
    if (p->is_hole)
        c->met = 0;
}
