/* The keys of generator 2: layers, biomes, the rules of materials, and the masks of them all. */
#ifndef IO_SCENES_LAYERS_H
#define IO_SCENES_LAYERS_H

#include "io/scenes/scene.h"

typedef struct mask_list {
    trl_mask items[TRL_MAX_MASKS];
    size_t count;
} mask_list;

/* From the key "where", which may be NULL. The names belong to the JSON. */
trl_status read_masks(json_t *where, mask_list *masks, trl_error *error);

/* What a layer points to. */
typedef struct layer_parts {
    mask_list masks;
    const char *of[TRL_MAX_MASKS];
    double points[TRL_MAX_CURVE_POINTS][2];
    json_t *raster_entry;
    trl_source raster;
} layer_parts;

typedef struct layer_lists {
    trl_relief_layer layers[TRL_MAX_RELIEF_LAYERS];
    layer_parts parts[TRL_MAX_RELIEF_LAYERS];
    trl_biome biomes[TRL_MAX_BIOMES];
    mask_list biome_masks[TRL_MAX_BIOMES];
    trl_material_rule materials[TRL_MAX_MATERIAL_RULES];
    mask_list material_masks[TRL_MAX_MATERIAL_RULES];
} layer_lists;

/* Each list may be NULL. They point the desc into `lists`, which starts zeroed. */
trl_status read_layers(json_t *entries, layer_lists *lists, trl_world_desc *world,
                       trl_error *error);
trl_status read_biomes(json_t *entries, layer_lists *lists, trl_world_desc *world,
                       trl_error *error);
/* materials.c */
trl_status read_material_rules(json_t *materials, layer_lists *lists, trl_world_desc *world,
                               trl_error *error);

/* Opens all of the layers' rasters, or none. */
trl_status open_layer_rasters(trl_scene *scene, layer_lists *lists, const trl_world_desc *world,
                              trl_error *error);

/* As under_item, with the entry's "name" if it has one. */
trl_status under_named_item(trl_status status, const char *key, json_t *entries, size_t index,
                            trl_error *error);

#endif
