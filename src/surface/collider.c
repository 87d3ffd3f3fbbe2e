/* A grid of ground around a place, with a bound on its error. */
#include "surface/surface.h"

/* The error is measured at this many points along each cell, and bounded between them. */
#define PROBES 4

typedef struct owned_collider {
    trl_collider collider;
    trl_host host;
    float (*vertices)[3];
    uint32_t *indices;
} owned_collider;

/* Near a pole a source's columns are far narrower than a cell, and bound it very loosely. Such
 * cells are probed again at the end, as finely as the columns, where that could lower the mesh's
 * error. */
#define POLAR_NARROWING 8
#define MOST_POLAR_SQUARES 1000000
#define SMALLEST_PART 1e-6 /* of a cell */
#define MOST_POLAR_CELLS 1000000
/* Probes that are at most this many columns apart show how the source bends: between them it strays
 * by less than this many of their second differences. */
#define COLUMNS_PER_PROBE 1.5
#define STRAY_PER_DIFFERENCE 1.5

/* The heights of a cell's corners. Its diagonal runs from south-west to north-east. */
typedef struct cell_corners {
    double sw, se, nw, ne;
} cell_corners;

typedef struct polar_cell {
    uint32_t x, y;
    cell_corners corners;
    double error;          /* as first bounded */
    double edit_deviation; /* its part in that */
} polar_cell;

typedef struct collider_job {
    sampler s;
    owned_collider *made;
    vector site;
    basis axes;
    double spacing;
    size_t width; /* probes in a row */
    vector *sites;
    ground_point *rows; /* PROBES + 1 of them */
    double worst_probe; /* the largest error that has been measured */
    bool tightens;
    ARRAY(polar_cell) polar_cells;
    size_t squares_left; /* that may be looked at for them */
} collider_job;

void trl_collider_free(trl_collider *collider) {
    if (!collider)
        return;
    owned_collider *owned = (owned_collider *)collider;
    trl_host host = owned->host;
    host_free(&host, owned->vertices);
    host_free(&host, owned->indices);
    host_free(&host, owned);
}

/* `x` and `y` count cells from the south-west corner. */
static vector site_in(const collider_job *c, double x, double y) {
    double middle = (c->made->collider.side - 1) / 2.0;
    vector offset = {(x - middle) * c->spacing, (y - middle) * c->spacing, 0};
    return site_through(&c->s.ground->body, add(c->site, from_basis(&c->axes, offset)));
}

static void sample_row(collider_job *c, size_t probe_row, ground_point *row) {
    for (size_t x = 0; x < c->width; x++)
        c->sites[x] = site_in(c, (double)x / PROBES, (double)probe_row / PROBES);
    surface_sample(&c->s, c->width, c->sites, row);
    if (probe_row % PROBES)
        return;
    const trl_collider *out = &c->made->collider;
    for (size_t x = 0; x < out->side; x++) {
        vector position =
            site_position(&c->s.ground->body, c->sites[x * PROBES], row[x * PROBES].height);
        vector_store_floats(into_basis(&c->axes, subtract(position, vector_of(out->origin))),
                            c->made->vertices[probe_row / PROBES * out->side + x]);
    }
}

static cell_corners corners_of(const collider_job *c, const ground_point *corner) {
    const ground_point *north = corner + PROBES * c->width;
    return (cell_corners){corner[0].height, corner[PROBES].height, north[0].height,
                          north[PROBES].height};
}

static double mesh_height(const cell_corners *h, double u, double v) {
    return u > v ? h->sw + u * (h->se - h->sw) + v * (h->ne - h->se)
                 : h->sw + v * (h->nw - h->sw) + u * (h->ne - h->nw);
}

/* The probes' own diagonals never cross the cell's. */
static double measure_cell(const collider_job *c, const ground_point *corner,
                           edit_bounds *unedited) {
    cell_corners corners = corners_of(c, corner);
    double worst = 0;
    for (size_t y = 0; y <= PROBES; y++)
        for (size_t x = 0; x <= PROBES; x++) {
            const ground_point *probe = &corner[y * c->width + x];
            double mesh = mesh_height(&corners, (double)x / PROBES, (double)y / PROBES);
            worst = greater(worst, fabs(probe->height - mesh));
            unedited->low = lesser(unedited->low, probe->unedited);
            unedited->high = greater(unedited->high, probe->unedited);
        }
    return worst;
}

static void add_cell(collider_job *c, uint32_t x, uint32_t y, const source_range *range,
                     double between_probes) {
    trl_collider *out = &c->made->collider;
    const ground_point *corner = c->rows + (size_t)x * PROBES;
    edit_bounds edited = {.low = INFINITY, .high = -INFINITY};
    double error = measure_cell(c, corner, &edited), gap = c->spacing * sqrt(2) / PROBES;
    edited.low -= between_probes, edited.high += between_probes;
    disc cell = {site_in(c, x + 0.5, y + 0.5), c->spacing * 0.71};
    sampler_bound_changes(&c->s, cell, &edited);
    c->worst_probe = greater(c->worst_probe, error);
    error = lesser(error + between_probes + edited.deviation, edited.high - edited.low);
    bool is_polar = range->any && range->cells * range->cell_size > POLAR_NARROWING * gap;
    if (!is_polar || !c->tightens || c->polar_cells.count == MOST_POLAR_CELLS)
        out->error = greater(out->error, error);
    else if (!ARRAY_PUSH(c->s.ground->host, &c->polar_cells,
                         (polar_cell){x, y, corners_of(c, corner), error, edited.deviation}))
        (void)FAIL_MEMORY(&c->s.reader.error);

    uint32_t sw = y * out->side + x, ne = sw + out->side + 1;
    const uint32_t triangles[2][3] = {{sw, sw + 1, ne}, {sw, ne, ne - 1}};
    const ground_point *middles[2] = {&corner[c->width + PROBES - 1],
                                      &corner[(PROBES - 1) * c->width + 1]};
    for (int k = 0; k < 6; k++)
        if (!middles[k / 3]->hole)
            c->made->indices[out->index_count++] = triangles[k / 3][k % 3];
}

static void fill(collider_job *c) {
    /* Cells that share one look at the sources' range. Layers are bounded far better from close by.
     */
    const uint32_t shared = c->s.ground->layers ? 3 : 8;
    uint32_t cells = c->made->collider.side - 1;
    sample_row(c, 0, c->rows);
    for (uint32_t y = 0; y < cells && !reader_failed(&c->s.reader); y++) {
        for (size_t k = 1; k <= PROBES; k++)
            sample_row(c, (size_t)y * PROBES + k, c->rows + k * c->width);
        source_range range = {0};
        double between_probes = 0;
        for (uint32_t x = 0; x < cells; x++) {
            if (x % shared == 0) {
                disc run = {site_in(c, x + shared / 2.0, y + 0.5), c->spacing * (shared + 1) / 2};
                range = surface_range(&c->s, run, c->spacing / PROBES);
                range.cells *= sqrt(2) / PROBES / (shared + 1);
                between_probes =
                    surface_deviation(&c->s, run, &range, c->spacing * sqrt(2) / PROBES);
            }
            add_cell(c, x, y, &range, between_probes);
        }
        for (size_t x = 0; x < c->width; x++)
            c->rows[x] = c->rows[PROBES * c->width + x];
    }
}

/* A square within a polar cell, in shares of that cell. */
typedef struct cell_part {
    double u, v, size;
} cell_part;

/* Gives the largest error at the part's probes. */
static double probe_part(collider_job *c, const polar_cell *cell, cell_part part,
                         double *second_difference) {
    enum { ROW = PROBES + 1, COUNT = ROW * ROW };
    vector sites[COUNT];
    ground_point points[COUNT];
    double meshes[COUNT];
    for (int row = 0; row < ROW; row++)
        for (int column = 0; column < ROW; column++) {
            double u = part.u + part.size * column / PROBES;
            double v = part.v + part.size * row / PROBES;
            sites[row * ROW + column] = site_in(c, cell->x + u, cell->y + v);
            meshes[row * ROW + column] = mesh_height(&cell->corners, u, v);
        }
    surface_sample(&c->s, COUNT, sites, points);
    double worst = 0;
    for (int k = 0; k < COUNT; k++)
        worst = greater(worst, fabs(points[k].height - meshes[k]));
    c->worst_probe = greater(c->worst_probe, worst);
    *second_difference = largest_second_difference(points, ROW);
    return worst;
}

/* A bound on the error in a part, or infinity if there is no time left to find one. */
static double bound_part(collider_job *c, const polar_cell *cell, cell_part part) {
    if (!c->squares_left || part.size < SMALLEST_PART || reader_failed(&c->s.reader))
        return INFINITY;
    c->squares_left--;
    double half = part.size / 2;
    disc area = {site_in(c, cell->x + part.u + half, cell->y + part.v + half),
                 c->spacing * part.size * 0.71};
    double gap = c->spacing * part.size * sqrt(2) / PROBES;
    source_range range = surface_range(&c->s, area, 0);
    range.cells *= gap / (2 * area.radius);
    double of_sources = surface_source_deviation(c->s.ground, &range);
    double of_rest =
        surface_deviation(&c->s, area, &range, gap) - of_sources + cell->edit_deviation;
    bool is_resolved = !range.blended && range.cells <= COLUMNS_PER_PROBE * sqrt(2);
    if (is_resolved || of_sources <= c->worst_probe) {
        double second_difference;
        double worst = probe_part(c, cell, part, &second_difference);
        if (is_resolved)
            of_sources = lesser(of_sources, STRAY_PER_DIFFERENCE * second_difference);
        if (of_sources <= greater(c->worst_probe, of_rest))
            return worst + of_sources + of_rest;
    }
    double bound = 0;
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++)
            bound =
                greater(bound, bound_part(c, cell,
                                          (cell_part){part.u + x * half, part.v + y * half, half}));
    return bound;
}

static void tighten_polar_cells(collider_job *c) {
    const double least_worth_knowing = 0.001; /* metres */
    trl_collider *out = &c->made->collider;
    c->worst_probe = greater(c->worst_probe, least_worth_knowing);
    for (size_t k = 0; k < c->polar_cells.count; k++) {
        const polar_cell *cell = &c->polar_cells.items[k];
        double error = cell->error;
        if (error > greater(out->error, 2 * c->worst_probe))
            error = lesser(error, bound_part(c, cell, (cell_part){0, 0, 1}));
        out->error = greater(out->error, error);
    }
}

trl_status surface_collider(surface *ground, const double at[2], double within, double spacing,
                            bool tightens, trl_collider **collider, trl_error *error) {
    const trl_body *body = &ground->body;
    const trl_host *host = ground->host;
    TRY(place_check(body, at, error));
    if (!(within > 0 && spacing > 0 && isfinite(spacing)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "within and spacing must be above 0");
    double side = 2 * greater(1, ceil(within / spacing - 1e-9)) + 1,
           reach = spacing * (side - 1) / 2;
    if (side > TRL_MAX_COLLIDER_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "within %g at spacing %g needs %.0f vertices a side; the limit is %d", within,
                    spacing, side, TRL_MAX_COLLIDER_SIDE);
    if (reach > (body_is_flat(body) ? 1e7 : body->radius / 2))
        return FAIL(error, TRL_ERROR_LIMIT, "a mesh that reaches %g m does not fit one local frame",
                    reach);
    size_t n = (size_t)side;
    collider_job c = {.made = NEW(host, owned_collider, 1),
                      .site = site_of_place(body, at),
                      .axes = place_axes(body, at),
                      .spacing = spacing,
                      .tightens = tightens,
                      .squares_left = MOST_POLAR_SQUARES,
                      .width = (n - 1) * PROBES + 1};
    if (!c.made)
        return FAIL_MEMORY(error);
    *c.made = (owned_collider){.host = *host,
                               .vertices = host_new(host, n * n, sizeof(float[3])),
                               .indices = NEW(host, uint32_t, 6 * (n - 1) * (n - 1))};
    c.sites = NEW(host, vector, c.width);
    c.rows = NEW(host, ground_point, (PROBES + 1) * c.width);
    trl_collider *out = &c.made->collider;
    trl_status status;
    if (c.made->vertices && c.made->indices && c.sites && c.rows) {
        *out = (trl_collider){.side = (uint32_t)n,
                              .vertices = (const float(*)[3])c.made->vertices,
                              .vertex_count = n * n,
                              .indices = c.made->indices};
        sampler_open(&c.s, ground);
        surface_sample(&c.s, 1, &c.site, c.rows);
        vector_store(site_position(body, c.site, c.rows[0].height), out->origin);
        vector_store(c.axes.x, out->axes[0]), vector_store(c.axes.y, out->axes[1]),
            vector_store(c.axes.z, out->axes[2]);
        fill(&c);
        tighten_polar_cells(&c);
        /* Flat triangles cut under a curved body, and floats round. */
        out->error += (body_is_flat(body) ? 0 : square(spacing) / (3 * body->radius)) +
                      (reach + 1e3) * 0x1p-22;
        status = sampler_close(&c.s, error);
    } else {
        status = FAIL_MEMORY(error);
    }
    ARRAY_FREE(host, &c.polar_cells);
    host_free(host, c.sites);
    host_free(host, c.rows);
    if (status == TRL_OK)
        *collider = out;
    else
        trl_collider_free(out);
    return status;
}
