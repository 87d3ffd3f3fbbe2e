/* Generator 1's octaves. Only arithmetic that rounds alike on every machine may be used here. */
#include "surface/relief.h"

#include "base/lanes.h"

#include <string.h>

#define FINEST_GRAIN 0.125

typedef struct builder {
    relief *made;
    uint64_t random;
} builder;

/* Each lattice is turned at random, so that no two octaves line up. */
static relief_octave *append(builder *b, uint32_t kind, double size, double calm, double rough,
                             double wet) {
    vector x = random_direction(&b->random), y = normalised(cross(x, random_direction(&b->random)));
    vector rows[3] = {x, y, cross(x, y)};
    vec4 stored[3];
    for (int k = 0; k < 3; k++)
        stored[k] = (vec4){(float)(rows[k].x / size), (float)(rows[k].y / size),
                           (float)(rows[k].z / size), 0};
    /* Per kind: the largest value of its noise, and its narrowest feature in cells. */
    static const double peak[OCTAVE_KINDS] = {0, 0, 2.0, 0.9, 2.0, 0.9};
    static const double narrowest[OCTAVE_KINDS] = {1, 1, 0.05, 0.2, 0.01, 1.5};
    relief *r = b->made;
    r->limits[r->count] = (relief_limit){(calm + rough) * peak[kind], size * narrowest[kind]};
    r->low -= r->limits[r->count].swing;
    r->high += r->limits[r->count].swing;
    relief_octave *o = &r->octaves[r->count++];
    *o = (relief_octave){
        stored[0],    stored[1],  stored[2], (float)size,        (float)calm,
        (float)rough, (float)wet, 0,         (float)ilogb(size), (uint32_t)hash64(b->random),
        kind};
    return o;
}

/* `weights` has the first octave's amplitudes and `falls` their ratios, for continent, belts, hills
 * and moisture. The shape turns a unit of them into at most `gain` metres. */
static void add_fields(builder *b, double size, int count, const double weights[4],
                       const double falls[4], double gain) {
    double w[4];
    memcpy(w, weights, sizeof w);
    for (int k = 0; k < count; k++) {
        append(b, OCTAVE_FIELDS, ldexp(size, -k), w[0], w[1], w[3])->style = (float)w[2];
        b->made->limits[b->made->count - 1] =
            (relief_limit){gain * (w[0] + w[1] + w[2]), ldexp(size, -k) / 8};
        for (int field = 0; field < 4; field++)
            w[field] *= falls[field];
    }
}

static void add_shape(builder *b, uint32_t shape, double scale, double low, double high) {
    relief *r = b->made;
    append(b, OCTAVE_SHAPE, r->octaves[r->count - 1].size, scale, 0, 0)->seed = shape;
    r->shaped = r->count;
    r->low = low * scale;
    r->high = high * scale;
}

/* Amplitudes are in cell sizes. Returns the size of the next octave. */
static double add_run(builder *b, uint32_t kind, double size, double smallest, double calm,
                      double rough, double wet) {
    int k = 0;
    for (; ldexp(size, -k) >= smallest && b->made->count < RELIEF_MAX_OCTAVES; k++)
        append(b, kind, ldexp(size, -k), calm * ldexp(size, -k), rough * ldexp(size, -k), wet);
    return ldexp(size, -k);
}

static void add_eroded(builder *b, double size, double smallest) {
    size = add_run(b, OCTAVE_GULLIES, size, size / 4, 0.001, 0.066, 0.035);
    size = add_run(b, OCTAVE_GULLIES, size, size / 2, 0.001, 0.05, 0.035);
    size = add_run(b, OCTAVE_GULLIES, size, smallest, 0.001, 0.026, 0.02);
    uint32_t first = b->made->count;
    add_run(b, OCTAVE_GRAIN, size, FINEST_GRAIN, 0.028, 0.15, 0.05);
    b->made->octaves[first].style = 1;
}

/* A body smaller than the Earth gets the same landscape in miniature. */
static double scale_for(const trl_body *body, double radius) {
    return body_is_flat(body) ? 1 : lesser(1, body->radius / radius);
}

static void earthlike(builder *b) {
    double s = scale_for(&b->made->body, TRL_EARTH_RADIUS);
    add_fields(b, 4096e3 * s, 2, (double[]){0.62, 0.2, 0.25, 0.14}, (double[]){0.72, 2.2, 1.3, 1.1},
               12000 * s);
    add_fields(b, 1024e3 * s, 5, (double[]){0.26, 0.36, 0.36, 0.12},
               (double[]){0.56, 0.5, 0.72, 0.78}, 12000 * s);
    add_shape(b, SHAPE_EARTH, s, -5200, 3900);
    append(b, OCTAVE_HILLS, 40e3 * s, 70 * s, 1700 * s, 0.04);
    append(b, OCTAVE_HILLS, 17e3 * s, 30 * s, 4000 * s, 0.04)->style = 1;
    append(b, OCTAVE_HILLS, 7.5e3 * s, 15 * s, 3300 * s, 0.04)->style = -1;
    append(b, OCTAVE_HILLS, 3.6e3 * s, 14 * s, 1000 * s, 0.04)->style = -1;
    add_eroded(b, 3000 * s, 40 * s);
}

static void island(builder *b) {
    add_fields(b, 6000, 3, (double[]){0.7, 0.7, 0, 0.1}, (double[]){0.55, 0.5, 0, 0.7}, 500);
    add_shape(b, SHAPE_ISLAND, 1, -400, 790);
    /* The outline adds bends of its own. */
    b->made->limits[b->made->count - 1] = (relief_limit){600, 1500};
    append(b, OCTAVE_HILLS, 1500, 22, 380, 0.04);
    append(b, OCTAVE_HILLS, 1400, 12, 620, 0.04)->style = -1;
    add_eroded(b, 800, 20);
}

static void moonlike(builder *b) {
    double s = scale_for(&b->made->body, TRL_MOON_RADIUS);
    add_fields(b, 1400e3 * s, 3, (double[]){0.6, 0.6, 0, 0.2}, (double[]){0.55, 0.6, 0, 0.8},
               8000 * s);
    add_shape(b, SHAPE_MOON, s, -2100, 2600);
    /* Large craters are shallow for their width, and the young lowlands have few of them. */
    double size = 300e3 * s;
    static const double depths[] = {0.012, 0.022, 0.038, 0.06, 0.08, 0.085};
    for (size_t k = 0; k < sizeof depths / sizeof *depths; k++)
        size = add_run(b, OCTAVE_CRATERS, size, size, 0, depths[k], 1.2);
    size = add_run(b, OCTAVE_CRATERS, size, 1, 0.05, 0.02, 0.8);
    add_run(b, OCTAVE_GRAIN, size * 2, FINEST_GRAIN, 0.045, 0, 0.06);
}

void relief_tables(trl_relief kind, const trl_body *body, uint32_t seed, relief *land,
                   relief *detail) {
    *land = (relief){.body = *body, .lanes = processor_lanes()};
    *detail = *land;
    if (kind == TRL_RELIEF_NONE)
        return;
    builder b = {land, hash_pair(seed, 1)};
    if (kind == TRL_RELIEF_EARTHLIKE)
        earthlike(&b);
    else if (kind == TRL_RELIEF_MOONLIKE)
        moonlike(&b);
    else if (kind == TRL_RELIEF_ISLAND)
        island(&b);

    b = (builder){detail, hash_pair(seed, 2)};
    if (kind == TRL_RELIEF_MOONLIKE) {
        add_run(&b, OCTAVE_CRATERS, 8192, 1, 0.04, 0, 0.8);
        add_run(&b, OCTAVE_GRAIN, 1, FINEST_GRAIN, 0.045, 0, 0.06);
    } else if (kind == TRL_RELIEF_DETAIL) {
        /* Gentle, so that it neither floods a coast nor tilts a town. */
        add_run(&b, OCTAVE_GRAIN, 64, 16, 0.012, 0, 0.05);
        add_run(&b, OCTAVE_GRAIN, 8, FINEST_GRAIN, 0.022, 0, 0.05);
    } else {
        add_run(&b, OCTAVE_GRAIN, 8192, 512, 0.03, 0, 0.05);
        add_run(&b, OCTAVE_GRAIN, 256, FINEST_GRAIN, 0.045, 0, 0.05);
    }
}
