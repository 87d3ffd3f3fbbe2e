/* Worlds of generator 2: random stacks of layers, and the presets. */
#ifndef TESTS_STACKS_H
#define TESTS_STACKS_H

#include "support/worlds.h"

#define LAYER(...) ((trl_relief_layer){.struct_size = sizeof(trl_relief_layer), __VA_ARGS__})
#define WHERE(...)                                                                                 \
    .masks = (const trl_mask[]){__VA_ARGS__},                                                      \
    .mask_count = sizeof((trl_mask[]){__VA_ARGS__}) / sizeof(trl_mask)

/* It fills in the desc's size, and gives it one worker unless it has a number. */
trl_status world_try_layers(trl_world_desc desc, const trl_relief_layer *layers, size_t count,
                            trl_world **world, trl_error *error);
trl_world *world_of_layers(trl_world_desc desc, const trl_relief_layer *layers, size_t count);

/* Layers of every kind but rasters, from 3 m to 6 km across, and up to about 45 degrees steep. One
 * seed in four has rivers. Rock lies where the first layer is high. */
trl_world *world_of_stack(trl_world_desc desc, uint64_t seed);

/* A preset's world, which outlives its scene. `host` may be NULL. */
trl_world *world_of_preset(const char *name, bool with_props, const trl_host *host);

/* The next place of a globe, at random, that is at least so high. */
void place_above(const trl_world *world, double height, uint64_t *random, double at[2]);

#endif
