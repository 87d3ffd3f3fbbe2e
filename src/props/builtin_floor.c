/* What grows and lies on the floor of a wood or a meadow. */
#include "props/plant_parts.h"

void make_fern(builtin *b) {
    static const double lengths[] = {0.95, 1.25, 0.7};
    enum { LEAVES = 13 };
    builtin_part *part = &b->parts[0];
    part->painted = PAINTING_FEATHER;
    leafy(part, 0.4f);
    for (int k = 0; k < LEAVES; k++) {
        double age = (double)k / (LEAVES - 1);
        feather_shape leaf = {.root = {0, 0, -0.04},
                              .colour = between((vector){1.3, 1.35, 0.9}, grey(0.9), age),
                              .angle = k * GOLDEN_ANGLE,
                              .pitch = mix(1.4, 0.8, age),
                              .droop = 1.7,
                              .length = lengths[b->variant] * builtin_random(b, 0.75, 1.15),
                              .half_width = 0.17 * lengths[b->variant],
                              .arch = 0.15,
                              .rows = 5};
        feather(b, part, &leaf);
    }
}

/* A fan of triangles that faces one way. With `notch` below 1 it has petals. */
static void rosette(builtin *b, vector middle, vector facing, double radius, double notch,
                    vector heart, vector rim) {
    enum { POINTS = 10 };
    builtin_part *part = &b->parts[0];
    vector side = perpendicular(facing);
    uint32_t first = builtin_vertex(b, part, middle, facing, 0, 0, heart);
    for (uint32_t k = 0; k < POINTS; k++) {
        vector turn = scaled(around(2 * PI * k / POINTS), radius * (k % 2 ? notch : 1));
        vector p = add_scaled(add_scaled(middle, side, turn.x), cross(facing, side), turn.y);
        builtin_vertex(b, part, add_scaled(p, facing, radius / 4), facing, 0, 0, rim);
        builtin_triangle(b, part, first, first + 1 + k, first + 1 + (k + 1) % POINTS);
    }
}

/* A thin triangle, from a base to a tip. */
static void spike(builtin *b, vector base, vector tip, double half_width, vector colour) {
    builtin_part *part = &b->parts[0];
    vector side = scaled(normalised(cross(subtract(tip, base), up)), half_width);
    uint32_t first = builtin_vertex(b, part, subtract(base, side), up, 0, 0, scaled(colour, 0.6));
    builtin_vertex(b, part, add(base, side), up, 0, 0, scaled(colour, 0.6));
    builtin_vertex(b, part, tip, up, 0, 0, colour);
    builtin_triangle(b, part, first, first + 1, first + 2);
}

void make_flowers(builtin *b) {
    static const vector petals[] = {{0.7, 0.7, 0.66}, {0.72, 0.52, 0.02}, {0.24, 0.1, 0.5}};
    const vector heart = {0.55, 0.36, 0.02};
    const vector green = {0.07, 0.125, 0.03};
    leafy(&b->parts[0], 0);
    b->impostor_distance = 42;
    for (int k = 0; k < 16; k++) {
        vector foot = scaled(around(k * GOLDEN_ANGLE), 0.35 * sqrt(builtin_random(b, 0, 1)));
        vector facing = normalised(add_scaled(up, random_direction(&b->random), 0.6));
        vector head = add_scaled(add_scaled(foot, facing, 0.12), up, builtin_random(b, 0.12, 0.36));
        foot.z = -0.04;
        spike(b, foot, head, 0.005, green);
        spike(b, foot, add_scaled(add_scaled(foot, around(k), 0.12), up, 0.2), 0.016, green);
        rosette(b, head, facing, builtin_random(b, 0.02, 0.032), 0.6, heart, petals[b->variant]);
    }
}

/* It lies along X, partly sunk. */
void make_log(builtin *b) {
    static const double lengths[] = {7, 4.2, 2.6};
    static const double girths[] = {0.27, 0.2, 0.3};
    static const double stations[] = {-0.5, -0.49, -0.42, -0.15, 0.15, 0.46, 0.5};
    static const double widths[] = {0.02, 1.25, 1.05, 0.98, 0.88, 0.78, 0.02};
    double girth = girths[b->variant];
    vector points[COUNT_OF(stations)];
    double radii[COUNT_OF(stations)];
    for (size_t k = 0; k < COUNT_OF(stations); k++) {
        points[k] =
            (vector){stations[k] * lengths[b->variant], 0.5 * square(stations[k]), 0.55 * girth};
        radii[k] = widths[k] * girth;
    }
    limb(b, points, radii, COUNT_OF(points), 10);
    for (int k = 0; k < 4; k++) {
        vector start = between(points[2], points[5], builtin_random(b, 0.2, 1));
        double angle = builtin_random(b, 0.3, 2.8);
        vector out = {0.4, cos(angle), sin(angle)};
        limb(b, (vector[]){start, add_scaled(start, out, girth + builtin_random(b, 0.15, 0.6))},
             (double[]){0.06, 0.02}, 2, 5);
    }
    builtin_part *part = &b->parts[0];
    for (size_t k = 0; k < part->colours.count && !b->failed; k++) {
        double moss = smoothstep(0.2, 0.9, part->normals.items[k].v[2]) * builtin_random(b, 0, 1);
        part->colours.items[k].v[0] *= (float)mix(1, 0.6, moss);
        part->colours.items[k].v[1] *= (float)mix(1, 1.25, moss);
        part->colours.items[k].v[2] *= (float)mix(1, 0.4, moss);
    }
    part->painted = PAINTING_BARK;
    part->material.roughness = 0.95f;
}

/* Dead leaves and twigs. */
void make_litter(builtin *b) {
    builtin_part *part = &b->parts[0];
    leafy(part, 0);
    part->material.translucency = 0;
    b->impostor_distance = INFINITY;
    for (int k = 0; k < 64; k++) {
        vector middle = scaled(around(k * GOLDEN_ANGLE), 0.6 * sqrt(builtin_random(b, 0, 1)));
        middle.z = builtin_random(b, 0.015, 0.04);
        vector facing = normalised(add_scaled(up, random_direction(&b->random), 0.55));
        vector along = normalised(cross(facing, around(builtin_random(b, 0, 2 * PI))));
        bool is_twig = k % 10 == 0;
        double reach = builtin_random(b, 0.035, 0.06) * (is_twig ? 5 : 1);
        along.z *= is_twig ? 0.15 : 1;
        vector side = scaled(cross(facing, along), is_twig ? 0.008 : 0.55 * reach);
        vector colour = between((vector){0.05, 0.03, 0.015}, (vector){0.21, 0.125, 0.045},
                                is_twig ? 0.1 : square(builtin_random(b, 0, 1)));
        const vector corners[4] = {add_scaled(middle, along, -reach), subtract(middle, side),
                                   add(middle, side), add_scaled(middle, along, reach)};
        for (int n = 0; n < 4; n++)
            builtin_vertex(b, part, corners[n], facing, 0, 0, colour);
        builtin_sheet(b, part, 2, 2);
    }
}
