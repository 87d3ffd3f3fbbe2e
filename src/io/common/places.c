#include "io/common/places.h"

vector direction_at(const trl_body *body, const double at[2], double heading, double pitch) {
    double direction[3];
    trl_direction_from_angles(body, at, heading, pitch, direction);
    return vector_of(direction);
}
