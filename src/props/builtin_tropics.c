/* Plants of hot lands. */
#include "props/plant_parts.h"

void make_palm(builtin *b) {
    static const double heights[] = {13, 17, 8.5};
    static const double leans[] = {1.2, 3.2, 0.4};
    enum { STATIONS = 8, LEAVES = 26 };
    vector points[STATIONS] = {{0, 0, -0.8}};
    double radii[STATIONS] = {0.34};
    for (int k = 1; k < STATIONS; k++) {
        double t = (k - 1.0) / (STATIONS - 2);
        points[k] = (vector){leans[b->variant] * t * (2 - t), 0, heights[b->variant] * t};
        radii[k] = k == 1 ? 0.27 : mix(0.18, 0.12, t);
    }
    limb(b, points, radii, STATIONS, 8);
    b->parts[0].painted = PAINTING_BARK;
    tint_part(&b->parts[0], grey(1.7));
    b->parts[1].painted = PAINTING_FEATHER;
    leafy(&b->parts[1], 0.4f);
    b->parts[1].material.roughness = 0.6f;
    for (int k = 0; k < LEAVES; k++) {
        double age = (double)k / (LEAVES - 1);
        feather_shape leaf = {.root = points[STATIONS - 1],
                              .colour =
                                  between(grey(1), (vector){1.7, 1, 0.7}, smoothstep(0.85, 1, age)),
                              .angle = k * GOLDEN_ANGLE,
                              .pitch = mix(1.45, -0.35, age),
                              .droop = mix(1.5, 1.1, age),
                              .length = builtin_random(b, 3.9, 4.9),
                              .half_width = 0.85,
                              .arch = mix(0.1, 0.7, age),
                              .rows = 6};
        feather(b, &b->parts[1], &leaf);
    }
}

/* Boughs that fan out from a fork to a flat or domed top. */
typedef struct umbrella {
    vector fork;
    double top, dome; /* its height at the rim, and how much higher its middle is */
    double radius;    /* of a bough */
    int boughs;
} umbrella;

static void spread_boughs(builtin *b, const crown *c, const umbrella *u) {
    const int twigs = 4;
    for (int k = 0; k < u->boughs; k++) {
        double out = sqrt((k + 0.5) / u->boughs);
        vector end = add_scaled(c->centre, around(k * GOLDEN_ANGLE), 0.8 * c->radius * out);
        end.z = u->top + u->dome * (1 - out * out + builtin_random(b, -0.35, 0.35));
        vector knee = between(u->fork, end, 0.45);
        knee = add_scaled(knee, random_direction(&b->random), 0.08 * c->radius);
        vector last = between(knee, end, 0.72);
        limb(b, (vector[]){u->fork, knee, last},
             (double[]){u->radius, u->radius * 0.65, u->radius * 0.35}, 3, 5);
        for (int n = 0; n < twigs; n++) {
            vector tip = add_scaled(end, around(k + n * 2 * PI / twigs),
                                    c->radius * builtin_random(b, 0.1, 0.26));
            limb(b, (vector[]){last, tip}, (double[]){u->radius * 0.3, u->radius * 0.08}, 2, 3);
            leaf_cards(b, c, tip);
        }
    }
}

void make_acacia(builtin *b) {
    static const double heights[] = {7, 9, 5};
    double height = heights[b->variant];
    vector points[] = {{0, 0, -0.6}, {0, 0, 0}, {0.1, 0, 0.15 * height}, {0.3, 0.1, 0.32 * height}};
    limb(b, points, (double[]){0.36, 0.28, 0.21, 0.2}, COUNT_OF(points), 8);
    crown c = {{0.5, 0.2, 0.6 * height}, 0.8 * height, 0.1 * height, 7, .flatness = 0.7};
    spread_boughs(b, &c, &(umbrella){points[3], 0.86 * height, 0.1 * height, 0.11, 11});
    dress(b);
    tint_part(&b->parts[1], (vector){1.1, 0.9, 1.1});
}

/* A rainforest's tree, with buttresses. */
void make_kapok(builtin *b) {
    static const double heights[] = {30, 38, 23};
    double height = heights[b->variant];
    vector points[] = {{0, 0, -1.5}, {0, 0, 1}, {0.1, 0, 0.3 * height}, {0, 0.2, 0.58 * height}};
    limb(b, points, (double[]){0.75, 0.58, 0.45, 0.38}, COUNT_OF(points), 10);
    for (int k = 0; k < 5; k++) {
        vector out = around(k * GOLDEN_ANGLE);
        vector root[] = {
            add_scaled(scaled(out, 0.3), up, 3.4), add_scaled(scaled(out, 0.65), up, 0.9),
            add_scaled(scaled(out, 1.4), up, 0.05), add_scaled(scaled(out, 2.6), up, -0.7)};
        limb(b, root, (double[]){0.14, 0.27, 0.24, 0.12}, COUNT_OF(root), 5);
    }
    crown c = {{0, 0, 0.68 * height}, 0.34 * height, 0.05 * height, 7, .flatness = 0.35};
    spread_boughs(b, &c, &(umbrella){points[3], 0.76 * height, 0.18 * height, 0.24, 13});
    dress(b);
    tint_part(&b->parts[0], (vector){1.6, 1.75, 1.7});
    tint_part(&b->parts[1], (vector){0.7, 0.85, 0.8});
}

/* A ribbed stem, which is rounded off past its last point. */
static void cactus_stem(builtin *b, const vector *points, uint32_t count, double radius) {
    enum { SIDES = 20, ROUNDING = 3 };
    const vector green = {0.075, 0.115, 0.05};
    vector side = {0, 1, 0};
    for (uint32_t k = 0; k < count + ROUNDING; k++) {
        uint32_t at = MIN(k, count - 1);
        vector axis = normalised(subtract(points[MIN(at + 1, count - 1)], points[at ? at - 1 : 0]));
        double over = (k - at) * PI / 2 / ROUNDING;
        side = normalised(add_scaled(side, axis, -dot(side, axis)));
        for (uint32_t s = 0; s <= SIDES; s++) {
            vector turn = around(2 * PI * (s % SIDES) / SIDES);
            vector out = add_scaled(scaled(side, turn.x), cross(axis, side), turn.y);
            vector normal = add_scaled(scaled(out, cos(over)), axis, sin(over));
            builtin_vertex(b, &b->parts[0],
                           add_scaled(points[at], normal, radius * (s % 2 ? 0.84 : 1)), normal, 0,
                           0, scaled(green, s % 2 ? 0.5 : 1.35));
        }
    }
    builtin_sheet(b, &b->parts[0], SIDES + 1, count + ROUNDING);
}

void make_cactus(builtin *b) {
    static const double heights[] = {5.5, 7.5, 3};
    static const int arms[] = {2, 4, 1};
    double height = heights[b->variant];
    cactus_stem(b, (vector[]){{0, 0, -0.4}, {0.02, 0, height / 2}, {0, 0, height}}, 3, 0.27);
    for (int k = 0; k < arms[b->variant]; k++) {
        vector out = around(0.4 + k * GOLDEN_ANGLE);
        vector start = scaled(up, height * builtin_random(b, 0.3, 0.52));
        vector points[] = {start, add_scaled(add_scaled(start, out, 0.5), up, 0.04),
                           add_scaled(add_scaled(start, out, 0.78), up, 0.25),
                           add_scaled(add_scaled(start, out, 0.88), up, 0.65),
                           add_scaled(add_scaled(start, out, 0.9), up,
                                      0.7 + height * builtin_random(b, 0.1, 0.28))};
        cactus_stem(b, points, COUNT_OF(points), 0.19);
    }
    b->parts[0].material.roughness = 0.75f;
}
