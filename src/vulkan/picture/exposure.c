#include "vulkan/picture/exposure.h"

/* From orbit the whole day side is in view, so between these the sun's elevation fades out. */
#define NEAR_GROUND 3e4 /* metres */
#define IN_ORBIT 3e5

#define WITH_AIR 1.55
#define WITHOUT_AIR 2.1
#define ON_REGOLITH 1.7
#define STOPS_UNDER_AIR 0.6

/* Stops that are added, smoothly, as the sun sinks from one elevation to another, in degrees. */
typedef struct opening {
    double stops, from, to;
} opening;

static const opening airless_evening = {0.4, 30, 3};
static const opening evening = {1.0, 35, 3};
static const opening twilight = {5.5, 4, -8};

static double opened(opening o, double elevation) {
    return smoothstep(o.from, o.to, elevation);
}

double exposure_of(const shot *s) {
    if (s->draw->exposure > 0)
        return s->draw->exposure;
    double elevation = asin(clamp(dot(s->up, s->drawn.sight->sun), -1, 1)) / DEGREE;
    double near_ground = 1 - smoothstep(NEAR_GROUND, IN_ORBIT, s->altitude);
    if (!(s->features & FEATURE_ATMOSPHERE)) {
        double at_noon = s->features & FEATURE_REGOLITH ? ON_REGOLITH : WITHOUT_AIR;
        return at_noon *
               exp2(near_ground * airless_evening.stops * opened(airless_evening, elevation));
    }
    double stops = STOPS_UNDER_AIR + evening.stops * opened(evening, elevation) +
                   twilight.stops * opened(twilight, elevation);
    return WITH_AIR * exp2(near_ground * stops);
}
