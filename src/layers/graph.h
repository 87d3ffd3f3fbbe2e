/* Compiling layers and rules. A graph has every step that they could need, each value in a register
 * of its own. Programs are cut from it. */
#ifndef LAYERS_GRAPH_H
#define LAYERS_GRAPH_H

#include "layers/program.h"

#include <terrella/layers.h>
#include <terrella/limits.h>

/* The registers that hold the ground at one place in the stack. */
typedef struct ground_state {
    uint32_t height, moisture, crest;
    uint32_t slope, temperature; /* NO_REGISTER until they are asked for */
    bool has_rivers;
} ground_state;

typedef struct named_value {
    char name[TRL_MAX_LAYER_NAME + 1];
    uint32_t number; /* of its register */
    bool is_warp;
} named_value;

/* The steps of a layer of craters. */
typedef struct crater_layer {
    size_t first, count;
    uint32_t mask; /* a register */
} crater_layer;

/* What a layer of rivers is given, as registers. */
typedef struct river_source {
    uint32_t height, moisture, hills, plateau;
} river_source;

typedef struct layer_graph {
    const trl_host *host;
    trl_body body;
    uint32_t seed, lanes;
    step_array steps;
    uint32_t register_count;
    bool is_out_of_memory; /* steps that are added after that are lost */
    uint32_t of_input[INPUT_COUNT];
    ARRAY(named_value) names;
    ARRAY(crater_layer) craters;
    ground_state sums;     /* of what the layers add to the base */
    ground_state finished; /* which the rules of cover see */
    river_source rivers;
    double finest; /* metres, of its smallest features; or infinity */
} layer_graph;

/* It starts with no layers, and needs graph_free. */
void graph_init(layer_graph *g, const trl_host *host, const trl_body *body, uint32_t seed,
                uint32_t lanes);
void graph_free(layer_graph *g);

/* check.c. It also settles the defaults. */
trl_status layer_check(trl_relief_layer *layer, const trl_body *body, trl_error *error);
trl_status masks_check(const trl_mask *masks, size_t count, trl_error *error);
trl_status name_check(const char *name, trl_error *error);

/* Puts `list[index] ("name")` before the message, if the status is a failure. */
trl_status under_entry(trl_status status, const char *list, size_t index, const char *name,
                       trl_error *error);

/* stack.c. The layers have been checked. Over measured ground, they add only what is finer than its
 * cells. */
trl_status graph_add_layers(layer_graph *g, const trl_relief_layer *layers, size_t count,
                            bool is_over_data, trl_error *error);

/* rules.c. Each follows the one before. The last gives the register of the masks' product. */
trl_status graph_add_biomes(layer_graph *g, const trl_biome *biomes, size_t count,
                            trl_error *error);
trl_status graph_add_rule(layer_graph *g, const trl_mask *masks, size_t count, uint32_t *share,
                          trl_error *error);

/* slice.c */
static inline layer_step output_step(uint32_t output, uint32_t from) {
    return (layer_step){.op = OP_OUTPUT, .from = from, .seed = output};
}

/* The outputs keep their order. Free the program with host_free. */
trl_status program_make(const layer_graph *g, const layer_step *outputs, size_t count,
                        layer_program **made, trl_error *error);

/* The rest is for the files that add steps. */

/* Adds to `s.to`, or to a new register if that is REGISTER_ONE. Gives the register. */
uint32_t graph_step(layer_graph *g, layer_step s);

/* Adds amount * from * by. */
uint32_t graph_add(layer_graph *g, uint32_t to, double amount, uint32_t from, uint32_t by);
uint32_t graph_constant(layer_graph *g, double value);
uint32_t graph_input(layer_graph *g, uint32_t input);

/* Times `by`. Its ends are a trl_mask's. */
uint32_t graph_mask(layer_graph *g, uint32_t value, double from, double to, uint32_t by);

bool is_built_in(const char *name);

/* For a name that is built in. */
trl_status graph_built_in(layer_graph *g, ground_state *ground, const char *name, uint32_t *value,
                          trl_error *error);

/* NULL if there is none. */
const named_value *graph_find(const layer_graph *g, const char *name);
void graph_name(layer_graph *g, const char *name, uint32_t number, bool is_warp);

/* A step with a lattice that is turned at random. */
layer_step lattice_step_of(uint32_t op, double size, double amount, uint64_t *random);

/* landforms.c */
typedef struct landform_inputs {
    uint32_t mask, warp;
    uint32_t of;     /* the sum; or NO_REGISTER */
    uint32_t height; /* so far */
    uint32_t raster; /* an input */
    uint32_t flags;  /* for steps that read a lattice */
    uint64_t random;
} landform_inputs;

/* Gives the register of its value, before its masks. It is not for rivers. */
uint32_t graph_add_landform(layer_graph *g, const trl_relief_layer *layer, landform_inputs in);

/* For the octave of craters that are up to `widest` across: the share of its lattice's points that
 * have one. Past 1 it takes more lattices. */
double crater_share(const trl_relief_layer *layer, double widest);
#define MOST_CRATER_LATTICES 4

#endif
