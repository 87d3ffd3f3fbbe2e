/* The ground that rivers leave, at any site. */
#include "rivers/rivers.h"

#include "base/shared.h"

#define RIDGE_SHARE 0.4 /* of the edges that have no river */

/* Half a river's width is this times the root of its flow (Leopold and Maddock, 1953), less the
 * second. Both are metres. */
#define WIDTH_PER_FLOW 3.2
#define DRY_WIDTH 0.4
#define WIDEST_RIVER 2.5 /* in reaches */

/* A valley's floor curves up over this much rise, which is more where the hills are low. */
#define NARROWEST_FLOOR 0.025
#define WIDEST_FLOOR 0.3
#define LOW_HILLS 200.0 /* metres */
/* A plateau's top, and the rise at which it is half way there. */
#define PLATEAU_TOP 0.8
#define PLATEAU_WALL 0.06

/* Where its node has this weight a lake is level, and at the second it has its full depth. */
#define LAKE_EDGE 0.55
#define LAKE_MIDDLE 0.8
#define LAKE_RISE 0.075
#define SHORE_RISE 0.03 /* in a step, by which distances to a lake are guessed */
#define NO_LAKE 3
#define DRY_OFFSHORE 1e4    /* metres: streams end where the valleys begin to fade */
#define SEA_SHORE_GAIN 20.0 /* rivers end within a few metres under the sea */

/* In texels: half widths between which water is drawn by its outline, and no longer as a tint. */
#define OUTLINED_WIDTHS 0.35, 0.9
#define TINT_REACH 1.2
#define TINT_GAIN 2.5 /* banks and sand bars make a river look wider from afar */

/* A triangle of the mesh, with its corners in its pattern's order. */
typedef struct basin {
    int order[3]; /* of the place's weights */
    const valley_point *points;
    vector levels, hills, plateaus, moistures, runoffs, offshore; /* at its corners */
    double widths[ON_RIVER + 3];                                  /* by ON_* */
    vector sides[2];  /* as the gradients of a rise of 1 in a step */
    int lake;         /* its corner, or NO_LAKE */
    unsigned rivers;  /* a bit for each edge that has one */
    bool is_offshore; /* all of it, which then has no pattern */
} basin;

static double half_width_of(const river_net *net, double flow) {
    return lesser(WIDTH_PER_FLOW * net->width * flow, WIDEST_RIVER * rivers_reach(net));
}

static edge_kind kind_of_edge(const river_net *net, uint32_t from, uint32_t to) {
    bool is_river = (net->nodes[from].receiver == to) | (net->nodes[to].receiver == from);
    uint64_t hash = hash64(net->seed + ((uint64_t)MIN(from, to) << 32 | MAX(from, to)));
    bool is_ridge = hash >> 48 < (uint64_t)(RIDGE_SHARE * 0x1p16);
    /* With no branch, which would be guessed wrongly half of the time. */
    unsigned valley = EDGE_VALLEY + ((hash & 1) != (from < to));
    return (edge_kind)(!is_river * (is_ridge * EDGE_RIDGE + !is_ridge * valley));
}

#define AT_CORNERS(own, member) ((vector){(own)[0]->member, (own)[1]->member, (own)[2]->member})

static void enter_basin(const river_net *net, const mesh_place *place, const uint32_t nodes[3],
                        basin *b) {
    uint64_t hash = hash64(net->seed + (uint64_t)nodes[0] * nodes[1] + nodes[2]);
    int first = (int)((hash >> 1) % 3);
    int turn = 1 + (int)(hash & 1);
    for (int k = 0; k < 3; k++)
        b->order[k] = (first + k * turn) % 3;
    b->lake = NO_LAKE;
    b->rivers = 0;
    b->widths[ON_LAND] = 0;
    const river_node *own[3];
    for (int k = 0; k < 3; k++)
        own[k] = &net->nodes[nodes[b->order[k]]];
    b->levels = AT_CORNERS(own, level);
    b->hills = AT_CORNERS(own, hills);
    b->plateaus = AT_CORNERS(own, plateau);
    b->moistures = AT_CORNERS(own, moisture);
    b->offshore = AT_CORNERS(own, is_offshore);
    b->is_offshore = own[0]->is_offshore & own[1]->is_offshore & own[2]->is_offshore;
    if (b->is_offshore)
        return;
    uint32_t pattern = 0;
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        edge_kind kind = kind_of_edge(net, nodes[b->order[k]], nodes[b->order[next]]);
        pattern |= (uint32_t)kind << 2 * k;
        b->rivers |= (unsigned)(kind == EDGE_RIVER) << k;
        b->widths[ON_CORNER + k] = half_width_of(net, own[k]->flow);
        b->widths[ON_RIVER + k] = half_width_of(net, lesser(own[k]->flow, own[next]->flow));
        b->lake = own[k]->has_lake ? k : b->lake;
    }
    b->points = net->patterns[pattern].points;
    vector sites[3];
    mesh_corner_sites(&net->mesh, place, sites);
    b->runoffs = (vector){root_of_runoff(own[0]->moisture), root_of_runoff(own[1]->moisture),
                          root_of_runoff(own[2]->moisture)};
    for (int k = 0; k < 2; k++)
        b->sides[k] = scaled(subtract(sites[b->order[k + 1]], sites[b->order[0]]),
                             VALLEY_STEPS / square(net->mesh.spacing));
}

static vector weights_of(double b, double c) {
    return (vector){1 - b - c, b, c};
}

/* The ground at some rise above an outlet. */
typedef struct hillside {
    double height, hills, upland;
    double rate;       /* metres for a rise of 1 */
    double above_lake; /* as a rise */
} hillside;

static inline hillside hillside_at(const basin *b, double rise, vector outlet) {
    hillside h = {.above_lake = HIGHEST_RISE};
    vector on_river = outlet;
    if (b->lake != NO_LAKE) {
        vector at_lake = {b->lake == 0, b->lake == 1, b->lake == 2};
        double share = dot(outlet, at_lake);
        double flooded = LAKE_RISE * lesser((share - LAKE_EDGE) / (LAKE_MIDDLE - LAKE_EDGE), 1);
        h.above_lake = rise - flooded;
        rise -= greater(flooded, 0);
        on_river = share < LAKE_EDGE
                       ? between(at_lake, outlet, (1 - share / LAKE_EDGE) / (1 - share))
                       : at_lake;
    }
    rise = greater(rise, 0);
    h.hills = dot(outlet, b->hills);
    double plateau = dot(outlet, b->plateaus);
    double floor =
        NARROWEST_FLOOR + WIDEST_FLOOR * (1 - plateau) * LOW_HILLS / (LOW_HILLS + h.hills);
    double past_floor = rise / (rise + floor);
    h.upland = rise * past_floor;
    h.rate = past_floor * (2 - past_floor) * h.hills;
    if (plateau > 0) {
        double per_wall = 1 / (h.upland + PLATEAU_WALL);
        h.rate *= mix(1, PLATEAU_TOP * PLATEAU_WALL * square(per_wall), plateau);
        h.upland *= mix(1, PLATEAU_TOP * per_wall, plateau);
    }
    h.height = dot(on_river, b->levels) + h.hills * h.upland;
    return h;
}

/* A triangle of a pattern. Edge k lies across from corner k. */
typedef struct facet {
    const valley_point *corners[3];
    vector weights, bulges;
    unsigned links;
} facet;

static inline facet facet_at(const basin *b, mesh_place p) {
    const valley_point *own = &b->points[lattice_index(VALLEY_STEPS, p.i, p.j)];
    const valley_point *down = own + (VALLEY_STEPS + 1 - p.i);
    const valley_point *of_1 = p.is_upper ? own + 1 : own;
    const valley_point *of_2 = p.is_upper ? down : own;
    int edge_1 = p.is_upper ? 0 : 2;
    int edge_2 = 2 - edge_1;
    return (facet){{p.is_upper ? down + 1 : own, down, own + 1},
                   vector_of(p.weights),
                   {own->bulges[1], of_1->bulges[edge_1], of_2->bulges[edge_2]},
                   (own->links >> 1 & 1u) | (of_1->links >> edge_1 & 1u) << 1 |
                       (of_2->links >> edge_2 & 1u) << 2};
}

#define OVER(f, weights, member) dot(weights, AT_CORNERS((f)->corners, member))

typedef struct channel {
    double from_middle, half_width; /* metres */
    double bank;                    /* how far from its middle the shore is, here */
} channel;

/* Cuts the nearest stream's level bed into the hillside. */
static channel cut_channel(const river_net *net, const basin *b, const facet *f, vector outlet,
                           double *height) {
    double reach = rivers_reach(net);
    double per_stream = sqrt(reach * rivers_cell(net)) / 1000 * dot(outlet, b->runoffs);
    const double weights[3] = {f->weights.x, f->weights.y, f->weights.z};
    double shares[3];
    double nearness = 0;
    channel c = {0};
    for (int k = 0; k < 3; k++) {
        const valley_point *p = f->corners[k];
        double width = p->water == ON_STREAM ? half_width_of(net, p->stream * per_stream)
                                             : b->widths[p->water];
        shares[k] = p->water ? weights[k] * (width + DRY_WIDTH) : 0;
        c.bank += weights[k] * width;
        c.half_width += shares[k] * width;
        nearness = greater(nearness, p->water ? weights[k] : 0);
        nearness = greater(nearness, f->links >> k & 1 ? 1 - weights[k] : 0);
    }
    double per_share = 1 / (shares[0] + shares[1] + shares[2] + 1e-30);
    c.from_middle = reach * (1 - nearness);
    c.half_width *= per_share;
    c.half_width = c.half_width * reach / (c.half_width + reach) - DRY_WIDTH;
    vector on_water = scaled(vector_of(shares), per_share);
    double level =
        hillside_at(b, OVER(f, on_water, rise),
                    weights_of(OVER(f, on_water, outlet[0]), OVER(f, on_water, outlet[1])))
            .height;
    if (c.bank > 0)
        *height = c.from_middle > c.bank ? mix(*height, level, c.bank / c.from_middle) : level;
    c.bank -= DRY_WIDTH * nearness;
    return c;
}

static double tint_of(double from_middle, double half_width, double texel) {
    double reach = TINT_REACH * texel;
    return clamp(TINT_GAIN * 2 * half_width / reach, 0, 1) * greater(1 - from_middle / reach, 0);
}

/* Texels that are wider than a facet would pass over the main rivers. */
static double far_tint(const river_net *net, const basin *b, vector weights, double texel) {
    const double across[3] = {weights.z, weights.x, weights.y};
    double reach = rivers_reach(net);
    double tint = 0;
    for (int k = 0; k < 3; k++) {
        double width = b->widths[ON_RIVER + k];
        if (b->rivers >> k & 1)
            tint = greater(tint, tint_of(across[k] * reach * VALLEY_STEPS,
                                         width * reach / (width + reach) - DRY_WIDTH, texel));
    }
    return tint;
}

static void describe_water(const river_net *net, const basin *b, vector weights, channel c,
                           double to_lake, double texel, river_sample *s) {
    double reach = rivers_reach(net);
    double under_sea = SEA_SHORE_GAIN * greater(net->sea_level - s->height, 0);
    s->shore = clamp(lesser(c.from_middle - c.bank, to_lake) + under_sea, -reach, reach);
    if (texel == 0)
        return;
    double narrow = 1 - smoothstep(OUTLINED_WIDTHS, c.half_width / texel);
    s->outline = (float)(lesser(c.from_middle - c.bank + narrow * 2 * texel, to_lake) + under_sea);
    double tint = TINT_REACH * texel < reach ? tint_of(c.from_middle, c.half_width, texel)
                                             : far_tint(net, b, weights, texel);
    s->tint = (float)(tint * narrow * (under_sea == 0));
}

static river_sample sample_offshore(const river_net *net, const basin *b, vector weights,
                                    double texel) {
    hillside h = hillside_at(b, MEAN_RISE, weights);
    return (river_sample){.height = h.height,
                          .moisture = dot(weights, b->moistures),
                          .hills = h.hills,
                          .upland = h.upland,
                          .shore = rivers_reach(net),
                          .outline = (float)(rivers_reach(net) + 2 * texel)};
}

static river_sample sample_basin(const river_net *net, const basin *b, vector weights,
                                 const mesh_place *in_pattern, double texel, double fade) {
    if (b->is_offshore)
        return sample_offshore(net, b, weights, texel);
    bool shows_streams = fade == 0;
    fade = mix(fade, 1, dot(weights, b->offshore));
    facet f = facet_at(b, *in_pattern);
    vector w = f.weights;
    double rise = OVER(&f, w, rise) + dot(f.bulges, (vector){w.y * w.z, w.z * w.x, w.x * w.y});
    vector outlet = weights_of(OVER(&f, w, outlet[0]), OVER(&f, w, outlet[1]));
    if (fade > 0) {
        rise = mix(rise, MEAN_RISE, fade);
        outlet = between(outlet, weights, fade);
    }
    hillside h = hillside_at(b, rise, outlet);
    vector slope =
        add_scaled(scaled(b->sides[0], OVER(&f, w, slope[0])), b->sides[1], OVER(&f, w, slope[1]));
    river_sample s = {.height = h.height,
                      .slope = scaled(slope, h.rate * (1 - fade)),
                      .moisture = dot(weights, b->moistures),
                      .hills = h.hills,
                      .upland = h.upland};
    channel c = {.from_middle = rivers_reach(net)};
    if ((f.corners[0]->water | f.corners[1]->water | f.corners[2]->water) && shows_streams) {
        c = cut_channel(net, b, &f, outlet, &s.height);
        s.height = mix(s.height, h.height, fade);
        c.from_middle += fade * DRY_OFFSHORE;
    }
    describe_water(net, b, weights, c, h.above_lake * rivers_cell(net) / SHORE_RISE, texel, &s);
    return s;
}

static bool is_same_triangle(const mesh_place *a, const mesh_place *b) {
    return a->i == b->i && a->j == b->j && a->is_upper == b->is_upper && a->face == b->face;
}

/* It lies in at most three of the cache's lines. */
FUNCTION void prefetch(const void *start, size_t size) {
    for (size_t k = 0; k < 3; k++)
        __builtin_prefetch((const char *)start + k * (size - 1) / 2);
}

/* Scattered sites miss the cache at each stage, so all go through one before the next. */
static void sample_batch(const river_net *net, meander_batch *moved, double texel,
                         river_sample *samples) {
    mesh_place places[MEANDER_SITES];
    uint32_t nodes[MEANDER_SITES][3];
    bool is_new[MEANDER_SITES];
    size_t count = moved->count;
    for (size_t k = 0; k < count; k++) {
        places[k] =
            mesh_locate(&net->mesh, meander_vector(moved->sites, k), k ? places[k - 1].face : 0);
        is_new[k] = !k || !is_same_triangle(&places[k], &places[k - 1]);
    }
    for (size_t k = 0; k < count; k++) {
        if (is_new[k])
            mesh_corners(&net->mesh, &places[k], nodes[k]);
        for (int n = 0; n < 3 && is_new[k]; n++)
            prefetch(&net->nodes[nodes[k][n]], sizeof(river_node));
    }
    basin basins[MEANDER_SITES];
    const basin *of[MEANDER_SITES];
    vector weights[MEANDER_SITES];
    for (size_t k = 0; k < count; k++) {
        if (is_new[k])
            enter_basin(net, &places[k], nodes[k], &basins[k]);
        of[k] = is_new[k] ? &basins[k] : of[k - 1];
        const double *own = places[k].weights;
        weights[k] = (vector){own[of[k]->order[0]], own[of[k]->order[1]], own[of[k]->order[2]]};
        places[k] = lattice_place_at(VALLEY_STEPS, weights[k].y, weights[k].z);
        for (uint32_t n = 0; n < 2 && is_new[k] && !of[k]->is_offshore; n++)
            prefetch(of[k]->points + lattice_index(VALLEY_STEPS, places[k].i + n, places[k].j),
                     2 * sizeof(valley_point));
    }
    double fade = rivers_fade(net, texel);
    for (size_t k = 0; k < count; k++) {
        samples[k] = sample_basin(net, of[k], weights[k], &places[k], texel, fade);
        moved->gradients[0][k] = samples[k].slope.x;
        moved->gradients[1][k] = samples[k].slope.y;
        moved->gradients[2][k] = samples[k].slope.z;
    }
}

void rivers_sample(const river_net *net, size_t count, const vector *sites, double texel,
                   river_sample *samples) {
    for (size_t first = 0; first < count; first += MEANDER_SITES) {
        meander_batch moved;
        meanders_move(&net->bends, MIN(MEANDER_SITES, count - first), sites + first, &moved);
        sample_batch(net, &moved, texel, samples + first);
        meanders_turn_back(&net->bends, &moved);
        for (size_t k = 0; k < moved.count; k++)
            samples[first + k].slope = meander_vector(moved.gradients, k);
    }
}
