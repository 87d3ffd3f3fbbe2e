/* A marker: a plain bright ball that rests on the ground, and so looks the same on any slope. */
#include "props/builtin.h"

#define RADIUS 1.0 /* metres */
#define MERIDIANS 24
#define PARALLELS 12

void make_marker(builtin *b) {
    /* Blue, yellow, and a white that takes any colour. */
    static const vector colours[TRL_BUILTIN_VARIANTS] = {
        {0.01, 0.25, 1}, {1, 0.75, 0.01}, {1, 1, 1}};
    builtin_part *part = &b->parts[0];
    for (int row = 0; row <= PARALLELS; row++) {
        double v = (double)row / PARALLELS;
        double latitude = (v - 0.5) * 180 * DEGREE;
        for (int column = 0; column <= MERIDIANS; column++) {
            double u = (double)column / MERIDIANS;
            double longitude = (double)(column % MERIDIANS) / MERIDIANS * 360 * DEGREE;
            vector normal = {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude),
                             sin(latitude)};
            vector position = add_scaled((vector){0, 0, RADIUS}, normal, RADIUS);
            builtin_vertex(b, part, position, normal, u, v, colours[b->variant]);
        }
    }
    builtin_sheet(b, part, MERIDIANS + 1, PARALLELS + 1);
    part->material.roughness = 0.5f;
}
