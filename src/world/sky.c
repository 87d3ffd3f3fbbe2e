/* The public calls for weather and lights. */
#include "world/world.h"

#define MOST_NIGHT_LUMINANCE 1e6 /* candelas a square metre */

trl_status trl_world_set_weather(trl_world *world, const trl_weather *weather, trl_error *error) {
    trl_weather given;
    TRY(DESC_READ(trl_weather, &given, weather, error));
    return weather_set(&world->weather, &world->ground, given, error);
}

void trl_world_get_weather(const trl_world *world, trl_weather *weather) {
    desc_write(weather, &world->weather.given, sizeof *weather);
}

trl_status trl_world_set_cloud_map(trl_world *world, const trl_source *cover, bool is_imagery,
                                   trl_error *error) {
    return weather_set_map(&world->weather, &world->ground, cover,
                           is_imagery ? MAP_OF_GREYS : MAP_OF_MASK, error);
}

trl_status trl_world_set_stars(trl_world *world, size_t count, const trl_star *stars,
                               trl_error *error) {
    return stars_set(&world->lights, &world->host, count, stars, error);
}

trl_status trl_world_add_light_group(trl_world *world, uint32_t flags, trl_light_group *group,
                                     trl_error *error) {
    world_lights *all = &world->lights;
    if (flags & ~TRL_LIGHTS_ONLY_AT_NIGHT)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the light flags 0x%x are unknown", flags);
    if (all->group_count == TRL_MAX_LIGHT_GROUPS)
        return FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d groups of lights",
                    TRL_MAX_LIGHT_GROUPS);
    *group = all->group_count++;
    all->groups[*group].only_at_night = flags & TRL_LIGHTS_ONLY_AT_NIGHT;
    return TRL_OK;
}

trl_status trl_world_carry_lights(trl_world *world, trl_light_group group, size_t count,
                                  const trl_light *lights, size_t carrier_count,
                                  const trl_transform *carriers, trl_error *error) {
    if (group >= world->lights.group_count)
        return FAIL(error, TRL_ERROR_HANDLE, "there is no group of lights %u", group);
    return lights_set(&world->lights.groups[group], &world->host, count, lights, carrier_count,
                      carriers, error);
}

trl_status trl_world_set_lights(trl_world *world, trl_light_group group, size_t count,
                                const trl_light *lights, trl_error *error) {
    const trl_transform world_itself = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return trl_world_carry_lights(world, group, count, lights, 1, &world_itself, error);
}

trl_status trl_world_set_night_map(trl_world *world, const trl_source *imagery, double luminance,
                                   trl_error *error) {
    if (imagery && !(luminance > 0 && luminance <= MOST_NIGHT_LUMINANCE)) {
        source_release(imagery);
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"luminance\" must be above 0, and at most %g",
                    MOST_NIGHT_LUMINANCE);
    }
    TRY(flat_map_of_source(&world->lights.night_map, &world->ground, imagery, MAP_OF_GLOW, error));
    world->lights.night_luminance = imagery ? luminance : 0;
    return TRL_OK;
}
