/* Compiling a stack of layers. They shape the ground in their order, but may name each other in
 * any, so each is compiled when it is first needed. */
#include "layers/graph.h"

#include "layers/climate.h"

#include <string.h>

/* Layers after rivers fade in over so many metres from the water, which they must not move. */
#define BANK_WIDTH 45.0
/* The bank itself, in metres. */
#define BANK_HEIGHT 0.7
#define BANK_RUN 6.0
/* The crest of erosion that is this share of its size high is 1. */
#define CREST_DEPTH 0.05

typedef enum progress { NOT_BEGUN, BEGUN, DONE } progress;

typedef struct stack {
    layer_graph *g;
    const trl_relief_layer *layers;
    size_t count;
    size_t rivers; /* the number of that layer, or `count` */
    bool is_over_data;
    progress progress[TRL_MAX_RELIEF_LAYERS];
    uint32_t values[TRL_MAX_RELIEF_LAYERS];
    size_t applied; /* layers that have had their turn at the ground */
    ground_state before[TRL_MAX_RELIEF_LAYERS + 1];
    uint32_t base, dry; /* registers; or NO_REGISTER, and REGISTER_ONE */
} stack;

static trl_status compile_layer(stack *s, size_t k, trl_error *error);

static bool shapes_by_itself(const trl_relief_layer *layer) {
    return layer->kind >= TRL_LANDFORM_TERRACES;
}

static bool changes_ground(const trl_relief_layer *layer) {
    return shapes_by_itself(layer) || layer->height != 0 || layer->moisture != 0;
}

static bool has_size_of_features(const trl_relief_layer *layer) {
    return layer->kind <= TRL_LANDFORM_DUNES || layer->kind == TRL_LANDFORM_EROSION ||
           layer->kind == TRL_LANDFORM_CRATERS;
}

/* The sums go on changing, so these are copies. Those that nothing reads are never run. */
static ground_state ground_now(stack *s, bool has_rivers) {
    layer_graph *g = s->g;
    ground_state now = {.slope = NO_REGISTER, .temperature = NO_REGISTER, .has_rivers = has_rivers};
    now.height = graph_add(g, REGISTER_ONE, 1, g->sums.height, REGISTER_ONE);
    if (s->base != NO_REGISTER)
        graph_add(g, now.height, 1, s->base, REGISTER_ONE);
    now.moisture = graph_constant(g, PLAIN_MOISTURE);
    graph_add(g, now.moisture, 1, g->sums.moisture, REGISTER_ONE);
    now.crest = graph_add(g, REGISTER_ONE, 1, g->sums.crest, REGISTER_ONE);
    return now;
}

static void start_sums(layer_graph *g) {
    g->sums.height = graph_constant(g, 0);
    g->sums.moisture = graph_constant(g, 0);
    g->sums.crest = graph_constant(g, 0);
}

/* The layers so far are then run only at the junctions of rivers, whose ground takes their place.
 */
static void apply_rivers(stack *s) {
    layer_graph *g = s->g;
    g->rivers.height = g->sums.height;
    g->rivers.moisture = g->sums.moisture;
    start_sums(g);
    graph_add(g, g->sums.moisture, 1, graph_input(g, INPUT_RAIN), REGISTER_ONE);
    s->base = graph_input(g, INPUT_BASE);
    s->dry = graph_mask(g, graph_input(g, INPUT_RIVER), 0, BANK_WIDTH, REGISTER_ONE);
    uint32_t bank = graph_mask(g, graph_input(g, INPUT_RIVER), 0, BANK_RUN, REGISTER_ONE);
    graph_add(g, g->sums.height, BANK_HEIGHT, bank, REGISTER_ONE);
    g->finest = INFINITY;
    g->craters.count = 0;
}

static double height_added(const stack *s, size_t k) {
    const trl_relief_layer *layer = &s->layers[k];
    bool is_fine = has_size_of_features(layer) || layer->kind == TRL_LANDFORM_TERRACES;
    if (s->is_over_data && (!is_fine || (k < s->rivers && s->rivers < s->count)))
        return 0;
    return shapes_by_itself(layer) ? 1 : layer->height;
}

static void apply(stack *s, size_t k) {
    layer_graph *g = s->g;
    const trl_relief_layer *layer = &s->layers[k];
    if (k == s->rivers) {
        if (!s->is_over_data)
            apply_rivers(s);
        return;
    }
    if (height_added(s, k) != 0) {
        graph_add(g, g->sums.height, height_added(s, k), s->values[k], s->dry);
        if (has_size_of_features(layer))
            g->finest = lesser(g->finest, layer->smallest);
    }
    if (layer->moisture != 0)
        graph_add(g, g->sums.moisture, layer->moisture, s->values[k], REGISTER_ONE);
    if (layer->kind == TRL_LANDFORM_EROSION)
        graph_add(g, g->sums.crest, 1 / (CREST_DEPTH * layer->size), s->values[k], REGISTER_ONE);
}

/* Gives the layers before `end` their turns. */
static trl_status apply_up_to(stack *s, size_t end, trl_error *error) {
    while (s->applied < end) {
        size_t k = s->applied;
        bool changes = changes_ground(&s->layers[k]);
        if (changes) {
            TRY(compile_layer(s, k, error));
            apply(s, k);
        }
        s->before[k + 1] = changes ? ground_now(s, k >= s->rivers) : s->before[k];
        s->applied++;
    }
    return TRL_OK;
}

static size_t layer_named(const stack *s, const char *name) {
    size_t k = 0;
    while (k < s->count && !(s->layers[k].name && strcmp(s->layers[k].name, name) == 0))
        k++;
    return k;
}

static trl_status find_layer(stack *s, const char *name, bool wants_warp, uint32_t *value,
                             trl_error *error) {
    size_t k = layer_named(s, name);
    if (k == s->count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "no layer is named \"%.80s\"", name);
    if (k == s->rivers)
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"%s\" has no value; use river, hills or upland",
                    name);
    if (wants_warp != (s->layers[k].kind == TRL_LANDFORM_WARP))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    wants_warp ? "\"%s\" is not a warp" : "\"%s\" is a warp, which has no value",
                    name);
    TRY(compile_layer(s, k, error));
    *value = s->values[k];
    return TRL_OK;
}

/* As the layer numbered `user` sees it. */
static trl_status find_value(stack *s, size_t user, const char *name, uint32_t *value,
                             trl_error *error) {
    if (!is_built_in(name))
        return find_layer(s, name, false, value, error);
    if (!strstr(name, "latitude"))
        TRY(apply_up_to(s, user, error));
    return graph_built_in(s->g, &s->before[MIN(user, s->applied)], name, value, error);
}

static trl_status find_sum(stack *s, size_t k, uint32_t *sum, trl_error *error) {
    const trl_relief_layer *layer = &s->layers[k];
    *sum = NO_REGISTER;
    for (size_t n = 0; n < layer->of_count; n++) {
        uint32_t value;
        TRY(find_value(s, k, layer->of[n], &value, error));
        *sum = layer->of_count == 1
                   ? value
                   : graph_add(s->g, n ? *sum : REGISTER_ONE, 1, value, REGISTER_ONE);
    }
    return TRL_OK;
}

/* A named layer keeps its pattern as others come and go. One with no name depends on how many
 * others of its kind, with no name, come before it. */
static uint64_t seed_of(const stack *s, size_t k) {
    const trl_relief_layer *layer = &s->layers[k];
    uint64_t seed = hash_pair(hash_pair(s->g->seed, layer->seed), layer->kind);
    if (layer->name)
        return hash_text(seed, layer->name);
    for (size_t n = 0; n < k; n++)
        seed += !s->layers[n].name && s->layers[n].kind == layer->kind;
    return hash64(seed);
}

static trl_status find_inputs(stack *s, size_t k, landform_inputs *in, trl_error *error) {
    const trl_relief_layer *layer = &s->layers[k];
    *in = (landform_inputs){.raster = INPUT_RASTER, .random = seed_of(s, k)};
    for (size_t n = 0; n < k; n++)
        in->raster += s->layers[n].kind == TRL_LANDFORM_RASTER;
    if (s->is_over_data && height_added(s, k) != 0)
        in->flags = STEP_FADES;
    if (shapes_by_itself(layer) || layer->kind == TRL_LANDFORM_STRATA)
        TRY(find_value(s, k, "height", &in->height, error));
    for (size_t n = 0; n < layer->mask_count; n++) {
        uint32_t value;
        TRY(find_value(s, k, layer->masks[n].by, &value, error));
        in->mask = graph_mask(s->g, value, layer->masks[n].from, layer->masks[n].to, in->mask);
    }
    if (layer->warp)
        TRY(find_layer(s, layer->warp, true, &in->warp, error));
    return find_sum(s, k, &in->of, error);
}

static trl_status compile_rivers(stack *s, size_t k, const landform_inputs *in, trl_error *error) {
    layer_graph *g = s->g;
    const trl_relief_layer *layer = &s->layers[k];
    g->rivers.hills = graph_add(g, REGISTER_ONE, layer->height,
                                in->of != NO_REGISTER ? in->of : REGISTER_ONE, in->mask);
    g->rivers.plateau = graph_constant(g, 0);
    return layer->plateau ? find_value(s, k, layer->plateau, &g->rivers.plateau, error) : TRL_OK;
}

static trl_status compile_begun(stack *s, size_t k, trl_error *error) {
    const trl_relief_layer *layer = &s->layers[k];
    landform_inputs in;
    TRY(find_inputs(s, k, &in, error));
    if (k == s->rivers)
        return compile_rivers(s, k, &in, error);
    s->values[k] = graph_mask(s->g, graph_add_landform(s->g, layer, in), 0, 0, in.mask);
    if (layer->name)
        graph_name(s->g, layer->name, s->values[k], layer->kind == TRL_LANDFORM_WARP);
    return TRL_OK;
}

/* A failure names each layer on the way to it, which for a cycle is the whole way round. */
static trl_status compile_layer(stack *s, size_t k, trl_error *error) {
    if (s->progress[k] == DONE)
        return TRL_OK;
    trl_status status = TRL_OK;
    if (s->progress[k] == BEGUN) {
        status = FAIL(error, TRL_ERROR_ARGUMENT, "this is a cycle: the layer needs its own value");
    } else {
        s->progress[k] = BEGUN;
        status = compile_begun(s, k, error);
        s->progress[k] = DONE;
    }
    return under_entry(status, "layers", k, s->layers[k].name, error);
}

static trl_status check_together(stack *s, trl_error *error) {
    size_t rasters = 0;
    for (size_t k = 0; k < s->count; k++) {
        const trl_relief_layer *layer = &s->layers[k];
        trl_status status = TRL_OK;
        rasters += layer->kind == TRL_LANDFORM_RASTER;
        if (layer->name && layer_named(s, layer->name) != k)
            status = FAIL(error, TRL_ERROR_ARGUMENT, "an earlier layer has that name");
        else if (layer->kind == TRL_LANDFORM_RIVERS && s->rivers < k)
            status = FAIL(error, TRL_ERROR_LIMIT, "only one layer may be rivers");
        else if (rasters > TRL_MAX_RASTER_LAYERS)
            status = FAIL(error, TRL_ERROR_LIMIT, "at most %d layers may be rasters",
                          TRL_MAX_RASTER_LAYERS);
        TRY(under_entry(status, "layers", k, layer->name, error));
        s->rivers = layer->kind == TRL_LANDFORM_RIVERS ? k : s->rivers;
    }
    return TRL_OK;
}

trl_status graph_add_layers(layer_graph *g, const trl_relief_layer *layers, size_t count,
                            bool is_over_data, trl_error *error) {
    stack s = {g, layers, count, count, is_over_data, .base = NO_REGISTER, .dry = REGISTER_ONE};
    TRY(check_together(&s, error));
    if (is_over_data)
        s.base = graph_input(g, INPUT_BASE);
    start_sums(g);
    s.before[0] = ground_now(&s, false);
    TRY(apply_up_to(&s, count, error));
    g->finished.has_rivers = s.rivers < count;
    /* Layers after the last change see the finished ground, so rules need not make it again. */
    for (size_t k = count; k > 0 && !changes_ground(&layers[k - 1]); k--)
        s.before[k - 1] = g->finished;
    for (size_t k = 0; k < count; k++)
        TRY(compile_layer(&s, k, error));
    return g->is_out_of_memory ? FAIL_MEMORY(error) : TRL_OK;
}
