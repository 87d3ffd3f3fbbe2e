/* The sea, the air, the shadows and the season. */
#include "world/world.h"

#include <string.h>

#define DUST_HEIGHT 11000 /* metres */

static trl_environment earth(void) {
    /* The Earth's air on a clear day over land. The coefficients stand for sRGB's whole bands, not
     * for single wavelengths, which would turn haze purple. */
    return (trl_environment){
        .struct_size = sizeof(trl_environment),
        .shadows = true,
        .wave_height = 0.8,
        .rayleigh = {6.3e-6, 12.3e-6, 29.4e-6},
        .rayleigh_height = 8000,
        .mie = {12e-6, 12e-6, 12e-6},
        .mie_absorption = {1.3e-6, 1.3e-6, 1.3e-6},
        .mie_height = 1200,
        .mie_anisotropy = 0.8,
        .ozone = {2.0e-6, 1.6e-6, 0.05e-6},
        /* The whole Moon's, from Helfenstein and Veverka (1987). */
        .hapke = {.w = 0.21, .b = 0.29, .c = 0.39, .b0 = 2.01, .h = 0.07, .theta = 20},
        .bounce = true,
        .plain_sky = true,
        .lit_windows = true};
}

void trl_environment_default(trl_environment *environment) {
    trl_environment e = earth();
    desc_write(environment, &e, sizeof e);
}

void trl_environment_set_dust(trl_environment *environment, double optical_depth) {
    /* Dust absorbs blue, and sends what is left of it more sharply forward. */
    static const double albedos[3] = {0.97, 0.88, 0.72};
    static const double anisotropies[3] = {0.6, 0.7, 0.8};
    trl_environment e;
    if (DESC_READ(trl_environment, &e, environment, NULL) != TRL_OK)
        return;
    e.atmosphere = true;
    e.mie_height = DUST_HEIGHT;
    for (int k = 0; k < 3; k++) {
        e.mie[k] = optical_depth / DUST_HEIGHT * albedos[k];
        e.mie_absorption[k] = optical_depth / DUST_HEIGHT * (1 - albedos[k]);
        e.mie_anisotropies[k] = anisotropies[k];
    }
    desc_write(environment, &e, sizeof e);
}

static trl_status check_hapke(const trl_hapke *h, trl_error *error) {
    TRY(SPARE_CHECK(trl_hapke, h, error));
    if (h->w == 0)
        return TRL_OK;
    bool has_lobes = h->phase == TRL_PHASE_HENYEY_GREENSTEIN;
    if (!(h->w > 0 && h->w < 1))
        return FAIL(error, TRL_ERROR_ARGUMENT, "hapke: \"w\" is %g; it must be from 0 to below 1",
                    h->w);
    if (!has_lobes && h->phase != TRL_PHASE_LEGENDRE)
        return FAIL(error, TRL_ERROR_ARGUMENT, "hapke: the \"phase\" is unknown");
    if (!(has_lobes ? h->b >= 0 && h->b < 1 : fabs(h->b) <= 2) || !(fabs(h->c) <= 2))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "hapke: \"b\" and \"c\" must be from -2 to 2, and a lobe's \"b\" from 0 to "
                    "below 1");
    if (!(h->b0 >= 0 && h->b0 <= 10 && h->h > 0 && h->h <= 10))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "hapke: \"b0\" must be from 0 to 10, and \"h\" above 0 and at most 10");
    if (!(h->theta >= 0 && h->theta <= 60))
        return FAIL(error, TRL_ERROR_ARGUMENT, "hapke: \"theta\" must be from 0 to 60 degrees");
    return TRL_OK;
}

static trl_status check(const trl_environment *e, trl_error *error) {
    TRY(check_hapke(&e->hapke, error));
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
    /* The last day of a leap year runs to 367. */
    if (!(e->day_of_year >= 0 && e->day_of_year <= 367))
        return FAIL(error, TRL_ERROR_ARGUMENT, "day_of_year must be from 1 to 366, or 0 for none");
    if (!e->atmosphere)
        return TRL_OK;
    if (!(e->rayleigh_height >= 1 && e->rayleigh_height <= 1e6 && e->mie_height >= 1 &&
          e->mie_height <= 1e6 && fabs(e->mie_anisotropy) <= 0.99 &&
          fabs(e->mie_anisotropies[0]) <= 0.99 && fabs(e->mie_anisotropies[1]) <= 0.99 &&
          fabs(e->mie_anisotropies[2]) <= 0.99))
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
    retints |= e.day_of_year != old->day_of_year;
    world->environment = e;
    world->ground.sea_level = e.ocean ? e.sea_level : NO_SEA;
    world->ground.tint_sea_level = e.sea_level;
    world->ground.tints = e.tints;
    /* Scatter keeps off the backdrop, and off the sea if it follows the land. */
    if (moves_sea || retints)
        edits_note_repaint(&world->ground.edits);
    return TRL_OK;
}

void trl_world_get_environment(const trl_world *world, trl_environment *environment) {
    desc_write(environment, &world->environment, sizeof *environment);
}
