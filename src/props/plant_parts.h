/* What the built-in plants are made of. Wood goes in a model's first part, and leaves in its
 * second. Leaves take their normals from the shape of the crown, and their vertex colours darken
 * toward its inside, which stands in for the light that other leaves block. */
#ifndef PROPS_PLANT_PARTS_H
#define PROPS_PLANT_PARTS_H

#include "props/builtin.h"

#define GOLDEN_ANGLE 2.399963229728653

static const vector up = {0, 0, 1};

static inline vector grey(double value) {
    return (vector){value, value, value};
}

static inline vector around(double angle) {
    return (vector){cos(angle), sin(angle), 0};
}

/* Gives it a leaf's material. */
void leafy(builtin_part *part, float cutoff);
void tint_part(builtin_part *part, vector tint);

/* A tube through `count` points. */
void limb(builtin *b, const vector *points, const double *radii, uint32_t count, uint32_t sides);

typedef struct crown {
    vector centre;
    double radius, card;
    int cards;       /* at each twig's end */
    double rise;     /* how much its branches bend upward */
    double flatness; /* of its sprays, from 0 to 1 */
} crown;

void leaf_cards(builtin *b, const crown *c, vector twig);

/* It forks `depth` more times, and the last two bear leaves. */
void branch(builtin *b, const crown *c, vector start, vector direction, double reach, double radius,
            int depth);

/* Bark and broad leaves, in the variant's shade of green. */
void dress(builtin *b);

/* A palm's or a fern's leaf. Angles are radians. */
typedef struct feather_shape {
    vector root, colour;
    double angle, pitch, droop;
    double length, half_width;
    double arch; /* how far its edges hang, for their width */
    uint32_t rows;
} feather_shape;

void feather(builtin *b, builtin_part *part, const feather_shape *f);

#endif
