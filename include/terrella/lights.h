/* Lights other than the sun: the moon, stars, lamps, and cities as they are seen from orbit.
 *
 * The calls here change the world; world.h says what they may overlap. */
#ifndef TERRELLA_LIGHTS_H
#define TERRELLA_LIGHTS_H

#include <terrella/props.h>
#include <terrella/world.h>

TRL_BEGIN_DECLS

/* Of the sun, above the air, at the Earth's mean distance. */
#define TRL_SUN_LUX 128000.0

/* What is in the sky at one moment, besides the sun. trl_sky_at, in io.h, finds it for a date.
 * With zeros there is no moon, and the stars stand in the world's own axes. */
typedef struct trl_sky {
    double sun_distance; /* in astronomical units; 0: 1.524 on Mars, and otherwise 1 */
    double moon[3];      /* a world position. Seen from the Moon, this is the Earth */
    double moon_radius;  /* 0 if there is none. One of over 4,000 km is drawn as the Earth */
    double rotation[4];  /* quaternion w, x, y, z, from the axes of J2000 to the world's */
    uint64_t _spare[8];
} trl_sky;

typedef struct trl_star {
    double right_ascension, declination; /* degrees, of J2000 */
    double magnitude;                    /* visual, from -5 to 30 */
    double kelvin;                       /* its colour, from 1,000 to 100,000; 0: white */
    uint64_t _spare[2];
} trl_star;

/* Copies them, in place of the invented ones. With a count of 0 those come back. */
TRL_API trl_status trl_world_set_stars(trl_world *world, size_t count, const trl_star *stars,
                                       trl_error *error);

/* A point or a spot light. It lights ground, props and water, and is seen itself however small it
 * is. It casts no shadow. */
typedef struct trl_light {
    double position[3];
    float candela;
    float colour[3]; /* linear; only its hue counts. Zeros: white */
    /* Its light fades out by this distance. 0: where it would be 0.1 lux. It is seen from any. */
    float range;
    float radius; /* of the lamp itself; 0: 0.1 */

    /* A spot light has a direction. It is full up to `inner` degrees from that, and falls to
     * `spill` of that by `outer`, where 0 means 30. */
    float direction[3];
    float inner, outer, spill;
    uint32_t _spare[4];
} trl_light;

/* Lights are set a group at a time, so keep those that move apart from those that do not. */
typedef uint32_t trl_light_group;

#define TRL_LIGHTS_ONLY_AT_NIGHT 1u /* they come on as the sun sets under the camera */

/* It starts empty, and lasts as long as the world. `flags` is any of TRL_LIGHTS_*. */
TRL_API trl_status trl_world_add_light_group(trl_world *world, uint32_t flags,
                                             trl_light_group *group, trl_error *error);

/* Copies them, in place of the group's others. If it fails, those stay. */
TRL_API trl_status trl_world_set_lights(trl_world *world, trl_light_group group, size_t count,
                                        const trl_light *lights, trl_error *error);

/* The same, but each of the `carriers` has all of the lights, whose positions and directions are in
 * its model's axes. Give it the transforms that trl_world_set_movers gets: one that hides a mover
 * has no lights. */
TRL_API trl_status trl_world_carry_lights(trl_world *world, trl_light_group group, size_t count,
                                          const trl_light *lights, size_t carrier_count,
                                          const trl_transform *carriers, trl_error *error);

/* Makes the ground glow at night as a picture does, when it is seen from afar. Its white is
 * `luminance`, in candelas a square metre. Blue counts for nothing, since such pictures paint dark
 * land with it. The imagery is read and released as by trl_world_set_cloud_map, and may be NULL. */
TRL_API trl_status trl_world_set_night_map(trl_world *world, const trl_source *imagery,
                                           double luminance, trl_error *error);

TRL_END_DECLS
#endif
