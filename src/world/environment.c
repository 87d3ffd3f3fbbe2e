/* The sea, the air, the shadows and the ground's textures. */
#include "world/world.h"

#include <string.h>

static trl_environment earth(void) {
    /* The Earth's air on a clear day over land. The coefficients stand for sRGB's whole bands, not
     * for single wavelengths, which would turn haze purple. */
    return (trl_environment){.struct_size = sizeof(trl_environment),
                             .shadows = true,
                             .wave_height = 0.8,
                             .rayleigh = {6.3e-6, 12.3e-6, 29.4e-6},
                             .rayleigh_height = 8000,
                             .mie = {12e-6, 12e-6, 12e-6},
                             .mie_absorption = {1.3e-6, 1.3e-6, 1.3e-6},
                             .mie_height = 1200,
                             .mie_anisotropy = 0.8,
                             .ozone = {2.0e-6, 1.6e-6, 0.05e-6}};
}

void trl_environment_default(trl_environment *environment) {
    trl_environment e = earth();
    desc_write(environment, &e, sizeof e);
}

static trl_status check(const trl_environment *e, trl_error *error) {
    if (!(fabs(e->sea_level) <= 1e5 && e->wave_height >= 0 && e->wave_height <= 30))
        return FAIL(
            error, TRL_ERROR_ARGUMENT,
            "the ocean's level must be within 100 km of 0, and its wave_height from 0 to 30");
    if (e->sun_diameter != 0 && !(e->sun_diameter >= 0.001 && e->sun_diameter <= 10))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "sun_diameter is %g; it must be from 0.001 to 10 degrees", e->sun_diameter);
    if (e->tints > (TRL_TINT_BACKDROP | TRL_TINT_SEA | TRL_TINT_DEPTHS | TRL_TINT_HEIGHTS))
        return FAIL(error, TRL_ERROR_ARGUMENT, "some of the tints are unknown");
    double tinted = e->tint_heights[1] - e->tint_heights[0];
    if (e->tints & TRL_TINT_HEIGHTS && !(tinted > 0 && isfinite(tinted)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "tint_heights must ascend");
    if (!e->atmosphere)
        return TRL_OK;
    if (!(e->rayleigh_height >= 1 && e->rayleigh_height <= 1e6 && e->mie_height >= 1 &&
          e->mie_height <= 1e6 && fabs(e->mie_anisotropy) <= 0.99))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "rayleigh_height and mie_height must be from 1 m to 1,000 km, and "
                    "mie_anisotropy from -0.99 to 0.99");
    for (int k = 0; k < 3; k++) {
        const double all[] = {e->rayleigh[k], e->mie[k], e->mie_absorption[k], e->ozone[k]};
        for (size_t i = 0; i < COUNT_OF(all); i++)
            if (!(all[i] >= 0 && all[i] <= 0.01))
                return FAIL(
                    error, TRL_ERROR_ARGUMENT,
                    "the atmosphere's coefficients are per metre, and must be from 0 to 0.01");
    }
    return TRL_OK;
}

trl_status trl_world_set_environment(trl_world *world, const trl_environment *environment,
                                     trl_error *error) {
    trl_environment given, e = earth();
    TRY(DESC_READ(trl_environment, &given, environment, error));
    if (environment)
        memcpy(&e, &given, MIN(environment->struct_size, sizeof e));
    TRY(check(&e, error));
    const trl_environment *old = &world->environment;
    /* Shores are baked into the ground's tiles. */
    bool moves_sea =
        e.ocean != old->ocean || ((e.ocean || e.tints) && e.sea_level != old->sea_level);
    bool retints = e.tints != old->tints || e.tint_heights[0] != old->tint_heights[0] ||
                   e.tint_heights[1] != old->tint_heights[1];
    world->environment = e;
    world->ground.sea_level = e.ocean ? e.sea_level : NO_SEA;
    world->ground.tint_sea_level = e.sea_level;
    world->ground.tints = (uint32_t)e.tints;
    /* Scatter keeps off the backdrop, and off the sea if it follows the land. */
    if (moves_sea || retints)
        edits_note_repaint(&world->ground.edits);
    return TRL_OK;
}

trl_status trl_world_set_ground_texture(trl_world *world, trl_ground_material material,
                                        const trl_image *image, double size, trl_error *error) {
    if ((unsigned)material > TRL_GROUND_SNOW || (image && !(size >= 0.01 && size <= 1e5)))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a ground texture needs a known material, and a size from 1 cm to 100 km");
    trl_texture_pool *pool = world->props.pools.textures;
    ground_texture made = {0}, *own = &world->ground_textures[material];
    trl_status status =
        image ? trl_texture_pool_append(pool, image, TRL_TEXTURE_COLOUR, 0, &made.slot, error)
              : TRL_OK;
    if (status == TRL_OK && image) {
        const uint8_t *mean =
            trl_texture_pool_level(
                pool, made.slot, (uint32_t)ilogb(trl_texture_pool_level(pool, made.slot, 0).width))
                .pixels;
        const float *linear = world->ground.colour.linear;
        made.size = size, made.mean = (vector){linear[mean[0]], linear[mean[1]], linear[mean[2]]};
    }
    if (status == TRL_OK) {
        if (own->size > 0)
            trl_texture_pool_remove(pool, own->slot, NULL);
        *own = made;
        world->props.revision++;
        edits_note_repaint(&world->ground.edits);
    }
    return status;
}

void trl_world_get_environment(const trl_world *world, trl_environment *environment) {
    desc_write(environment, &world->environment, sizeof *environment);
}
