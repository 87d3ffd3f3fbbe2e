/* Generator 2's part of a surface: its programs, and what they are given. */
#ifndef SURFACE_LAYERED_H
#define SURFACE_LAYERED_H

#include "layers/graph.h"
#include "rivers/rivers.h"
#include "surface/surface.h"

/* What the layers see of rivers where the ground is measured. */
#define MEASURED_HILLS 400.0
#define MEASURED_UPLAND 0.5
#define NO_RIVER 1000.0 /* metres away */

/* A step of craters, and its layer's masks. */
typedef struct crater_lattice {
    layer_step step;
    const layer_program *mask;
} crater_lattice;

struct layered_ground {
    layer_graph land_graph, detail_graph;
    layer_graph *rules;           /* the one of those that rules are added to */
    layer_program *land, *detail; /* as the reliefs are. The first may be NULL */
    river_net *rivers;            /* or NULL */
    grid *rasters[TRL_MAX_RASTER_LAYERS];
    double finest; /* metres, of the smallest features */

    /* Those of the materials, and then one for each scatter layer that colours the ground. */
    layer_step outputs[MATERIAL_SLOTS + CANOPY_SLOTS];
    size_t material_count;
    uint32_t canopies_taken;              /* a bit for each slot */
    const layer_program *materials;       /* or NULL */
    const layer_program *_Atomic cover;   /* of all the outputs; or NULL */
    ARRAY(layer_program *) rule_programs; /* every one so far, since a worker may be running it */
    size_t scatter_rule_count;
    ARRAY(crater_lattice) craters;
};

static inline bool desc_has_layers(const trl_world_desc *desc) {
    return desc->layer_count || desc->biome_count || desc->material_count;
}

/* Takes over the layers' rasters, and only releases them if `status` is a failure already. */
trl_status layered_create(surface *ground, const trl_world_desc *desc, trl_status status,
                          trl_error *error);
void layered_release_rasters(const trl_world_desc *desc);
void layered_destroy(surface *ground);

/* layered_rules.c */

/* Cuts one from the graph of rules, which lasts as long as the world. */
trl_status layered_keep_program(layered_ground *l, const layer_step *outputs, size_t count,
                                const layer_program **kept, trl_error *error);

trl_status layered_add_materials(layered_ground *l, const trl_world_desc *desc, trl_error *error);

/* A scatter layer's masks. */
typedef struct scatter_rule {
    const layer_program *program; /* it gives OUTPUT_SHARE; or NULL */
    int canopy_slot;              /* or -1 */
} scatter_rule;

/* Only a layer that `shows` on the ground takes a slot, if there is one. */
trl_status layered_add_rule(layered_ground *l, const trl_mask *masks, size_t count, bool shows,
                            scatter_rule *rule, trl_error *error);
void layered_remove_rule(layered_ground *l, const scatter_rule *rule);

/* Runs a rule's program at up to BLOCK_SITES of the ground. `normals` may be NULL if it reads no
 * slope. */
void rule_run(sampler *s, const layer_program *p, size_t count, const vector *sites,
              const ground_point *points, const vector *normals, site_block *block);

/* layered_sample.c */

typedef struct layer_inputs {
    double values[SAMPLED_INPUTS];
    vector slope;        /* of the base */
    double drained;      /* the part of the base that is not measured */
    double cutoff;       /* as measured_cutoff gives it */
    float outline, tint; /* as in river_sample */
} layer_inputs;

/* Gives at least those that `wanted` has bits for. The sources' slope is left out. `texel` is as
 * for rivers_sample, and `found` may be NULL. */
void layered_inputs(sampler *s, size_t count, const vector *sites, const measured *found,
                    double texel, uint32_t wanted, layer_inputs *inputs);

/* The same, exactly and whole, for up to SAMPLE_BATCH sites. */
void layered_exact_inputs(sampler *s, size_t count, const vector *sites, const measured *found,
                          uint32_t wanted, layer_inputs *inputs);

/* Starts a block with up to BLOCK_SITES of them. */
void block_give(site_block *block, const trl_body *body, size_t count, const vector *sites,
                const layer_inputs *inputs);

/* Adds the layers to up to SAMPLE_BATCH points, as a relief is added. */
void layered_add(sampler *s, size_t count, const vector *sites, const measured *found,
                 ground_point *points);

/* The inputs that the ground's programs read. */
static inline uint32_t ground_inputs(const layered_ground *l) {
    return l->detail->inputs | (l->land ? l->land->inputs : 0) | 1u << INPUT_BASE;
}

#endif
