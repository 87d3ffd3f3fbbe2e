/* Checking a scatter layer's rule, and settling its defaults and its cells. */
#include "props/layer.h"

#include "props/scatter_mask.h"

#define MOST_CANDIDATES 4096
#define WIDEST_CELL 2000.0
#define DEEPEST_LEVEL 21

static trl_status settle_range(double range[2], const char *name, trl_error *error) {
    if (range[0] == 0 && range[1] == 0)
        range[0] = -INFINITY, range[1] = INFINITY;
    return range[0] <= range[1] ? TRL_OK
                                : FAIL(error, TRL_ERROR_ARGUMENT,
                                       "%s runs from %g down to %g; the lower limit comes first",
                                       name, range[0], range[1]);
}

static trl_status settle_rule(trl_scatter_desc *r, trl_error *error) {
    if (!(r->per_km2 > 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "per_km2 must be above 0");
    if (r->per_km2 > TRL_MAX_PER_KM2)
        return FAIL(error, TRL_ERROR_LIMIT, "per_km2 is %g; the limit is %d million", r->per_km2,
                    TRL_MAX_PER_KM2 / 1000000);
    TRY(settle_range(r->height, "height", error));
    TRY(settle_range(r->slope, "slope", error));
    TRY(settle_range(r->temperature, "temperature", error));
    TRY(settle_range(r->moisture, "moisture", error));
    if (r->scale[0] == 0 && r->scale[1] == 0)
        r->scale[0] = r->scale[1] = 1;
    if (!(r->scale[0] > 0 && r->scale[0] <= r->scale[1] && r->scale[1] <= 1e4))
        return FAIL(error, TRL_ERROR_ARGUMENT, "scale must ascend, from above 0 to at most 10,000");
    if (!(r->align >= 0 && r->align <= 1 && r->clumping >= 0 && r->clumping <= 1))
        return FAIL(error, TRL_ERROR_ARGUMENT, "align and clumping must be from 0 to 1");
    r->clump_size = r->clump_size != 0 ? r->clump_size : 200;
    if (!(r->clump_size >= 0.1 && r->clump_size <= 1e7))
        return FAIL(error, TRL_ERROR_ARGUMENT, "clump_size must be from 0.1 m to 10,000 km");
    if (r->cull_distance == 0)
        r->cull_distance = lesser(8000, 1e6 / sqrt(PI * r->per_km2));
    if (!(r->cull_distance > 0 && r->cull_distance <= 200e3))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a scatter layer's cull_distance must be from 0 to 200 km");
    double in_range = PI * square(r->cull_distance / 1000) * r->per_km2;
    if (in_range > TRL_MAX_SCATTER_IN_RANGE)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "per_km2 %g within cull_distance %g is %.0f million instances; the limit is "
                    "%.0f million",
                    r->per_km2, r->cull_distance, in_range / 1e6, TRL_MAX_SCATTER_IN_RANGE / 1e6);
    return TRL_OK;
}

static trl_status settle_rocks(scatter *s, trl_error *error) {
    trl_scatter_desc *r = &s->rule;
    if (!(r->rock_cover >= 0.001 && r->rock_cover <= 0.6))
        return FAIL(error, TRL_ERROR_ARGUMENT, "rock_cover must be from 0.001 to 0.6");
    if (r->per_km2 != 0 ||
        !(r->scale[0] >= 0.005 && r->scale[0] < r->scale[1] && r->scale[1] <= 100))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "with rock_cover, leave out per_km2, and give the least and the greatest "
                    "diameter as the scale, from 0.005 to 100 m");
    r->per_km2 = greater(1e6 * rock_sizes_init(&s->rocks, r->rock_cover, r->scale), 1e-9);
    return TRL_OK;
}

static trl_status add_masks(surface *ground, scatter *s, trl_error *error) {
    if (!ground->layers)
        return FAIL(error, TRL_ERROR_ARGUMENT, "only a world of generator 2 has masks by name");
    return layered_add_rule(ground->layers, s->rule.masks, s->rule.mask_count,
                            scatter_shows_from_afar(s), &s->where, error);
}

trl_status scatter_init(prop_set *props, layer *l, const trl_scatter_desc *desc, trl_error *error) {
    scatter *s = &l->scatter;
    surface *ground = props->ground;
    s->rule = *desc;
    s->mask_slot = -1;
    s->where.canopy_slot = -1;
    TRY(scatter_mask_create(ground, desc, &s->mask, error));
    if (desc->rock_cover != 0)
        TRY(settle_rocks(s, error));
    TRY(settle_rule(&s->rule, error));
    l->cull_distance = s->rule.cull_distance;
    s->seed = hash_pair(hash_pair(props->seed, 3), props->scatter_count);
    for (s->level = 5; s->level < DEEPEST_LEVEL; s->level++) {
        double edge = faces_edge(props->faces, s->level);
        if (edge <= WIDEST_CELL &&
            0.433 * edge * edge * scatter_candidates_per_m2(&s->rule) <= MOST_CANDIDATES)
            break;
    }
    for (const model_shape *shape = l->shapes; shape < l->shapes + l->model_count; shape++) {
        vector low = absolute(shape->bounds.low);
        vector high = absolute(shape->bounds.high);
        double aside = length((vector){greater(low.x, high.x), greater(low.y, high.y), 0});
        double largest = s->rule.scale[1] * scale_per_size(s, shape);
        s->reach = greater(s->reach, largest * (length(shape->centre) + shape->reach));
        s->reach_aside = greater(s->reach_aside, largest * aside * 1.001);
    }
    return desc->mask_count ? add_masks(ground, s, error) : TRL_OK;
}

void scatter_free(const trl_host *host, scatter *s) {
    map_free(host, &s->hidden);
    ARRAY_FREE(host, &s->hidden_in_order);
}
