/* Weather: clouds, fog, rain, snow and wind. It shows only in pictures. Heights, rays and colliders
 * know nothing of it, and plants stand at rest for them.
 *
 * These calls change the world; world.h says what they may overlap. */
#ifndef TERRELLA_WEATHER_H
#define TERRELLA_WEATHER_H

#include <terrella/world.h>

TRL_BEGIN_DECLS

#define TRL_MAX_CLOUD_LAYERS 3 /* that have a cover */

typedef enum trl_cloud_kind {
    TRL_CLOUD_CUMULUS, /* heaps with flat bases */
    TRL_CLOUD_STRATUS, /* a sheet */
    TRL_CLOUD_CIRRUS   /* streaks that the sky shows through */
} trl_cloud_kind;

typedef struct trl_cloud_layer {
    trl_cloud_kind kind;
    double cover; /* the share of the ground that it lies over, from 0 to 1. 0: no layer */
    /* Above the body. Zeros: 1,500 to 3,800 for cumulus, 700 to 1,300 for stratus, and 8,500 to
     * 9,400 for cirrus. */
    double base, top;
    double density; /* multiplies its kind's usual extinction, by up to 10; 0: 1 */
    uint64_t _spare[4];
} trl_cloud_layer;

/* Zeros are a clear, still day. */
typedef struct trl_weather {
    size_t struct_size;

    trl_cloud_layer clouds[8]; /* in any order, with any gaps; they must not overlap */
    /* How far weather systems take a place's cover from its layer's, from 0 to 1. At 1 some of a
     * globe is clear and some is overcast. The mean stays. Flat ground has no systems. */
    double systems;
    uint32_t seed; /* of clouds */

    /* In fog or haze, the distance at which a black target's contrast falls to 5%; 0: none. */
    double visibility;
    /* Above the body. Fog fills all that is lower. With a `visibility` it must not be 0, since no
     * height suits all ground. */
    double fog_top;

    /* Millimetres of water an hour. They fall from the lowest clouds, and shorten the view. */
    double rain, snow;
    double wetness, snow_cover; /* of the ground and props, from 0 to 1 */

    double wind_from;  /* degrees clockwise from north */
    double wind_speed; /* metres a second */
    /* By a draw's time 0, clouds have drifted for so many seconds, with the wind at this place. */
    double drifted_for, drifted_at[2];
} trl_weather;

/* NULL clears it. */
TRL_API trl_status trl_world_set_weather(trl_world *world, const trl_weather *weather,
                                         trl_error *error);

/* Its layers are sorted from the lowest. Unlike other reads, this must not overlap a change. */
TRL_API void trl_world_get_weather(const trl_world *world, trl_weather *weather);

/* Puts a source in place of the weather systems: a mask, or imagery in which cloud is white and
 * opaque. Its values, from 0 to 1, multiply each layer's cover, and there are no clouds outside it.
 * It is read at once, at up to 4,096 cells a side, and released, even if the call fails. NULL takes
 * it away. Each call counts toward the world's limit on sources. */
TRL_API trl_status trl_world_set_cloud_map(trl_world *world, const trl_source *cover,
                                           bool is_imagery, trl_error *error);

TRL_END_DECLS
#endif
