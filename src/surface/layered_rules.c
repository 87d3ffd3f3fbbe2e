/* The rules that give generator 2's ground its materials, and say where scatter grows. */
#include "surface/layered.h"

#include "base/colour.h"

_Static_assert(MATERIAL_SLOTS == TRL_MAX_MATERIAL_RULES, "each has an output");

trl_status layered_keep_program(layered_ground *l, const layer_step *outputs, size_t count,
                                const layer_program **kept, trl_error *error) {
    if (!ARRAY_RESERVE(l->rules->host, &l->rule_programs, l->rule_programs.count + 1))
        return FAIL_MEMORY(error);
    layer_program *made;
    TRY(program_make(l->rules, outputs, count, &made, error));
    l->rule_programs.items[l->rule_programs.count++] = made;
    *kept = made;
    return TRL_OK;
}

static trl_status add_material(layered_ground *l, const trl_material_rule *rule, trl_error *error) {
    if (!(rule->opacity >= 0 && rule->opacity <= 1))
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"opacity\" is %g; it must be from 0 to 1",
                    rule->opacity);
    if ((unsigned)rule->like > TRL_GROUND_SNOW)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it must be like soil, grass, rock or snow");
    uint32_t share;
    TRY(graph_add_rule(l->rules, rule->masks, rule->mask_count, &share, error));
    layer_step output = output_step(OUTPUT_MATERIAL + (uint32_t)l->material_count, share);
    output.x = (vec4){
        (float)linear_from_srgb(rule->colour[0]), (float)linear_from_srgb(rule->colour[1]),
        (float)linear_from_srgb(rule->colour[2]), rule->opacity != 0 ? (float)rule->opacity : 1};
    float shares[BUILT_IN_MATERIALS] = {0};
    shares[rule->like] = 1;
    output.y = (vec4){shares[0], shares[1], shares[2], shares[3]};
    l->outputs[l->material_count++] = output;
    return TRL_OK;
}

trl_status layered_add_materials(layered_ground *l, const trl_world_desc *desc, trl_error *error) {
    if (!desc->material_count)
        return TRL_OK;
    if (desc->material_count > TRL_MAX_MATERIAL_RULES)
        return FAIL(error, TRL_ERROR_LIMIT, "there are %zu materials; the limit is %d",
                    desc->material_count, TRL_MAX_MATERIAL_RULES);
    if (!desc->materials)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the list of materials is NULL");
    TRY(desc_check_array(desc->materials, desc->material_count, "trl_material_rule", error));
    for (size_t k = 0; k < desc->material_count; k++) {
        trl_material_rule rule;
        TRY(DESC_READ(trl_material_rule, &rule, desc_at(desc->materials, k), error));
        TRY(under_entry(add_material(l, &rule, error), "materials", k, rule.name, error));
    }
    trl_status status =
        layered_keep_program(l, l->outputs, l->material_count, &l->materials, error);
    if (status == TRL_ERROR_LIMIT)
        error_prefix(error, "materials");
    l->cover = l->materials;
    return status;
}

static trl_status add_canopy(layered_ground *l, int slot, uint32_t share, trl_error *error) {
    l->outputs[MATERIAL_SLOTS + (size_t)slot] = output_step(OUTPUT_CANOPY + (uint32_t)slot, share);
    uint32_t taken = l->canopies_taken | 1u << slot;
    layer_step outputs[COUNT_OF(l->outputs)];
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(outputs); k++)
        if (k < MATERIAL_SLOTS ? k < l->material_count : taken >> (k - MATERIAL_SLOTS) & 1)
            outputs[count++] = l->outputs[k];
    const layer_program *cover;
    TRY(layered_keep_program(l, outputs, count, &cover, error));
    l->cover = cover;
    l->canopies_taken = taken;
    return TRL_OK;
}

trl_status layered_add_rule(layered_ground *l, const trl_mask *masks, size_t count, bool shows,
                            scatter_rule *rule, trl_error *error) {
    if (l->scatter_rule_count == TRL_MAX_SCATTER_RULES)
        return FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d scatter layers with masks",
                    TRL_MAX_SCATTER_RULES);
    l->rules->is_out_of_memory = false;
    layer_graph before = *l->rules;
    uint32_t share;
    trl_status status = graph_add_rule(l->rules, masks, count, &share, error);
    if (status != TRL_OK) {
        l->rules->steps.count = before.steps.count;
        l->rules->finished = before.finished;
        for (size_t k = 0; k < INPUT_COUNT; k++)
            l->rules->of_input[k] = before.of_input[k];
        return status;
    }
    l->scatter_rule_count++;
    layer_step output = output_step(OUTPUT_SHARE, share);
    TRY(layered_keep_program(l, &output, 1, &rule->program, error));
    int slot = __builtin_ctz(~l->canopies_taken);
    if (!shows || slot >= (int)CANOPY_SLOTS)
        return TRL_OK;
    TRY(add_canopy(l, slot, share, error));
    rule->canopy_slot = slot;
    return TRL_OK;
}

void layered_remove_rule(layered_ground *l, const scatter_rule *rule) {
    if (rule->canopy_slot >= 0)
        l->canopies_taken &= ~(1u << rule->canopy_slot);
}

void rule_run(sampler *s, const layer_program *p, size_t count, const vector *sites,
              const ground_point *points, const vector *normals, site_block *block) {
    const uint32_t in_points = 1u << INPUT_RIVER | 1u << INPUT_HILLS | 1u << INPUT_UPLAND;
    const trl_body *body = &s->ground->body;
    layer_inputs inputs[BLOCK_SITES] = {0};
    if (p->inputs & ((1u << SAMPLED_INPUTS) - 1) & ~in_points) {
        measured found[BLOCK_SITES] = {0};
        surface_measure(s, count, sites, found);
        layered_exact_inputs(s, count, sites, found, p->inputs, inputs);
    }
    for (size_t k = 0; k < count; k++) {
        inputs[k].values[INPUT_RIVER] = points[k].shore;
        inputs[k].values[INPUT_HILLS] = points[k].hills;
        inputs[k].values[INPUT_UPLAND] = points[k].upland;
    }
    block_give(block, body, count, sites, inputs);
    for (size_t lane = 0; lane < block_places(block); lane++) {
        size_t k = MIN(lane, count - 1);
        double slope = normals ? slope_of(site_up(body, sites[k]), normals[k]) : 0;
        block_set(&block->inputs[INPUT_HEIGHT], lane, points[k].height, (vector){0});
        block_set(&block->inputs[INPUT_SLOPE], lane, slope, (vector){0});
        block_set(&block->inputs[INPUT_MOISTURE], lane, points[k].moisture, (vector){0});
        block_set(&block->inputs[INPUT_CREST], lane, points[k].crest, (vector){0});
    }
    program_run(p, block);
}
