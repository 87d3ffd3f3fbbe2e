#include "vulkan/ground/canopies.h"

/* From afar the ground is seen at a slant, where each instance hides this much more of it... */
#define SLANT_GAIN 2.5
/* ...and where instances shade each other down to this. */
#define SELF_SHADING 0.72
/* What is sparser than this is left to the ground's own texture. */
#define LEAST_COVER 0.03
#define KM2_PER_M2 1e-6

/* The shader fades a layer out around each limit. These lie far enough out to be none. */
#define NO_LEAST_SLOPE (-90.0f)
#define NO_LEAST_MOISTURE (-1.0f)
#define NO_MOST_MOISTURE 2.0f
#define LARGEST_LIMIT 1e9

_Static_assert(CANOPY_NO_MASK == SURFACE_MASKS, "it is the first number that no mask has");

static vec2 finite_range(const double range[2]) {
    return (vec2){(float)clamp(range[0], -LARGEST_LIMIT, LARGEST_LIMIT),
                  (float)clamp(range[1], -LARGEST_LIMIT, LARGEST_LIMIT)};
}

/* False if the layer leaves no trace on the ground. */
static bool describe_canopy(const layer *l, gpu_canopy *canopy) {
    const trl_scatter_desc *rule = &l->scatter.rule;
    bool mask_is_missing = l->scatter.mask && l->scatter.mask_slot < 0;
    if (!l->scattered || mask_is_missing)
        return false;
    vector colour = {0};
    double area = 0;
    for (size_t k = 0; k < l->model_count; k++) {
        const model *variant = l->models[k];
        colour = add_scaled(colour, vector_of_floats(variant->mean_colour), variant->mean_area);
        area += variant->mean_area;
    }
    double mean_scale = mix(rule->scale[0], rule->scale[1], 0.5);
    double cover = SLANT_GAIN * area / (double)l->model_count * square(mean_scale) * rule->per_km2 *
                   KM2_PER_M2;
    if (cover < LEAST_COVER || !scatter_shows_from_afar(&l->scatter))
        return false;

    *canopy =
        (gpu_canopy){.colour = vec3_of(scaled(colour, SELF_SHADING / area)),
                     .cover = (float)cover,
                     .height = finite_range(rule->height),
                     .slope = finite_range(rule->slope),
                     .temperature = finite_range(rule->temperature),
                     .moisture = finite_range(rule->moisture),
                     .clumping = (float)rule->clumping,
                     .clump_size = (float)rule->clump_size,
                     .seed = (uint32_t)l->scatter.seed,
                     .mask = l->scatter.mask ? (uint32_t)l->scatter.mask_slot : CANOPY_NO_MASK};
    if (scatter_follows_land(&l->scatter))
        canopy->mask |= CANOPY_FOLLOWS_LAND;
    for (size_t k = 0; k < l->models[0]->part_count; k++)
        if (l->models[0]->parts[k].cluster.material.flags & TRL_MATERIAL_DECIDUOUS)
            canopy->mask |= CANOPY_DECIDUOUS;
    if (rule->slope[0] <= 0)
        canopy->slope.x = NO_LEAST_SLOPE;
    if (rule->moisture[0] <= 0)
        canopy->moisture.x = NO_LEAST_MOISTURE;
    if (rule->moisture[1] >= 1)
        canopy->moisture.y = NO_MOST_MOISTURE;
    return true;
}

uint32_t describe_canopies(const prop_set *props,
                           gpu_canopy canopies[MAX_CANOPIES + CANOPY_SLOTS]) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < CANOPY_SLOTS; slot++)
        canopies[MAX_CANOPIES + slot] = (gpu_canopy){.clump_size = 1};
    for (size_t k = 0; k < props->layers.count; k++) {
        const layer *l = props->layers.items[k];
        const scatter_rule *rule = &l->scatter.where;
        if (l->scattered && rule->canopy_slot >= 0)
            describe_canopy(l, &canopies[MAX_CANOPIES + (uint32_t)rule->canopy_slot]);
        else if (!rule->program && count < MAX_CANOPIES && describe_canopy(l, &canopies[count]))
            count++;
    }
    return count;
}
