/* A boulder: a ball cut by planes, with its edges worn and its faces roughened. */
#include "props/builtin.h"

#include "layers/climate.h"

#define CUTS 26
#define STEPS 16

typedef struct stone {
    vector cuts[CUTS]; /* each plane's normal over its distance */
    vector stretch;
    uint32_t seed;
} stone;

static vector stone_point(const stone *s, vector direction) {
    direction = normalised(direction);
    double sum = 1, rough = 0;
    for (int k = 0; k < CUTS; k++)
        sum += pow(greater(0, dot(direction, s->cuts[k])), 28);
    for (int octave = 0; octave < 3; octave++) {
        vector p = scaled(add(direction, (vector){3, 3, 3}), ldexp(2.3, octave));
        rough +=
            ldexp(0.11, -octave) * (clump_noise((uint32_t)p.x, (uint32_t)p.y, (uint32_t)p.z,
                                                fmod(p.x, 1), fmod(p.y, 1), fmod(p.z, 1), s->seed) -
                                    0.5);
    }
    vector p = scaled(direction, pow(sum, -1.0 / 28) + rough);
    return (vector){p.x * s->stretch.x, p.y * s->stretch.y, (p.z + 0.3) * s->stretch.z};
}

void make_rock(builtin *b) {
    static const vector stretches[] = {{1.15, 0.9, 0.85}, {1.45, 1.0, 0.6}, {0.9, 0.85, 1.0}};
    static const vector axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    stone s = {.stretch = stretches[b->variant], .seed = b->variant};
    for (int k = 0; k < CUTS; k++) {
        vector normal = random_direction(&b->random);
        s.cuts[k] = scaled(normal, 1 / builtin_random(b, 0.6, 0.92));
    }
    for (int face = 0; face < 6; face++) {
        double sign = face < 3 ? 1 : -1;
        basis frame = {scaled(axes[(face + 1) % 3], sign), axes[(face + 2) % 3],
                       scaled(axes[face % 3], sign)};
        for (int row = 0; row <= STEPS; row++)
            for (int column = 0; column <= STEPS; column++) {
                vector direction = normalised(from_basis(
                    &frame, (vector){2.0 * column / STEPS - 1, 2.0 * row / STEPS - 1, 1}));
                vector p = stone_point(&s, direction), east = perpendicular(direction);
                vector normal = cross(
                    subtract(stone_point(&s, add_scaled(direction, east, 0.02)), p),
                    subtract(stone_point(&s, add_scaled(direction, cross(direction, east), 0.02)),
                             p));
                double shade = mix(0.6, 1, smoothstep(-0.05, 0.4, p.z));
                builtin_vertex(b, &b->parts[0], p, normal, (double)column / STEPS + face * 0.37,
                               (double)row / STEPS, (vector){shade, shade, shade});
            }
        builtin_sheet(b, &b->parts[0], STEPS + 1, STEPS + 1);
    }
    b->parts[0].material.roughness = 0.92f;
    b->parts[0].painted = PAINTING_STONE;
}
