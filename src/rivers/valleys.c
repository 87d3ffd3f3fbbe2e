/* The streams wear the land to a steady state of the stream power law, in which a slope falls with
 * the area that drains through it (Braun and Willett, 2013). */
#include "rivers/valleys.h"

#include "layers/climate.h"

#include <string.h>

#define STEPS VALLEY_STEPS
#define ROW (STEPS + 1)
#define CELLS (ROW * ROW)
#define AROUND 6

#define RIDGE_RISE 0.75
#define PASS_RISE 0.6
#define PASS_PLACE 0.62  /* along a valley's edge */
#define STREAM_PLACE 0.5 /* where its stream starts */
#define VALLEY_AREA 1400 /* points that the stream has drained at its mouth */
#define LEAST_STREAM_AREA 50

#define FIRST_SWEEPS 6
#define FIRST_SLOPE 0.012
#define WEARINGS 14
#define WEAR_SHARE 0.6 /* of the way to the steady state, each time */
#define SLOPE_AT_ONE_POINT 0.6
#define HILLSIDE_AREA 10 /* points that drain less are held up by their highest neighbour */
#define TOP_RISE 1.5     /* slopes ease toward it */
#define LEAST_FALL 1e-4
#define OUTLET_SWEEPS 6

static const int around[AROUND] = {1, -1, ROW, -ROW, ROW - 1, 1 - ROW};
/* Each edge of a point, as in valley_point. */
static const int edge_starts[3] = {0, ROW, 1};
static const int edge_ends[3] = {ROW, 1, 0};

typedef struct landscape {
    uint32_t number;
    valley_point at[CELLS];
    float rise[CELLS], steady[CELLS], area[CELLS], hardness[CELLS];
    float choices[CELLS][AROUND]; /* how much a stream favours each way */
    int16_t receiver[CELLS];      /* or -1 */
    uint8_t donors[CELLS];
    int16_t inner[CELLS], order[CELLS]; /* the latter runs downstream */
    size_t inner_count, order_count;
} landscape;

static double wander(double x, double y, uint32_t seed) {
    return 2 * clump_noise_at((vector){x, y, 0}, seed) - 1;
}

/* From 0 to a level top at 1. */
static double shoulder(double t) {
    return t * (2 - t);
}

static double edge_rise(edge_kind kind, double t) {
    if (kind == EDGE_RIVER)
        return 0;
    if (kind == EDGE_RIDGE) {
        double u = 2 * lesser(t, 1 - t);
        return RIDGE_RISE * shoulder(u) *
               (1 + 0.45 * wander(u * 6, 0, 4) + 0.3 * wander(u * 14, 0, 5));
    }
    if (t < PASS_PLACE) {
        double u = t / PASS_PLACE;
        return PASS_RISE * u * (0.12 + 0.88 * square(square(u) * square(u) * u));
    }
    double u = (1 - t) / (1 - PASS_PLACE);
    return PASS_RISE * shoulder(u) * (1 + (1 - u) * (u + 0.25 * wander(u * 5, 0, 6)));
}

static int edge_cell(int edge, int step) {
    return edge == 0 ? step * ROW : edge == 1 ? (STEPS - step) * ROW + step : STEPS - step;
}

static void set_outlet(valley_point *p, int cell) {
    int row = cell / ROW;
    p->outlet[0] = (float)row / STEPS;
    p->outlet[1] = (float)(cell % ROW) / STEPS;
}

static void link_cells(landscape *l, int one, int other) {
    for (int edge = 0; edge < 3; edge++) {
        int run = edge_ends[edge] - edge_starts[edge];
        if (other - one == run || one - other == run)
            l->at[(other - one == run ? one : other) - edge_starts[edge]].links |=
                (uint8_t)(1 << edge);
    }
}

static void lay_edge(landscape *l, int edge) {
    static const float ways[3][2] = {{1, 0}, {-1, 1}, {0, -1}};
    edge_kind kind = l->number >> 2 * edge & 3;
    int sign = kind == EDGE_VALLEY_BACK ? -1 : 1;
    int mouth = kind == EDGE_VALLEY_BACK ? STEPS : 0;
    for (int step = 1; step < STEPS; step++) {
        int cell = edge_cell(edge, mouth + sign * step);
        valley_point *p = &l->at[cell];
        double t = (double)step / STEPS;
        l->rise[cell] = (float)edge_rise(kind, t);
        double slope = (edge_rise(kind, t + 1.0 / STEPS) - edge_rise(kind, t - 1.0 / STEPS)) / 2;
        for (int k = 0; k < 2; k++)
            p->slope[k] = (float)(slope * sign) * ways[edge][k];
        set_outlet(p, cell);
        if (kind == EDGE_RIVER) {
            p->water = (uint8_t)(ON_RIVER + edge);
            l->area[cell] = CELLS;
            link_cells(l, cell, edge_cell(edge, step + 1));
        } else if (kind != EDGE_RIDGE) {
            valley_point ends[2];
            set_outlet(&ends[0], edge_cell(edge, mouth));
            set_outlet(&ends[1], edge_cell(edge, STEPS - mouth));
            for (int k = 0; k < 2; k++)
                p->outlet[k] = (float)mix(ends[0].outlet[k], ends[1].outlet[k],
                                          smoothstep(STREAM_PLACE, 0.9, t));
            p->water = t <= STREAM_PLACE ? ON_STREAM : ON_LAND;
            l->area[cell] = (float)mix(VALLEY_AREA, LEAST_STREAM_AREA, t / STREAM_PLACE);
        }
        if (p->water)
            link_cells(l, cell, edge_cell(edge, mouth + sign * (step - 1)));
    }
    int corner = edge_cell(edge, 0);
    l->at[corner].water = (uint8_t)(ON_CORNER + edge);
    l->area[corner] = CELLS;
    set_outlet(&l->at[corner], corner);
}

static bool is_inner(int cell) {
    int i = cell / ROW;
    int j = cell % ROW;
    return i > 0 && j > 0 && i + j < STEPS;
}

static void start_inside(landscape *l) {
    uint64_t random = l->number;
    for (int cell = 0; cell < CELLS; cell++) {
        l->receiver[cell] = -1;
        if (!is_inner(cell))
            continue;
        int row = cell / ROW;
        double x = row + cell % ROW / 2.0;
        double y = cell % ROW * 0.866;
        l->inner[l->inner_count++] = (int16_t)cell;
        l->rise[cell] = INFINITY;
        l->hardness[cell] = (float)(1 + 0.3 * wander(x / 14, y / 14, l->number) +
                                    0.18 * wander(x / 5, y / 5, l->number + VALLEY_PATTERNS));
        l->steady[cell] = (float)(FIRST_SLOPE * random_between(&random, 0.2, 1.2) *
                                  (1.05 + wander(x / 7, y / 7, l->number + 2 * VALLEY_PATTERNS)));
        for (int k = 0; k < AROUND; k++)
            l->choices[cell][k] = (float)random_between(&random, 0.5, 1.5);
    }
    /* The cheapest paths over random costs give the first streams. */
    for (size_t sweep = 0; sweep < FIRST_SWEEPS; sweep++)
        for (size_t n = 0; n < l->inner_count; n++) {
            int cell = l->inner[sweep % 2 ? l->inner_count - 1 - n : n];
            for (int k = 0; k < AROUND; k++)
                l->rise[cell] = MIN(l->rise[cell], l->rise[cell + around[k]] + l->steady[cell]);
        }
}

/* Every inner point has a lower neighbour, so no path loops. */
static void route(landscape *l) {
    for (size_t n = 0; n < l->inner_count; n++) {
        int cell = l->inner[n];
        float steepest = 0;
        int way = 0;
        for (int k = 0; k < AROUND; k++) {
            float fall = (l->rise[cell] - l->rise[cell + around[k]]) * l->choices[cell][k];
            way = fall > steepest ? k : way;
            steepest = MAX(steepest, fall);
        }
        l->receiver[cell] = (int16_t)(cell + around[way]);
        l->donors[cell + around[way]]++;
        l->area[cell] = 1;
    }
    l->order_count = 0;
    for (size_t n = 0; n < l->inner_count; n++)
        if (!l->donors[l->inner[n]])
            l->order[l->order_count++] = l->inner[n];
    for (size_t n = 0; n < l->order_count; n++) {
        int16_t below = l->receiver[l->order[n]];
        if (--l->donors[below] == 0 && l->receiver[below] >= 0)
            l->order[l->order_count++] = below;
        if (l->receiver[below] >= 0)
            l->area[below] += l->area[l->order[n]];
    }
}

static void wear(landscape *l) {
    memcpy(l->steady, l->rise, sizeof l->steady);
    for (size_t n = l->order_count; n--;) {
        int cell = l->order[n];
        double area = l->area[cell];
        double slope = lesser(STEEPEST_RISE, SLOPE_AT_ONE_POINT / sqrt(area * sqrt(area)));
        double below = l->steady[l->receiver[cell]];
        double rise =
            below + slope * l->hardness[cell] * greater(1 - square(below / TOP_RISE), 0.02);
        for (int k = 0; k < AROUND && l->area[cell] < HILLSIDE_AREA; k++)
            rise = greater(rise, l->rise[cell + around[k]] - 1.3 * STEEPEST_RISE);
        l->steady[cell] = (float)rise;
    }
    for (size_t n = l->order_count; n--;) {
        int cell = l->order[n];
        l->rise[cell] = (float)greater(mix(l->rise[cell], l->steady[cell], WEAR_SHARE),
                                       l->rise[l->receiver[cell]] + LEAST_FALL);
    }
}

static void find_streams(landscape *l) {
    for (size_t n = l->order_count; n--;) {
        int cell = l->order[n];
        int below = l->receiver[cell];
        memcpy(l->at[cell].outlet, l->at[below].outlet, sizeof l->at->outlet);
        /* None is wider than the one that it joins. */
        l->area[cell] = MIN(l->area[cell], l->area[below]);
        if (l->area[cell] >= LEAST_STREAM_AREA && l->at[below].water) {
            l->at[cell].water = ON_STREAM;
            link_cells(l, cell, below);
        }
    }
    for (int cell = 0; cell < CELLS; cell++) {
        l->at[cell].rise = l->rise[cell];
        if (l->at[cell].water == ON_STREAM)
            l->at[cell].stream =
                (float)(sqrt((double)l->area[cell]) - 0.6 * sqrt(LEAST_STREAM_AREA));
    }
}

/* Between streams, one's outlet gives way to the next's. */
static void blend_outlets(landscape *l) {
    for (size_t sweep = 0; sweep < OUTLET_SWEEPS; sweep++)
        for (size_t n = 0; n < l->inner_count; n++) {
            valley_point *p = &l->at[l->inner[sweep % 2 ? l->inner_count - 1 - n : n]];
            for (int axis = 0; axis < 2 && !p->water; axis++) {
                float sum = 0;
                for (int k = 0; k < AROUND; k++)
                    sum += p[around[k]].outlet[axis];
                p->outlet[axis] = sum / AROUND;
            }
        }
}

static void find_slopes(landscape *l) {
    for (size_t n = 0; n < l->inner_count; n++) {
        const float *r = &l->rise[l->inner[n]];
        float along_1 = r[ROW] - r[-ROW];
        float along_2 = r[1] - r[-1];
        float across = r[1 - ROW] - r[ROW - 1];
        l->at[l->inner[n]].slope[0] = (along_1 - across) / 3;
        l->at[l->inner[n]].slope[1] = (along_2 + across) / 3;
    }
}

/* The rise in a step along an edge, by a point's slope. */
static double rate_along(const valley_point *p, int edge) {
    double along_1 = p->slope[0] + 0.5 * p->slope[1];
    double along_2 = p->slope[1] + 0.5 * p->slope[0];
    return edge == 0 ? along_1 : edge == 1 ? along_2 - along_1 : -along_2;
}

/* Streams and borders stay straight, and no hollow sinks below its lower end. */
static void round_edges(landscape *l) {
    for (int i = 0; i < STEPS; i++)
        for (int j = 0; i + j < STEPS; j++) {
            valley_point *p = &l->at[i * ROW + j];
            const bool is_border[3] = {j == 0, i + j + 1 == STEPS, i == 0};
            for (int edge = 0; edge < 3; edge++) {
                const valley_point *from = p + edge_starts[edge];
                const valley_point *to = p + edge_ends[edge];
                double bulge = (rate_along(from, edge) - rate_along(to, edge)) / 2;
                if (!is_border[edge] && !(p->links >> edge & 1))
                    p->bulges[edge] = (float)greater(bulge, -fabsf(to->rise - from->rise));
            }
        }
}

bool valleys_make(const trl_host *host, uint32_t number, valley_pattern *pattern) {
    landscape *l = NEW(host, landscape, 1);
    if (!l)
        return false;
    l->number = number;
    for (int edge = 0; edge < 3; edge++)
        lay_edge(l, edge);
    start_inside(l);
    for (int k = 0; k < WEARINGS; k++) {
        route(l);
        wear(l);
    }
    find_streams(l);
    blend_outlets(l);
    find_slopes(l);
    round_edges(l);
    for (uint32_t i = 0; i <= STEPS; i++)
        memcpy(&pattern->points[lattice_index(STEPS, i, 0)], &l->at[(size_t)i * ROW],
               (ROW - i) * sizeof(valley_point));
    host_free(host, l);
    return true;
}
