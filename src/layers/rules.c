/* Compiling the rules of cover: biomes, and the masks of materials and scatter. */
#include "layers/graph.h"

static trl_status find_value(layer_graph *g, const char *name, uint32_t *value, trl_error *error) {
    if (is_built_in(name))
        return graph_built_in(g, &g->finished, name, value, error);
    const named_value *named = graph_find(g, name);
    if (!named || named->is_warp)
        return FAIL(error, TRL_ERROR_ARGUMENT, "no layer or biome named \"%.80s\" has a value here",
                    name);
    *value = named->number;
    return TRL_OK;
}

trl_status graph_add_rule(layer_graph *g, const trl_mask *masks, size_t count, uint32_t *share,
                          trl_error *error) {
    TRY(masks_check(masks, count, error));
    *share = REGISTER_ONE;
    for (size_t k = 0; k < count; k++) {
        uint32_t value;
        TRY(find_value(g, masks[k].by, &value, error));
        *share = graph_mask(g, value, masks[k].from, masks[k].to, *share);
    }
    return g->is_out_of_memory ? FAIL_MEMORY(error) : TRL_OK;
}

/* `left` is the share of the ground that later biomes leave, and becomes what this one does. */
static trl_status add_biome(layer_graph *g, const trl_biome *biome, uint32_t *left, uint32_t *share,
                            trl_error *error) {
    if (!biome->name)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it needs a name");
    TRY(name_check(biome->name, error));
    uint32_t own;
    TRY(graph_add_rule(g, biome->masks, biome->mask_count, &own, error));
    *share = graph_add(g, REGISTER_ONE, 1, own, *left);
    *left = graph_step(
        g, (layer_step){
               .op = OP_ADD, .from = own, .by = *left, .amount = -1, .origin = 1, .scale = 1});
    return TRL_OK;
}

trl_status graph_add_biomes(layer_graph *g, const trl_biome *biomes, size_t count,
                            trl_error *error) {
    if (count > TRL_MAX_BIOMES)
        return FAIL(error, TRL_ERROR_LIMIT, "there are %zu biomes; the limit is %d", count,
                    TRL_MAX_BIOMES);
    TRY(desc_check_array(biomes, count, "trl_biome", error));
    trl_biome read[TRL_MAX_BIOMES];
    uint32_t shares[TRL_MAX_BIOMES] = {0};
    uint32_t left = REGISTER_ONE;
    for (size_t k = count; k--;) {
        TRY(DESC_READ(trl_biome, &read[k], desc_at(biomes, k), error));
        TRY(under_entry(add_biome(g, &read[k], &left, &shares[k], error), "biomes", k, read[k].name,
                        error));
    }
    for (size_t k = 0; k < count; k++) {
        if (graph_find(g, read[k].name))
            return under_entry(
                FAIL(error, TRL_ERROR_ARGUMENT, "a layer or an earlier biome has that name"),
                "biomes", k, read[k].name, error);
        graph_name(g, read[k].name, shares[k], false);
    }
    return g->is_out_of_memory ? FAIL_MEMORY(error) : TRL_OK;
}
