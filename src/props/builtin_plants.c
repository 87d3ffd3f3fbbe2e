/* Plants of temperate and cold lands. */
#include "props/plant_parts.h"

/* A drooping spray of needles, arched across its width. */
static void frond(builtin *b, vector root, double angle, double reach, double rise, double shade) {
    vector out = around(angle),
           side = normalised(add_scaled(cross(out, up), up, builtin_random(b, -0.35, 0.35)));
    double width = 0.3 * reach + 0.14;
    for (int row = 0; row < 3; row++) {
        double t = row / 2.0;
        vector spine = add_scaled(add_scaled(root, out, reach * t), up,
                                  reach * (rise * t - 0.22 * t * (1.35 - t) * 2));
        for (int column = -1; column <= 1; column++) {
            vector p = add_scaled(add_scaled(spine, side, column * width), up,
                                  -column * column * width * 0.62);
            vector normal = add_scaled(add_scaled(scaled(out, 0.75), up, 0.6), side, column * 0.45);
            builtin_vertex(b, &b->parts[1], p, normal, 0.5 + column * 0.5, 1 - t,
                           grey(shade * mix(0.3, 1, t)));
        }
    }
    builtin_sheet(b, &b->parts[1], 3, 3);
}

void make_conifer(builtin *b) {
    static const double heights[] = {19, 22, 15.5}, spreads[] = {4.3, 4.1, 4.0},
                        bare[] = {0.12, 0.25, 0.07};
    double height = heights[b->variant];
    /* Trunks start below the ground, so that they meet it on a slope. */
    static const double stations[] = {-0.05, 0, 0.025, 0.1, 0.35, 0.7, 0.985},
                        widths[] = {1.6, 1.35, 1.05, 0.92, 0.68, 0.32, 0.03};
    vector points[COUNT_OF(stations)];
    double radii[COUNT_OF(stations)];
    for (size_t k = 0; k < COUNT_OF(stations); k++)
        points[k] = (vector){0, 0, stations[k] * height}, radii[k] = widths[k] * height * 0.0125;
    limb(b, points, radii, COUNT_OF(stations), 10);
    b->parts[0].painted = PAINTING_BARK;
    b->parts[1].painted = PAINTING_NEEDLES;
    leafy(&b->parts[1], 0.45f);
    b->parts[1].material.translucency = 0.18f;
    enum { FRONDS = 210 };
    for (int k = 0; k < FRONDS; k++) {
        double t = (double)k / (FRONDS - 1), lift = t * (1.25 - 0.25 * t);
        double reach =
            (0.4 + spreads[b->variant] * (1 - lift) * mix(0.75, 1, smoothstep(0, 0.15, t))) *
            builtin_random(b, 0.7, 1.12);
        double angle = k * GOLDEN_ANGLE + builtin_random(b, -0.4, 0.4),
               rise = mix(-0.18, 0.45, t * t) + 1.2 * smoothstep(0.95, 1, t) +
                      builtin_random(b, -0.1, 0.1);
        frond(b, (vector){0, 0, height * mix(bare[b->variant] + 0.04, 0.975, lift)}, angle, reach,
              rise, mix(0.65, 1, t) * builtin_random(b, 0.75, 1));
    }
}

void make_broadleaf(builtin *b) {
    static const double forks[] = {4.6, 6.5, 3.6}, leans[] = {0.95, 0.62, 1.25};
    double fork = forks[b->variant];
    vector points[] = {{0, 0, -1},     {0, 0, 0},
                       {0, 0, 0.55},   {0.06, 0.03, fork * 0.5},
                       {0, 0.1, fork}, {-0.1, 0.05, fork + 2}};
    limb(b, points, (double[]){0.6, 0.45, 0.34, 0.29, 0.26, 0.16}, COUNT_OF(points), 10);
    crown c = {{0, 0, fork + 3.8}, 5.8, 0.85, 8, .rise = 0.1};
    branch(b, &c, points[5], up, 3.6, 0.16, 2);
    for (int k = 0; k < 6; k++) {
        vector direction = normalised(
            add_scaled(up, around(k * GOLDEN_ANGLE), leans[b->variant] * mix(1.7, 0.7, k / 5.0)));
        branch(b, &c, between(points[3], points[5], mix(0.35, 0.95, k / 5.0)), direction,
               builtin_random(b, 2.9, 3.7), 0.14, 2);
    }
    dress(b);
    b->parts[1].material.flags |= TRL_MATERIAL_DECIDUOUS;
}

void make_birch(builtin *b) {
    static const double heights[] = {15, 18, 12};
    enum { STATIONS = 7, BOUGHS = 20 };
    double height = heights[b->variant];
    vector points[STATIONS] = {{0, 0, -0.8}, {0, 0, 0}};
    double radii[STATIONS] = {0.22, 0.17};
    for (int k = 2; k < STATIONS; k++) {
        double t = (k - 1.0) / (STATIONS - 2);
        points[k] = add_scaled(points[k - 1], around(builtin_random(b, 0, 2 * PI)), 0.2);
        points[k].z = 0.92 * height * t;
        radii[k] = mix(0.15, 0.02, t);
    }
    limb(b, points, radii, STATIONS, 8);
    crown c = {{0, 0, 0.62 * height}, 0.26 * height, 0.52, 6, .rise = -0.22};
    for (int k = 0; k < BOUGHS; k++) {
        double t = (double)k / BOUGHS;
        double station = mix(2.7, STATIONS - 1, t);
        vector start = between(points[(int)station], points[(int)station + 1], fmod(station, 1));
        branch(b, &c, start, normalised(add_scaled(up, around(k * GOLDEN_ANGLE), mix(1, 0.5, t))),
               height * mix(0.15, 0.07, t) * builtin_random(b, 0.8, 1.2), mix(0.04, 0.02, t), 1);
    }
    dress(b);
    tint_part(&b->parts[1], (vector){1.3, 1.25, 1});
    b->parts[0].painted = PAINTING_BIRCH_BARK;
    b->parts[1].material.flags |= TRL_MATERIAL_DECIDUOUS;
}

void make_bush(builtin *b) {
    crown c = {{0, 0, 0.45}, 1.25, 0.3, 5, .rise = 0.1};
    for (int k = 0; k < 7; k++) {
        vector direction = normalised(
            add_scaled(up, around(k * GOLDEN_ANGLE), (0.15 + 0.27 * k) * (1 - 0.2 * b->variant)));
        branch(b, &c, (vector){0, 0, -0.15}, direction, builtin_random(b, 0.65, 0.95), 0.02, 1);
    }
    dress(b);
}

/* Blades are real triangles, which need no alpha test. */
void make_grass(builtin *b) {
    builtin_part *part = &b->parts[0];
    leafy(part, 0);
    b->impostor_distance = 42;
    static const double heights[] = {0.3, 0.42, 0.22}, dry[] = {0.04, 0.12, 0.02};
    for (int blade = 0; blade < 72; blade++) {
        vector foot =
            scaled(around(blade * GOLDEN_ANGLE), 0.42 * pow(builtin_random(b, 0, 1), 0.6));
        vector lean = around(builtin_random(b, 0, 2 * PI)), side = cross(lean, up);
        double height = heights[b->variant] * builtin_random(b, 0.45, 1.25) * (1.15 - length(foot)),
               bend = builtin_random(b, 0.15, 0.95);
        vector colour = between((vector){0.055, 0.1, 0.022}, (vector){0.105, 0.145, 0.034},
                                builtin_random(b, 0, 1));
        if (builtin_random(b, 0, 1) < dry[b->variant])
            colour = (vector){0.24, 0.21, 0.09};
        vector normal = add_scaled(up, lean, -0.45);
        for (int k = 0; k < 7; k++) {
            int row = k / 2;
            double t = row / 3.0, half = row == 3 ? 0 : 0.0052 * (1 - 0.55 * t * t);
            vector spine = add_scaled(add_scaled(foot, lean, height * bend * t * t), up,
                                      (height + 0.04) * t * (1 - 0.35 * bend * t) - 0.04);
            uint32_t last = builtin_vertex(b, part, add_scaled(spine, side, k & 1 ? half : -half),
                                           normal, 0, 0, scaled(colour, mix(0.55, 1.15, t)));
            if (k >= 2)
                builtin_triangle(b, part, last - 2 + (k & 1), last - 1 - (k & 1), last);
        }
    }
}
