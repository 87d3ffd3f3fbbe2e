/* A scene's sea, air, sun and shadows. */
#include "io/scenes/scene.h"

#include "base/maths.h"
#include "io/common/bodies.h"

#define EARTHLIKE_RADIUS_TOLERANCE 0.01 /* as a fraction of it */

#define SECONDS_PER_DAY 86400.0
#define DAYS_PER_YEAR 365.2425

#define MOST_DUST 20
#define MARS_GASES 0.02 /* as a share of the Earth's scattering */

/* A sea that has had time to grow, by Pierson and Moskowitz (1964). */
#define WAVE_HEIGHT_PER_SPEED_SQUARED 0.021
#define LOWEST_WAVES 0.05 /* metres */
#define HIGHEST_WAVES 12

bool is_earth_or_flat(const trl_body *body) {
    return body->radius == 0 ||
           fabs(body->radius / TRL_EARTH_RADIUS - 1) < EARTHLIKE_RADIUS_TOLERANCE;
}

static trl_status read_ocean(json_t *ocean, trl_environment *environment, trl_error *error) {
    const field fields[] = {
        OPTIONAL("level", NUMBER, &environment->sea_level),
        OPTIONAL("wave_height", NUMBER, &environment->wave_height),
    };
    return read_fields(ocean, fields, COUNT_OF(fields), error);
}

/* It comes first, so that the other keys can change what it sets. */
static trl_status read_dust(json_t *dust, const trl_body *body, trl_environment *environment,
                            trl_error *error) {
    double depth = NAN;
    TRY(read_field(dust, OPTIONAL("dust", NUMBER, &depth), error));
    if (isnan(depth))
        return TRL_OK;
    if (depth < 0 || depth > MOST_DUST)
        return FAIL(error, TRL_ERROR_FORMAT, "\"dust\" is an optical depth, from 0 to %d",
                    MOST_DUST);
    trl_environment_set_dust(environment, depth);
    for (int k = 0; k < 3 && is_same_body(body->radius, TRL_MARS_RADIUS); k++) {
        environment->rayleigh[k] *= MARS_GASES;
        environment->ozone[k] = 0;
    }
    return TRL_OK;
}

static trl_status read_hapke(json_t *keys, trl_hapke *hapke, trl_error *error) {
    /* In the order of trl_phase_function. */
    static const char *const phases[] = {"legendre", "henyey-greenstein", NULL};
    const char *phase = phases[hapke->phase];
    const field fields[] = {
        OPTIONAL("w", NUMBER, &hapke->w), OPTIONAL("b", NUMBER, &hapke->b),
        OPTIONAL("c", NUMBER, &hapke->c), OPTIONAL("b0", NUMBER, &hapke->b0),
        OPTIONAL("h", NUMBER, &hapke->h), OPTIONAL("theta", NUMBER, &hapke->theta),
        OPTIONAL("phase", TEXT, &phase),  OPTIONAL("absolute", FLAG, &hapke->absolute),
    };
    TRY(read_fields(keys, fields, COUNT_OF(fields), error));
    unsigned chosen;
    TRY(read_choice("phase", phase, phases, &chosen, error));
    hapke->phase = (trl_phase_function)chosen;
    return TRL_OK;
}

static trl_status raise_waves(json_t *wind, trl_environment *environment, trl_error *error) {
    trl_weather weather = {0};
    TRY(scene_read_wind(wind, &weather, error));
    environment->wave_height = clamp(WAVE_HEIGHT_PER_SPEED_SQUARED * square(weather.wind_speed),
                                     LOWEST_WAVES, HIGHEST_WAVES);
    return TRL_OK;
}

static trl_status read_atmosphere(json_t *atmosphere, const trl_body *body,
                                  trl_environment *environment, trl_error *error) {
    json_t *dust = json_object_get(atmosphere, "dust");
    TRY(read_dust(dust, body, environment, error));
    if (json_is_number(json_object_get(atmosphere, "mie_anisotropy")))
        vector_store((vector){0}, environment->mie_anisotropies);
    const field fields[] = {
        OPTIONAL("dust", ANY, &dust),
        OPTIONAL("rayleigh", TRIPLE, environment->rayleigh),
        OPTIONAL("rayleigh_height", NUMBER, &environment->rayleigh_height),
        OPTIONAL("mie", TRIPLE, environment->mie),
        OPTIONAL("mie_absorption", TRIPLE, environment->mie_absorption),
        OPTIONAL("mie_height", NUMBER, &environment->mie_height),
        OPTIONAL("mie_anisotropy", NUMBER, &environment->mie_anisotropy),
        OPTIONAL("ozone", TRIPLE, environment->ozone),
    };
    return read_fields(atmosphere, fields, COUNT_OF(fields), error);
}

trl_status scene_set_environment(const trl_scene *scene, const environment_keys *keys,
                                 trl_error *error) {
    /* The world takes 0 for the body's own sun, but whoever writes that means a point of light. */
    if (keys->sun_diameter == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "sun_diameter is 0; the least is 0.001 degrees, and without the key it is the "
                    "body's own");
    trl_environment environment = TRL_INIT(trl_environment);
    trl_environment_default(&environment);
    environment.shadows = keys->shadows;
    environment.bounce = keys->bounce;
    environment.plain_sky = keys->plain_sky;
    environment.lit_windows = keys->town_lights;
    environment.ocean = keys->ocean != NULL;
    environment.atmosphere = keys->atmosphere != NULL;
    if (!isnan(keys->sun_diameter))
        environment.sun_diameter = keys->sun_diameter;
    if (scene->relief == TRL_RELIEF_LAYERS && !isnan(scene->time))
        environment.day_of_year =
            1 + fmod(scene->time / SECONDS_PER_DAY + 100 * DAYS_PER_YEAR, DAYS_PER_YEAR);
    style_environment(scene, &environment);
    environment.atmosphere &= !keys->without_atmosphere;
    if (keys->without_hapke)
        environment.hapke.w = 0;
    else if (keys->hapke)
        TRY(under_name(read_hapke(keys->hapke, &environment.hapke, error), "hapke", error));
    if (keys->wind)
        TRY(raise_waves(keys->wind, &environment, error));
    if (keys->ocean)
        TRY(under_name(read_ocean(keys->ocean, &environment, error), "ocean", error));
    if (keys->atmosphere)
        TRY(under_name(
            read_atmosphere(keys->atmosphere, trl_world_body(scene->world), &environment, error),
            "atmosphere", error));
    return trl_world_set_environment(scene->world, &environment, error);
}
