#include "io/common/places.h"

#include "base/status.h"

vector direction_at(const trl_body *body, const double at[2], double heading, double pitch) {
    double direction[3];
    trl_direction_from_angles(body, at, heading, pitch, direction);
    return vector_of(direction);
}

trl_status surface_heights(const trl_world *world, size_t count, const double (*at)[2],
                           double *heights, trl_error *error) {
    TRY(trl_world_heights(world, count, at, heights, error));
    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &environment);
    if (environment.ocean)
        for (size_t k = 0; k < count; k++)
            heights[k] = greater(heights[k], environment.sea_level);
    return TRL_OK;
}
