/* Adding steps to a graph, and the values that are built in. */
#include "layers/graph.h"

#include "layers/climate.h"

#include <stdio.h>
#include <string.h>

/* Temperature falls with height up to here, and its corner at 0 is rounded over this share. */
#define COLDEST_HEIGHT 131072.0
#define LAPSE_ROUNDING 1e-4
#define FLAT_LATITUDE 41.3

void graph_init(layer_graph *g, const trl_host *host, const trl_body *body, uint32_t seed,
                uint32_t lanes) {
    *g = (layer_graph){.host = host,
                       .body = *body,
                       .seed = seed,
                       .lanes = lanes,
                       .register_count = REGISTER_ONE + 1,
                       .finest = INFINITY};
    for (uint32_t k = 0; k < INPUT_COUNT; k++)
        g->of_input[k] = NO_REGISTER;
    g->finished =
        (ground_state){.height = graph_input(g, INPUT_HEIGHT), .temperature = NO_REGISTER};
    g->finished.moisture = graph_input(g, INPUT_MOISTURE);
    g->finished.crest = graph_input(g, INPUT_CREST);
    g->finished.slope = graph_input(g, INPUT_SLOPE);
}

void graph_free(layer_graph *g) {
    ARRAY_FREE(g->host, &g->steps);
    ARRAY_FREE(g->host, &g->names);
    ARRAY_FREE(g->host, &g->craters);
}

uint32_t graph_step(layer_graph *g, layer_step s) {
    if (s.to == REGISTER_ONE)
        s.to = g->register_count++;
    g->is_out_of_memory |= !ARRAY_PUSH(g->host, &g->steps, s);
    return s.to;
}

uint32_t graph_add(layer_graph *g, uint32_t to, double amount, uint32_t from, uint32_t by) {
    return graph_step(
        g,
        (layer_step){
            .op = OP_ADD, .to = to, .from = from, .by = by, .amount = (float)amount, .scale = 1});
}

uint32_t graph_constant(layer_graph *g, double value) {
    return graph_add(g, REGISTER_ONE, value, REGISTER_ONE, REGISTER_ONE);
}

uint32_t graph_input(layer_graph *g, uint32_t input) {
    if (g->of_input[input] == NO_REGISTER)
        g->of_input[input] = graph_step(g, (layer_step){.op = OP_INPUT, .seed = input});
    return g->of_input[input];
}

uint32_t graph_mask(layer_graph *g, uint32_t value, double from, double to, uint32_t by) {
    if (from == to)
        return by == REGISTER_ONE ? value : graph_add(g, REGISTER_ONE, 1, value, by);
    /* A ramp over the middle half, with corners that are rounded out to the ends. */
    return graph_step(g, (layer_step){.op = OP_RAMP,
                                      .from = value,
                                      .by = by,
                                      .amount = 1,
                                      .origin = (float)mix(from, to, 0.25),
                                      .scale = (float)(2 / (to - from)),
                                      .more = {0.5f, 0.5f, 0, 0}});
}

static uint32_t latitude_of(layer_graph *g, uint32_t style) {
    if (g->body.radius > 0)
        return graph_step(g, (layer_step){.op = OP_LATITUDE, .flags = style << STEP_STYLE_SHIFT});
    return graph_constant(g,
                          style == LATITUDE_POLAR ? square(FLAT_SINE_OF_LATITUDE) : FLAT_LATITUDE);
}

/* As climate_temperature. */
static uint32_t temperature_of(layer_graph *g, uint32_t height) {
    uint32_t polar = latitude_of(g, LATITUDE_POLAR);
    uint32_t squared = graph_add(g, REGISTER_ONE, 1, polar, polar);
    uint32_t sum = graph_constant(g, EQUATOR_TEMPERATURE);
    graph_add(g, sum, -TEMPERATE_COOLING, polar, REGISTER_ONE);
    graph_add(g, sum, -POLAR_COOLING, squared, polar);
    return graph_step(g, (layer_step){.op = OP_RAMP,
                                      .to = sum,
                                      .from = height,
                                      .amount = (float)(-LAPSE_RATE * COLDEST_HEIGHT),
                                      .scale = (float)(1 / COLDEST_HEIGHT),
                                      .more = {(float)LAPSE_ROUNDING, 0.5f, 0, 0}});
}

enum {
    HEIGHT,
    SLOPE,
    LATITUDE,
    ABS_LATITUDE,
    TEMPERATURE,
    MOISTURE,
    CREST,
    RIVER,
    HILLS,
    UPLAND,
    BUILT_INS
};

static int built_in_named(const char *name) {
    static const char *const names[BUILT_INS] = {
        "height",   "slope", "latitude", "abs_latitude", "temperature",
        "moisture", "crest", "river",    "hills",        "upland"};
    int k = 0;
    while (k < BUILT_INS && strcmp(name, names[k]) != 0)
        k++;
    return k;
}

bool is_built_in(const char *name) {
    return built_in_named(name) < BUILT_INS;
}

trl_status graph_built_in(layer_graph *g, ground_state *ground, const char *name, uint32_t *value,
                          trl_error *error) {
    int which = built_in_named(name);
    if (which >= RIVER && !ground->has_rivers)
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"%s\" needs a layer of rivers before it", name);
    if (which == SLOPE && ground->slope == NO_REGISTER)
        ground->slope = graph_step(g, (layer_step){.op = OP_SLOPE, .from = ground->height});
    if (which == TEMPERATURE && ground->temperature == NO_REGISTER)
        ground->temperature = temperature_of(g, ground->height);
    const uint32_t of_ground[] = {[HEIGHT] = ground->height,
                                  [SLOPE] = ground->slope,
                                  [TEMPERATURE] = ground->temperature,
                                  [MOISTURE] = ground->moisture,
                                  [CREST] = ground->crest};
    if (which >= RIVER)
        *value = graph_input(g, INPUT_RIVER + (uint32_t)(which - RIVER));
    else if (which == LATITUDE || which == ABS_LATITUDE)
        *value = latitude_of(g, which == LATITUDE ? LATITUDE_SIGNED : LATITUDE_ABSOLUTE);
    else
        *value = of_ground[which];
    return TRL_OK;
}

const named_value *graph_find(const layer_graph *g, const char *name) {
    for (size_t k = 0; k < g->names.count; k++)
        if (strcmp(g->names.items[k].name, name) == 0)
            return &g->names.items[k];
    return NULL;
}

void graph_name(layer_graph *g, const char *name, uint32_t number, bool is_warp) {
    named_value named = {.number = number, .is_warp = is_warp};
    snprintf(named.name, sizeof named.name, "%s", name);
    g->is_out_of_memory |= !ARRAY_PUSH(g->host, &g->names, named);
}

layer_step lattice_step_of(uint32_t op, double size, double amount, uint64_t *random) {
    vector x = random_direction(random);
    vector y = normalised(cross(x, random_direction(random)));
    const vector rows[3] = {x, y, cross(x, y)};
    vec4 stored[3];
    for (int k = 0; k < 3; k++)
        stored[k] = (vec4){(float)(rows[k].x / size), (float)(rows[k].y / size),
                           (float)(rows[k].z / size), 0};
    return (layer_step){.op = op,
                        .seed = (uint32_t)hash64(*random),
                        .amount = (float)amount,
                        .size = (float)size,
                        .x = stored[0],
                        .y = stored[1],
                        .z = stored[2],
                        .more.w = (float)ilogb(size)};
}
