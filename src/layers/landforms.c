/* The steps of each kind of layer. Only arithmetic that rounds alike on every machine may be used.
 */
#include "layers/graph.h"

#include "base/portable.h"
#include "layers/landform_sizes.h"

#define NOISE_DEVIATION 0.19 /* of one octave */
#define WANTED_DEVIATION 0.4 /* of a layer */
#define GULLY_DEPTH 0.11     /* of its size, for each unit of slope */
#define CORNER_SHARE 0.3     /* of a curve's shorter side, over which a corner is rounded */

/* On the Moon, craters wider than this have flat floors and central peaks, and are shallower for
 * their width (Pike, 1977). More gravity lowers it. Small ones, in loose dust, are shallower too.
 */
#define COMPLEX_CRATER 15e3
#define COMPLEX_BY_RADIUS (-1.2)
#define SIMPLE_DEPTH 0.2
#define COMPLEX_EXPONENT (-0.7)
#define SMALL_CRATER_DEPTH 0.14
#define SMALL_CRATERS 100, 1000

static int octave_count(const trl_relief_layer *layer) {
    return 1 + ilogb(layer->size / layer->smallest * 1.001);
}

static uint32_t add_octave(layer_graph *g, layer_step s, uint32_t to, const landform_inputs *in) {
    s.to = to;
    s.warp = in->warp;
    s.gate = in->mask;
    s.flags |= in->flags;
    return graph_step(g, s);
}

static uint32_t add_noise(layer_graph *g, const trl_relief_layer *layer, landform_inputs *in) {
    bool is_warp = layer->kind == TRL_LANDFORM_WARP;
    double squares = 0;
    for (int k = octave_count(layer); k > 0; k--)
        squares = 1 + squares * square(layer->roughness);
    double amount = is_warp ? layer->amount : WANTED_DEVIATION / NOISE_DEVIATION / sqrt(squares);
    uint32_t sum = REGISTER_ONE;
    for (int k = 0; k < octave_count(layer); k++) {
        layer_step s = lattice_step_of(is_warp ? OP_WARP : OP_NOISE, ldexp(layer->size, -k), amount,
                                       &in->random);
        if (!is_warp)
            s.flags = (uint32_t)(layer->kind - TRL_LANDFORM_NOISE) << STEP_STYLE_SHIFT;
        sum = add_octave(g, s, sum, in);
        amount *= layer->roughness;
    }
    return sum;
}

static uint32_t add_erosion(layer_graph *g, const trl_relief_layer *layer, landform_inputs *in) {
    double depth = GULLY_DEPTH * layer->size * layer->amount;
    uint32_t sum = REGISTER_ONE;
    for (int k = 0; k < octave_count(layer); k++) {
        layer_step s = lattice_step_of(OP_GULLIES, ldexp(layer->size, -k), depth, &in->random);
        s.from = in->height;
        s.by = in->mask;
        sum = add_octave(g, s, sum, in);
        depth *= layer->roughness;
    }
    return sum;
}

static uint32_t add_dunes(layer_graph *g, const trl_relief_layer *layer, landform_inputs *in) {
    double from[3];
    trl_direction_from_angles(&(trl_body){0}, (double[]){0, 0}, layer->heading, 0, from);
    layer_step s = lattice_step_of(OP_DUNES, layer->size * DUNES_IN_CELL, 1, &in->random);
    s.more = (vec4){(float)-from[0], (float)-from[1], g->body.radius == 0 ? 1.0f : 0.0f,
                    (float)ilogb(layer->size)};
    return add_octave(g, s, REGISTER_ONE, in);
}

static double craters_wider_than(const trl_relief_layer *layer, double diameter) {
    return layer->density * 1e-6 * portable_power(diameter / 1000, -layer->exponent);
}

double crater_share(const trl_relief_layer *layer, double widest) {
    double per_m2 = craters_wider_than(layer, widest / 2) - craters_wider_than(layer, widest);
    return per_m2 * square(widest / WIDEST_CRATER) / (2 * CRATER_SLAB);
}

/* It gives the law's median to crater_with_looks. */
static double size_bend(double exponent) {
    double smallest_over_median =
        portable_power((1 + portable_power(2, -exponent)) / 2, 1 / exponent);
    return 4 * ((1 - square(smallest_over_median)) / 0.75 - 0.5);
}

static vec4 crater_shape(const trl_body *body, double diameter) {
    double radii = body->radius > 0 ? body->radius / TRL_MOON_RADIUS : 1;
    double past = diameter / (COMPLEX_CRATER * portable_power(radii, COMPLEX_BY_RADIUS));
    double depth = mix(SMALL_CRATER_DEPTH, SIMPLE_DEPTH, smoothstep(SMALL_CRATERS, diameter)) *
                   portable_power(greater(past, 1), COMPLEX_EXPONENT);
    double floor_share = mix(0.05, 0.58, smoothstep(0.3, 3, past));
    /* Basins have no one peak. */
    double peak = 0.55 * smoothstep(0.8, 2, past) * smoothstep(16, 8, past);
    return (vec4){(float)depth, (float)floor_share, (float)peak, (float)ilogb(diameter)};
}

static uint32_t add_craters(layer_graph *g, const trl_relief_layer *layer, landform_inputs *in) {
    uint32_t sum = graph_constant(g, 0);
    crater_layer noted = {.first = g->steps.count, .mask = in->mask};
    for (int k = 0; k < MAX(octave_count(layer) - 1, 1); k++) {
        double widest = ldexp(layer->size, -k);
        double share = crater_share(layer, widest);
        int lattices = (int)ceil(share);
        for (int n = 0; n < lattices; n++) {
            layer_step s =
                lattice_step_of(OP_CRATERS, widest / WIDEST_CRATER, layer->amount, &in->random);
            s.from = g->sums.crest;
            s.by = in->mask;
            s.origin = (float)floor(share / lattices * 65536 + 0.5);
            s.scale = g->body.radius > 0 ? (float)(s.size / (2 * g->body.radius)) : 0;
            s.x.w = (float)size_bend(layer->exponent);
            s.y.w = (float)layer->ages[0];
            s.z.w = (float)(layer->ages[1] - layer->ages[0]);
            s.more = crater_shape(&g->body, 0.65 * widest);
            add_octave(g, s, sum, in);
        }
    }
    noted.count = g->steps.count - noted.first;
    g->is_out_of_memory |= !ARRAY_PUSH(g->host, &g->craters, noted);
    return sum;
}

/* Of the height, plus `of`. */
static uint32_t add_beds(layer_graph *g, const trl_relief_layer *layer, const landform_inputs *in) {
    uint32_t height = in->height;
    if (in->of != NO_REGISTER) {
        height = graph_add(g, REGISTER_ONE, 1, in->height, REGISTER_ONE);
        graph_add(g, height, 1, in->of, REGISTER_ONE);
    }
    bool is_terraced = layer->kind == TRL_LANDFORM_TERRACES;
    return graph_step(g,
                      (layer_step){.op = is_terraced ? OP_TERRACES : OP_STRATA,
                                   .from = height,
                                   .seed = (uint32_t)hash64(in->random),
                                   .amount = is_terraced ? (float)(layer->size * layer->amount) : 1,
                                   .scale = (float)(1 / layer->size),
                                   .size = (float)layer->size});
}

/* How far either way the corner at a point is rounded. */
static double corner_reach(const trl_relief_layer *layer, size_t k) {
    const double(*p)[2] = layer->points;
    double before = k > 0 ? p[k][0] - p[k - 1][0] : INFINITY;
    double after = k + 1 < layer->point_count ? p[k + 1][0] - p[k][0] : INFINITY;
    return CORNER_SHARE * lesser(before, after);
}

/* A sum of ramps, one for each side. */
static uint32_t add_curve(layer_graph *g, const trl_relief_layer *layer, uint32_t of) {
    const double(*p)[2] = layer->points;
    uint32_t sum = graph_constant(g, p[0][1]);
    for (size_t k = 1; k < layer->point_count; k++) {
        double run = p[k][0] - p[k - 1][0];
        if (p[k][1] != p[k - 1][1])
            graph_step(g, (layer_step){.op = OP_RAMP,
                                       .to = sum,
                                       .from = of,
                                       .amount = (float)(p[k][1] - p[k - 1][1]),
                                       .origin = (float)p[k - 1][0],
                                       .scale = (float)(1 / run),
                                       .more = {(float)(corner_reach(layer, k - 1) / run),
                                                (float)(corner_reach(layer, k) / run), 0, 0}});
    }
    return sum;
}

static uint32_t add_distance(layer_graph *g, const trl_relief_layer *layer) {
    double site[3];
    trl_position_from_place(&(trl_body){.radius = g->body.radius}, layer->at, 0, site);
    return graph_step(g, (layer_step){.op = OP_DISTANCE,
                                      .size = (float)layer->size,
                                      .x = {(float)site[0], (float)site[1], (float)site[2], 0}});
}

uint32_t graph_add_landform(layer_graph *g, const trl_relief_layer *layer, landform_inputs in) {
    switch (layer->kind) {
    case TRL_LANDFORM_DUNES:
        return add_dunes(g, layer, &in);
    case TRL_LANDFORM_STRATA:
    case TRL_LANDFORM_TERRACES:
        return add_beds(g, layer, &in);
    case TRL_LANDFORM_SUM:
        return in.of != NO_REGISTER ? in.of : graph_constant(g, 1);
    case TRL_LANDFORM_CURVE:
        return add_curve(g, layer, in.of);
    case TRL_LANDFORM_DISTANCE:
        return add_distance(g, layer);
    case TRL_LANDFORM_RASTER:
        return graph_input(g, in.raster);
    case TRL_LANDFORM_EROSION:
        return add_erosion(g, layer, &in);
    case TRL_LANDFORM_CRATERS:
        return add_craters(g, layer, &in);
    default:
        return add_noise(g, layer, &in);
    }
}
