/* The user's own images for the ground's materials. */
#include "world/world.h"

static void remove_maps(trl_texture_pool *pool, const ground_texture *texture) {
    for (int k = 0; k < GROUND_MAPS; k++)
        if (texture->has[k])
            trl_texture_pool_remove(pool, texture->slots[k], NULL);
}

static trl_status add_maps(trl_world *world, const trl_ground_maps *maps, ground_texture *made,
                           trl_error *error) {
    if (!(maps->size >= 0.01 && maps->size <= 1e5))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a ground texture needs a size from 1 cm to 100 km");
    trl_texture_pool *pool = world->props.pools.textures;
    const trl_image *images[GROUND_MAPS] = {&maps->colour, &maps->normal, &maps->roughness,
                                            &maps->height};
    for (int k = 0; k < GROUND_MAPS; k++) {
        if (k != GROUND_COLOUR && !images[k]->pixels)
            continue;
        trl_texture_kind kind = k == GROUND_COLOUR ? TRL_TEXTURE_COLOUR : TRL_TEXTURE_DATA;
        TRY(trl_texture_pool_append(pool, images[k], kind, 0, &made->slots[k], error));
        made->has[k] = true;
    }
    size_t slot = made->slots[GROUND_COLOUR];
    uint32_t last = (uint32_t)ilogb(trl_texture_pool_level(pool, slot, 0).width);
    const uint8_t *mean = trl_texture_pool_level(pool, slot, last).pixels;
    const float *linear = world->ground.colour.linear;
    made->size = maps->size;
    made->mean = (vector){linear[mean[0]], linear[mean[1]], linear[mean[2]]};
    return TRL_OK;
}

trl_status trl_world_set_ground_maps(trl_world *world, uint32_t material,
                                     const trl_ground_maps *maps, trl_error *error) {
    const layered_ground *layers = world->ground.layers;
    size_t rule_count = layers ? layers->material_count : 0;
    bool is_ruled = material >= TRL_GROUND_FIRST_RULE;
    if (material >= (is_ruled ? TRL_GROUND_FIRST_RULE + rule_count : BUILT_IN_MATERIALS))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a ground texture needs a known material, not %u",
                    material);
    uint32_t slot = is_ruled ? material - TRL_GROUND_FIRST_RULE + BUILT_IN_MATERIALS : material;
    trl_ground_maps given;
    TRY(DESC_READ(trl_ground_maps, &given, maps, error));
    ground_texture made = {0};
    trl_status status = maps ? add_maps(world, &given, &made, error) : TRL_OK;
    remove_maps(world->props.pools.textures,
                status == TRL_OK ? &world->ground_textures[slot] : &made);
    TRY(status);
    world->ground_textures[slot] = made;
    world->props.revision++;
    edits_note_repaint(&world->ground.edits);
    return TRL_OK;
}

trl_status trl_world_set_ground_texture(trl_world *world, trl_ground_material material,
                                        const trl_image *image, double size, trl_error *error) {
    trl_ground_maps maps = {.struct_size = sizeof maps, .size = size};
    if (image)
        maps.colour = *image;
    return trl_world_set_ground_maps(world, material, image ? &maps : NULL, error);
}
