#include "vulkan/points/points.h"

#include "vulkan/points/points.comp.h"
#include "vulkan/points/points_types.h"

#define SHADOW_FEATURES                                                                            \
    (FEATURE_SHADOWS | FEATURE_SHADOW_MAPS | FEATURE_SHADOW_IMAGE | FEATURE_GROUND_IN_MAPS |       \
     FEATURE_OCEAN | FEATURE_SEA_MAP)

static const program shares_program = {.compute = SHADER_CODE(points_comp),
                                       .features = SHADOW_FEATURES};
static const program lights_program = {.compute = SHADER_CODE(points_comp),
                                       .features = SHADOW_FEATURES | SKY_FEATURES | FEATURE_PROPS |
                                                   FEATURE_BOUNCE | FEATURE_LAMPS};
static const shader find_shares = {&shares_program, 0};
static const shader find_lights = {&lights_program, VARIANT_WHOLE_LIGHT};

trl_status points_record(const trl_light_probes_desc *points, recorder *to, trl_error *error) {
    points_push values = {points->points, points->shares, points->lights, points->count, 0};
    return record_dispatch(to, points->lights ? find_lights : find_shares, PUSH(values),
                           groups_over_list(points->count), error);
}
