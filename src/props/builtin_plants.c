/* Trees, bushes and grass. Leaves take their normals from the shape of the crown, and their vertex
 * colours darken toward its inside, which stands in for the light that other leaves block. */
#include "props/builtin.h"

#define GOLDEN_ANGLE 2.399963229728653

static const vector up = {0, 0, 1};

static vector grey(double value) {
    return (vector){value, value, value};
}
static vector around(double angle) {
    return (vector){cos(angle), sin(angle), 0};
}

static void leafy(builtin_part *part, float cutoff) {
    part->material.alpha_cutoff = cutoff;
    part->material.roughness = 0.9f;
    part->material.translucency = 0.3f;
    part->material.flags = TRL_MATERIAL_TWO_SIDED | TRL_MATERIAL_KEEP_NORMALS;
}

static void limb(builtin *b, const vector *points, const double *radii, uint32_t count,
                 uint32_t sides) {
    double along = 0, girth = greater(1, round(radii[0] * 8));
    vector side = perpendicular(normalised(subtract(points[1], points[0])));
    for (uint32_t k = 0; k < count; k++) {
        vector axis = normalised(subtract(points[MIN(k + 1, count - 1)], points[k ? k - 1 : 0]));
        side = normalised(add_scaled(side, axis, -dot(side, axis)));
        along += k ? distance(points[k], points[k - 1]) : 0;
        for (uint32_t s = 0; s <= sides; s++) {
            vector turn = around(2 * PI * (s % sides) / sides),
                   out = add_scaled(scaled(side, turn.x), cross(axis, side), turn.y);
            builtin_vertex(b, &b->parts[0], add_scaled(points[k], out, radii[k]), out,
                           girth * s / sides, -along / 1.1,
                           grey(mix(1, 0.55, smoothstep(1, 6, points[k].z))));
        }
    }
    builtin_sheet(b, &b->parts[0], sides + 1, count);
}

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

typedef struct crown {
    vector centre;
    double radius, card;
    int cards; /* at each twig's end */
} crown;

static void leaf_cards(builtin *b, const crown *c, vector twig) {
    for (int k = 0; k < c->cards; k++) {
        vector away = random_direction(&b->random),
               middle = add_scaled(twig, away, c->card * builtin_random(b, 0.3, 1.2));
        vector outward = normalised(subtract(middle, c->centre));
        vector facing = normalised(
            add(add_scaled(random_direction(&b->random), outward, 0.7), scaled(up, 0.45)));
        vector right = normalised(cross(add_scaled(away, outward, 0.5), facing)),
               along = cross(facing, right);
        double half = c->card * builtin_random(b, 0.75, 1.15), shade = builtin_random(b, 0.78, 1);
        middle.z = greater(middle.z, half * 0.5);
        for (int corner = 0; corner < 4; corner++) {
            double x = corner & 1, y = corner >> 1;
            vector p = add_scaled(add_scaled(middle, right, (2 * x - 1) * half), along,
                                  (2 * y - 1) * half),
                   from = subtract(p, c->centre);
            vector normal = add(add_scaled(normalised(from), normalised(subtract(p, twig)), 0.6),
                                add_scaled(scaled(up, 0.35), facing, 0.3));
            double open = smoothstep(0.25, 1.1, length(from) / c->radius) *
                          mix(0.65, 1, smoothstep(-0.7, 0.5, from.z / c->radius));
            builtin_vertex(b, &b->parts[1], p, normal, x, 1 - y, grey(shade * mix(0.3, 1, open)));
        }
        builtin_sheet(b, &b->parts[1], 2, 2);
    }
}

static void branch(builtin *b, const crown *c, vector start, vector direction, double reach,
                   double radius, int depth) {
    vector points[3] = {start};
    for (int k = 1; k < 3; k++) {
        points[k] = add_scaled(points[k - 1], direction, reach / 2);
        direction = normalised(
            add_scaled(add_scaled(direction, random_direction(&b->random), 0.25), up, 0.1));
    }
    limb(b, points, (double[]){radius, radius * 0.8, radius * (depth ? 0.62 : 0.25)}, 3,
         depth > 1 ? 6
         : depth   ? 4
                   : 3);
    if (depth < 2)
        leaf_cards(b, c, points[2]);
    vector side = perpendicular(direction);
    double turn = builtin_random(b, 0, 2 * PI);
    for (int k = 0; k < 3 && depth; k++) {
        vector spin = around(turn + k * 2 * PI / 3),
               out = add_scaled(scaled(side, spin.x), cross(direction, side), spin.y);
        vector onward = normalised(add_scaled(direction, out, builtin_random(b, 0.55, 1.15)));
        branch(b, c, points[k ? 2 : 1], onward, reach * builtin_random(b, 0.55, 0.78),
               radius * 0.56, depth - 1);
    }
}

static void dress(builtin *b) {
    static const float tints[TRL_BUILTIN_VARIANTS][3] = {
        {1, 1, 1}, {1.15f, 1.05f, 0.85f}, {0.8f, 0.9f, 1}};
    b->parts[0].painted = PAINTING_BARK;
    b->parts[1].painted = PAINTING_LEAVES;
    leafy(&b->parts[1], 0.5f);
    for (int k = 0; k < 3; k++)
        b->parts[1].material.tint[k] = tints[b->variant][k];
}

void make_broadleaf(builtin *b) {
    static const double forks[] = {4.6, 6.5, 3.6}, leans[] = {0.95, 0.62, 1.25};
    double fork = forks[b->variant];
    vector points[] = {{0, 0, -1},     {0, 0, 0},
                       {0, 0, 0.55},   {0.06, 0.03, fork * 0.5},
                       {0, 0.1, fork}, {-0.1, 0.05, fork + 2}};
    limb(b, points, (double[]){0.6, 0.45, 0.34, 0.29, 0.26, 0.16}, COUNT_OF(points), 10);
    crown c = {{0, 0, fork + 3.8}, 5.8, 0.85, 8};
    branch(b, &c, points[5], up, 3.6, 0.16, 2);
    for (int k = 0; k < 6; k++) {
        vector direction = normalised(
            add_scaled(up, around(k * GOLDEN_ANGLE), leans[b->variant] * mix(1.7, 0.7, k / 5.0)));
        branch(b, &c, between(points[3], points[5], mix(0.35, 0.95, k / 5.0)), direction,
               builtin_random(b, 2.9, 3.7), 0.14, 2);
    }
    dress(b);
}

void make_bush(builtin *b) {
    crown c = {{0, 0, 0.45}, 1.25, 0.3, 5};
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
