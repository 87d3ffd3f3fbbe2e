#include "vulkan/light/light.h"

#include "vulkan/light/light_types.h"
#include "vulkan/light/sunlit.comp.h"

static const program sunlit_program = {.compute = SHADER_CODE(sunlit_comp),
                                       .features = FEATURE_SHADOWS | FEATURE_SHADOW_MAPS |
                                                   FEATURE_SHADOW_IMAGE | FEATURE_GROUND_IN_MAPS |
                                                   FEATURE_OCEAN | FEATURE_SEA_MAP};
static const shader sunlit = {&sunlit_program, 0};

trl_status light_record_sunlit(const trl_sunlit_points *points, recorder *to, trl_error *error) {
    sunlit_push values = {
        .points = points->points, .shares = points->shares, .count = points->count};
    return record_dispatch(to, sunlit, PUSH(values), groups_over_list(points->count), error);
}
