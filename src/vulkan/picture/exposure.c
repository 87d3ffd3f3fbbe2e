#include "vulkan/picture/exposure.h"

/* From orbit the whole day side is in view, so between these the sun's elevation fades out. */
#define NEAR_GROUND 3e4 /* metres */
#define IN_ORBIT 3e5
/* From there the air still shines where the sun is this many degrees under the horizon. */
#define LIMB_GLOW 7

#define WITH_AIR 1.55
#define WITHOUT_AIR 2.1
#define ON_REGOLITH 1.7
#define STOPS_UNDER_AIR 0.6

/* At night, white ground is given this share of white. The eye is taken to adapt to no less than so
 * many lux: under the stars, among lamps, in a town, and over a map of cities. */
#define NIGHT_WHITE 0.2
#define DARKEST_NIGHT 0.016
#define DARKEST_WITH_LAMPS 0.05
#define DARKEST_TOWN 1.1
#define DARKEST_OVER_CITIES 0.12
/* With no air, day ends between these elevations of the sun, since peaks are lit for so long. */
#define AIRLESS_DUSK (-4)
#define AIRLESS_NIGHT (-8)
/* Between these exposures, the picture's range is squeezed to show lamps and moonlight at once. */
#define DUSK_EXPOSURE 30
#define NIGHT_EXPOSURE 3000

/* Stops that are added, smoothly, as the sun sinks from one elevation to another, in degrees. */
typedef struct opening {
    double stops, from, to;
} opening;

static const opening airless_evening = {0.4, 30, 3};
static const opening dusty_evening = {1.7, 80, 0}; /* dust is dark unless it is lit from behind */
static const opening evening = {1.0, 35, 3};
#define STOPS_UNDER_OVERCAST 0.9

static double opened(opening o, double elevation) {
    return o.stops * smoothstep(o.from, o.to, elevation);
}

/* From 0 to 1. A map of clouds may have any cover at the camera, and counts for nothing. */
static double overcast_share(const shot *s) {
    const world_weather *weather = s->world.weather;
    double share = 0;
    for (uint32_t k = 0; k < weather->layer_count && !weather->map_is_given; k++) {
        const trl_cloud_layer *layer = &weather->given.clouds[k];
        if (layer->kind != TRL_CLOUD_CIRRUS)
            share = greater(share, smoothstep(0.6, 1, layer->cover) *
                                       smoothstep(layer->top, layer->base, s->altitude));
    }
    return share;
}

static double exposure_by_day(const shot *s, double near_ground) {
    double elevation = s->sky.sun_elevation;
    if (!(s->features & FEATURE_ATMOSPHERE)) {
        double at_noon = s->features & FEATURE_REGOLITH ? ON_REGOLITH : WITHOUT_AIR;
        double on_dust = s->features & FEATURE_HAPKE ? opened(dusty_evening, elevation) : 0;
        return at_noon * exp2(near_ground * opened(airless_evening, elevation) + on_dust);
    }
    double stops =
        STOPS_UNDER_AIR + opened(evening, elevation) + STOPS_UNDER_OVERCAST * overcast_share(s);
    return WITH_AIR * exp2(near_ground * stops);
}

/* The light on level ground under the Earth's air, as a share of the full sun's. */
static double twilight_share(double elevation) {
    /* Powers of ten, for each second degree from 6 down. */
    static const double powers[] = {-0.9, -1.4, -1.75, -2.1, -2.7, -3.5,
                                    -4.4, -5.3, -6.2,  -7.2, -8.2, -10};
    const size_t last = COUNT_OF(powers) - 1;
    double place = clamp((6 - elevation) / 2, 0, (double)last - 0.001);
    size_t before = (size_t)place;
    return pow(10, mix(powers[before], powers[before + 1], place - (double)before));
}

/* The sun's elevation where a ray meets the globe, or passes nearest to it. */
static double sun_elevation_along(const shot *s, vector along) {
    double to_nearest = greater(-dot(s->eye, along), 0);
    vector nearest = add_scaled(s->eye, along, to_nearest);
    double inside = sqrt(greater(square(s->world.body->radius) - dot(nearest, nearest), 0));
    vector up = normalised(add_scaled(nearest, along, -lesser(inside, to_nearest)));
    return asin(clamp(dot(up, s->sky.sun), -1, 1)) / DEGREE;
}

/* In degrees, over the part of a globe that is in view. */
static double highest_sun_in_view(const shot *s) {
    trl_camera c = shot_whole_camera(s);
    if (s->frame->lens.kind == TRL_LENS_ORTHOGRAPHIC)
        return s->sky.sun_elevation +
               asin(lesser(hypot(c.width / c.fx, c.height / c.fy) / (2 * s->world.body->radius),
                           1)) /
                   DEGREE;
    if (s->features & FEATURE_CURVED_LENS)
        return s->sky.sun_elevation + horizon_dip(s->world.body, s->altitude);
    const int steps = 8;
    basis axes = basis_of_quaternion(c.rotation);
    double highest = -90;
    for (int row = 0; row <= steps; row++)
        for (int column = 0; column <= steps; column++) {
            vector ray = {((double)c.width * column / steps - c.cx) / c.fx,
                          ((double)c.height * row / steps - c.cy) / c.fy, 1};
            highest = greater(highest, sun_elevation_along(s, normalised(from_basis(&axes, ray))));
        }
    return highest;
}

static double darkest_lux(const shot *s) {
    if (world_has_town(&s->world))
        return DARKEST_TOWN;
    if (s->world.lights->night_map.texels)
        return DARKEST_OVER_CITIES;
    return s->world.lights->group_count ? DARKEST_WITH_LAMPS : DARKEST_NIGHT;
}

static double exposure_by_night(const shot *s, double near_ground) {
    const sky_lights *sky = &s->sky;
    bool has_air = s->features & FEATURE_ATMOSPHERE;
    double elevation = sky->sun_elevation;
    if (near_ground < 1 && !body_is_flat(s->world.body))
        elevation = mix(highest_sun_in_view(s) + (has_air ? LIMB_GLOW : 0), elevation, near_ground);
    double light = has_air ? twilight_share(elevation)
                           : pow(10, -9 * smoothstep(AIRLESS_DUSK, AIRLESS_NIGHT, elevation));
    if (!has_air && s->world.environment->plain_sky && !(s->features & FEATURE_REGOLITH))
        light += 0.1 * smoothstep(-0.2, 0.4, sin(elevation * DEGREE));
    light += sky->moonlight * smoothstep(-0.1, 0.6, dot(s->up, sky->moon)) * 0.6;
    return NIGHT_WHITE / (light + darkest_lux(s) / full_sun_lux(sky));
}

double exposure_to_suit(const shot *s) {
    double near_ground = 1 - smoothstep(NEAR_GROUND, IN_ORBIT, s->altitude);
    double by_day = exposure_by_day(s, near_ground);
    return s->features & FEATURE_NIGHT ? greater(by_day, exposure_by_night(s, near_ground))
                                       : by_day;
}

double exposure_night_share(const shot *s) {
    return s->draw->exposure > 0
               ? 0
               : smoothstep(log(DUSK_EXPOSURE), log(NIGHT_EXPOSURE), log(s->exposure));
}

double exposure_adapting_share(const shot *s) {
    return s->draw->exposure > 0 ? 0 : 1 - exposure_night_share(s);
}
