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

vector position_at(const trl_body *body, const double at[2], double height) {
    double position[3];
    trl_position_from_place(body, at, height, position);
    return vector_of(position);
}

void place_beside(const trl_body *body, const double at[2], double east, double north,
                  double beside[2]) {
    vector away = direction_at(body, at, atan2(east, north) / DEGREE, 0);
    double position[3];
    vector_store(add_scaled(position_at(body, at, 0), away, hypot(east, north)), position);
    trl_place_from_position(body, position, beside);
}
