#include "io/common/places.h"

vector direction_at(const trl_body *body, const double at[2], double heading, double pitch) {
    double direction[3];
    trl_direction_from_angles(body, at, heading, pitch, direction);
    return vector_of(direction);
}

void angles_of(const trl_body *body, const double at[2], vector way, double angles[2]) {
    const double rounding = 1e-7;
    double east = dot(way, direction_at(body, at, 90, 0));
    double north = dot(way, direction_at(body, at, 0, 0));
    double up = dot(way, direction_at(body, at, 0, 90));
    angles[0] = hypot(east, north) > rounding * fabs(up) ? atan2(east, north) / DEGREE : 0;
    angles[1] = atan2(up, hypot(east, north)) / DEGREE;
}
