/* Making generator 2's ground from its layers. */
#include "surface/layered.h"

#include "surface/craters.h"
#include "surface/layered_bounds.h"

/* Curves and terraces have no size of their own, so tiles go on to texels of this many metres. */
#define COARSEST_FINEST 0.35

_Static_assert(INPUT_RASTER + TRL_MAX_RASTER_LAYERS == SAMPLED_INPUTS, "each has an input");

void layered_release_rasters(const trl_world_desc *desc) {
    size_t sound = desc->layers ? desc_sound_count(desc->layers, desc->layer_count) : 0;
    for (size_t k = 0; k < sound; k++) {
        trl_relief_layer layer;
        DESC_READ(trl_relief_layer, &layer, desc_at(desc->layers, k), NULL);
        source_release(layer.raster);
    }
}

static trl_status read_layers(const trl_world_desc *desc, trl_relief_layer *layers,
                              trl_error *error) {
    if (desc->layer_count && !desc->layers)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the list of layers is NULL");
    TRY(desc_check_array(desc->layers, desc->layer_count, "trl_relief_layer", error));
    for (size_t k = 0; k < desc->layer_count; k++) {
        trl_relief_layer layer;
        TRY(DESC_READ(trl_relief_layer, &layer, desc_at(desc->layers, k), error));
        trl_status status =
            k < TRL_MAX_RELIEF_LAYERS
                ? layer_check(&layer, &desc->body, error)
                : FAIL(error, TRL_ERROR_LIMIT, "there are %zu layers; the limit is %d",
                       desc->layer_count, TRL_MAX_RELIEF_LAYERS);
        TRY(under_entry(status, "layers", k, layer.name, error));
        layers[k] = layer;
    }
    return TRL_OK;
}

static trl_status make_ground_program(const layer_graph *g, layer_program **made,
                                      trl_error *error) {
    const layer_step outputs[] = {output_step(OUTPUT_HEIGHT, g->sums.height),
                                  output_step(OUTPUT_MOISTURE, g->sums.moisture),
                                  output_step(OUTPUT_CREST, g->sums.crest)};
    trl_status status = program_make(g, outputs, COUNT_OF(outputs), made, error);
    if (status == TRL_ERROR_LIMIT)
        error_prefix(error, "layers");
    return status;
}

static trl_status compile(layered_ground *l, const trl_world_desc *desc,
                          const trl_relief_layer *layers, trl_error *error) {
    l->rules = &l->detail_graph;
    if (desc->relief != TRL_RELIEF_DETAIL && desc->layer_count) {
        l->rules = &l->land_graph;
        TRY(graph_add_layers(&l->land_graph, layers, desc->layer_count, false, error));
        TRY(make_ground_program(&l->land_graph, &l->land, error));
    }
    TRY(graph_add_layers(&l->detail_graph, layers, desc->layer_count, true, error));
    TRY(make_ground_program(&l->detail_graph, &l->detail, error));
    l->finest = lesser(l->rules->finest, COARSEST_FINEST);
    TRY(craters_prepare(l, error));
    TRY(graph_add_biomes(l->rules, desc->biomes, desc->biome_count, error));
    return layered_add_materials(l, desc, error);
}

/* The layers have been checked, so there are not too many. */
static trl_status take_rasters(surface *ground, const trl_relief_layer *layers, size_t count,
                               trl_error *error) {
    trl_status status = TRL_OK;
    grid **next = ground->layers->rasters;
    for (const trl_relief_layer *layer = layers; layer < layers + count; layer++)
        if (status == TRL_OK && layer->kind == TRL_LANDFORM_RASTER)
            status = grid_create(ground->host, ground->jobs, &ground->body, layer->raster, NULL,
                                 ground->grid_count++, next++, error);
        else
            source_release(layer->raster);
    return status;
}

typedef struct node_sampler {
    surface *ground;
    const layer_program *program;
    double spacing;
} node_sampler;

static trl_status sample_nodes(void *user, size_t count, const vector *sites, river_node *nodes,
                               trl_error *error) {
    const double most_hills = 1e5;
    const node_sampler *n = user;
    sampler s;
    sampler_open(&s, n->ground);
    for (size_t first = 0; first < count; first += BLOCK_SITES) {
        size_t taken = MIN(BLOCK_SITES, count - first);
        layer_inputs inputs[BLOCK_SITES];
        site_block block;
        layered_inputs(&s, taken, sites + first, NULL, n->spacing, n->program->inputs, inputs);
        block_give(&block, &n->ground->body, taken, sites + first, inputs);
        program_run(n->program, &block);
        for (size_t k = 0; k < taken; k++)
            nodes[first + k] =
                (river_node){.level = (float)block.outputs[OUTPUT_HEIGHT][k],
                             .hills = (float)clamp(block.outputs[OUTPUT_HILLS][k], 0, most_hills),
                             .plateau = (float)clamp(block.outputs[OUTPUT_PLATEAU][k], 0, 1),
                             .moisture = (float)block.outputs[OUTPUT_MOISTURE][k]};
    }
    return sampler_close(&s, error);
}

static trl_status drain(surface *ground, const trl_relief_layer *layer, trl_error *error) {
    const layer_graph *g = &ground->layers->land_graph;
    const layer_step outputs[] = {output_step(OUTPUT_HEIGHT, g->rivers.height),
                                  output_step(OUTPUT_MOISTURE, g->rivers.moisture),
                                  output_step(OUTPUT_HILLS, g->rivers.hills),
                                  output_step(OUTPUT_PLATEAU, g->rivers.plateau)};
    layer_program *program;
    TRY(program_make(g, outputs, COUNT_OF(outputs), &program, error));
    node_sampler nodes = {ground, program,
                          layer->size != 0 ? layer->size : mesh_usual_spacing(&ground->body)};
    river_desc desc = {ground->host, ground->jobs, &ground->body, ground->centre,
                       layer,        g->seed,      g->lanes,      {sample_nodes, &nodes}};
    river_net *net = NEW(ground->host, river_net, 1);
    trl_status status = net ? TRL_OK : FAIL_MEMORY(error);
    if (program->inputs & ~((1u << SAMPLED_INPUTS) - (1u << INPUT_RASTER)))
        status =
            FAIL(error, TRL_ERROR_ARGUMENT, "this is a cycle: it needs the ground that it makes");
    if (status == TRL_OK)
        status = rivers_make(&desc, net, error);
    ground->layers->rivers = net;
    host_free(ground->host, program);
    return status;
}

trl_status layered_create(surface *ground, const trl_world_desc *desc, trl_status status,
                          trl_error *error) {
    trl_relief_layer layers[TRL_MAX_RELIEF_LAYERS] = {0};
    if (status == TRL_OK)
        status = read_layers(desc, layers, error);
    layered_ground *l = status == TRL_OK ? NEW(ground->host, layered_ground, 1) : NULL;
    if (l) {
        ground->layers = l;
        graph_init(&l->land_graph, ground->host, &desc->body, desc->seed, ground->land.lanes);
        graph_init(&l->detail_graph, ground->host, &desc->body, desc->seed, ground->land.lanes);
        status = compile(l, desc, layers, error);
    }
    if (!l || status != TRL_OK) {
        layered_release_rasters(desc);
        return status != TRL_OK ? status : FAIL_MEMORY(error);
    }
    TRY(take_rasters(ground, layers, desc->layer_count, error));
    for (size_t k = 0; k < desc->layer_count && l->land; k++)
        if (layers[k].kind == TRL_LANDFORM_RIVERS)
            TRY(under_entry(drain(ground, &layers[k], error), "layers", k, layers[k].name, error));
    ground->invents_land = l->land != NULL;
    return layered_find_ranges(ground, error);
}

void layered_destroy(surface *ground) {
    layered_ground *l = ground->layers;
    if (!l)
        return;
    const trl_host *host = ground->host;
    graph_free(&l->land_graph);
    graph_free(&l->detail_graph);
    host_free(host, l->land);
    host_free(host, l->detail);
    if (l->rivers)
        rivers_free(host, l->rivers);
    host_free(host, l->rivers);
    for (size_t k = 0; k < TRL_MAX_RASTER_LAYERS; k++)
        grid_destroy(l->rasters[k]);
    for (size_t k = 0; k < l->rule_programs.count; k++)
        host_free(host, l->rule_programs.items[k]);
    ARRAY_FREE(host, &l->rule_programs);
    ARRAY_FREE(host, &l->craters);
    host_free(host, l);
}
