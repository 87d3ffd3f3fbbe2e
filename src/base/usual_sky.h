/* Defaults for clouds and lamps, which a world and a scene file share. */
#ifndef BASE_USUAL_SKY_H
#define BASE_USUAL_SKY_H

#include <terrella/weather.h>

#define USUAL_CONE 30 /* degrees from a spot light's axis to its edge */

typedef struct usual_cloud {
    double over_ground, depth; /* metres */
} usual_cloud;

static inline usual_cloud usual_cloud_of(trl_cloud_kind kind) {
    static const usual_cloud kinds[] = {[TRL_CLOUD_CUMULUS] = {1500, 2300},
                                        [TRL_CLOUD_STRATUS] = {700, 600},
                                        [TRL_CLOUD_CIRRUS] = {8500, 900}};
    return kinds[kind];
}

#endif
