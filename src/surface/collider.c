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

typedef struct collider_job {
    sampler s;
    owned_collider *made;
    vector site;
    basis axes;
    double spacing;
    size_t width; /* probes in a row */
    vector *sites;
    ground_point *rows; /* PROBES + 1 of them */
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

/* The diagonal runs from south-west to north-east, so the probes' own diagonals never cross it. */
static double measure_cell(const collider_job *c, const ground_point *corner,
                           edit_bounds *unedited) {
    double sw = corner[0].height, se = corner[PROBES].height;
    double nw = corner[PROBES * c->width].height, ne = corner[PROBES * c->width + PROBES].height,
           worst = 0;
    for (size_t y = 0; y <= PROBES; y++)
        for (size_t x = 0; x <= PROBES; x++) {
            const ground_point *probe = &corner[y * c->width + x];
            double u = (double)x / PROBES, v = (double)y / PROBES;
            double mesh =
                u > v ? sw + u * (se - sw) + v * (ne - se) : sw + v * (nw - sw) + u * (ne - nw);
            worst = greater(worst, fabs(probe->height - mesh));
            unedited->low = lesser(unedited->low, probe->unedited);
            unedited->high = greater(unedited->high, probe->unedited);
        }
    return worst;
}

static void add_cell(collider_job *c, uint32_t x, uint32_t y, const source_range *range) {
    trl_collider *out = &c->made->collider;
    const ground_point *corner = c->rows + (size_t)x * PROBES;
    edit_bounds edited = {.low = INFINITY, .high = -INFINITY};
    double error = measure_cell(c, corner, &edited), gap = c->spacing * sqrt(2) / PROBES;
    double between_probes = surface_deviation(c->s.ground, range, gap);
    edited.low -= between_probes, edited.high += between_probes;
    disc cell = {site_in(c, x + 0.5, y + 0.5), c->spacing * 0.71};
    sampler_gather_edits(&c->s, cell);
    edits_bound(&c->s.near, cell, 0, &edited);
    edits_done(&c->s.near);
    out->error = greater(
        out->error, lesser(error + between_probes + edited.deviation, edited.high - edited.low));

    uint32_t sw = y * out->side + x, ne = sw + out->side + 1;
    const uint32_t triangles[2][3] = {{sw, sw + 1, ne}, {sw, ne, ne - 1}};
    const ground_point *middles[2] = {&corner[c->width + PROBES - 1],
                                      &corner[(PROBES - 1) * c->width + 1]};
    for (int k = 0; k < 6; k++)
        if (!middles[k / 3]->hole)
            c->made->indices[out->index_count++] = triangles[k / 3][k % 3];
}

static void fill(collider_job *c) {
    enum { RUN = 8 }; /* cells that share one look at the sources' range */
    uint32_t cells = c->made->collider.side - 1;
    sample_row(c, 0, c->rows);
    for (uint32_t y = 0; y < cells && !reader_failed(&c->s.reader); y++) {
        for (size_t k = 1; k <= PROBES; k++)
            sample_row(c, (size_t)y * PROBES + k, c->rows + k * c->width);
        source_range range = {0};
        for (uint32_t x = 0; x < cells; x++) {
            if (x % RUN == 0) {
                disc run = {site_in(c, x + RUN / 2.0, y + 0.5), c->spacing * (RUN + 1) / 2};
                range = surface_range(&c->s, run, c->spacing / PROBES);
                range.cells *= sqrt(2) / PROBES / (RUN + 1);
            }
            add_cell(c, x, y, &range);
        }
        for (size_t x = 0; x < c->width; x++)
            c->rows[x] = c->rows[PROBES * c->width + x];
    }
}

trl_status surface_collider(surface *ground, const double at[2], double within, double spacing,
                            trl_collider **collider, trl_error *error) {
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
        /* Flat triangles cut under a curved body, and floats round. */
        out->error += (body_is_flat(body) ? 0 : square(spacing) / (3 * body->radius)) +
                      (reach + 1e3) * 0x1p-22;
        status = sampler_close(&c.s, error);
    } else {
        status = FAIL_MEMORY(error);
    }
    host_free(host, c.sites);
    host_free(host, c.rows);
    if (status == TRL_OK)
        *collider = out;
    else
        trl_collider_free(out);
    return status;
}
