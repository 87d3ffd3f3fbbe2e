/* A scene's sea, air, sun and shadows. */
#include "io/scenes/scene.h"

#include <math.h>

#define EARTHLIKE_RADIUS_TOLERANCE 0.01 /* as a fraction of it */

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

static trl_status read_atmosphere(json_t *atmosphere, trl_environment *environment,
                                  trl_error *error) {
    const field fields[] = {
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
    environment.ocean = keys->ocean != NULL;
    environment.atmosphere = keys->atmosphere != NULL;
    if (!isnan(keys->sun_diameter))
        environment.sun_diameter = keys->sun_diameter;
    style_environment(scene, &environment);
    environment.atmosphere &= !keys->without_atmosphere;
    if (keys->ocean)
        TRY(under_name(read_ocean(keys->ocean, &environment, error), "ocean", error));
    if (keys->atmosphere)
        TRY(under_name(read_atmosphere(keys->atmosphere, &environment, error), "atmosphere",
                       error));
    return trl_world_set_environment(scene->world, &environment, error);
}
