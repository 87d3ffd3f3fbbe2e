/* Noise on the unit sphere is wound around storms, and thinned in the belts where air sinks. The
 * gains were chosen by eye, beside pictures from orbit. */
#include "sky/systems.h"

#define SIDE 1024
#define STORMS 26
#define OCTAVES 7
#define LONGEST_OCTAVE 3.2 /* cells a radius */
#define OCTAVE_RATIO 2.13
#define OCTAVE_GAIN 0.74
#define ZONAL_SQUASH 1.5 /* winds draw systems out from west to east */
#define WARP 0.13

/* In radii, radians, and the noise's own units. */
#define LEAST_STORM_RADIUS 0.09
#define MOST_STORM_RADIUS 0.24
#define STORM_TURN 4.0
#define STORM_CLOUD 0.12
#define STORM_REACH 3 /* of its radii */
#define LEAST_STORM_SINE 0.42
#define MOST_STORM_SINE 0.9

/* The equator and the storm tracks are cloudy, and the subtropics are clear. */
#define BELT_STRENGTH 0.17
#define BELT_WAVES 9.5 /* radians, from the equator to a pole */

typedef struct storm {
    vector eye;
    double radius;
} storm;

typedef struct systems {
    uint64_t seeds[OCTAVES];
    storm storms[STORMS];
} systems;

static double corner_value(uint64_t seed, int64_t x, int64_t y, int64_t z) {
    uint64_t key = (uint64_t)(x + y * 0x100000 + z * 0x10000000000);
    return (double)(int32_t)hash64(seed ^ key) * (1.0 / INT32_MAX);
}

/* From -1 to 1. */
static double value_noise(uint64_t seed, vector p) {
    vector cell = {floor(p.x), floor(p.y), floor(p.z)};
    vector w = {smoothstep(0, 1, p.x - cell.x), smoothstep(0, 1, p.y - cell.y),
                smoothstep(0, 1, p.z - cell.z)};
    double rows[4];
    for (int k = 0; k < 4; k++) {
        int64_t x = (int64_t)cell.x;
        int64_t y = (int64_t)cell.y + k % 2;
        int64_t z = (int64_t)cell.z + k / 2;
        rows[k] = mix(corner_value(seed, x, y, z), corner_value(seed, x + 1, y, z), w.x);
    }
    return mix(mix(rows[0], rows[1], w.y), mix(rows[2], rows[3], w.y), w.z);
}

/* Turns a direction about each storm's eye, and adds up their cloud. */
static vector wound(const systems *s, vector up, double *cloud) {
    for (const storm *own = s->storms; own < s->storms + STORMS; own++) {
        vector apart = subtract(up, own->eye);
        if (dot(apart, apart) > square(STORM_REACH * own->radius))
            continue;
        double radii2 = dot(apart, apart) / square(own->radius);
        double radii = sqrt(radii2);
        double fading = square(1 - radii / STORM_REACH);
        double angle = copysign(STORM_TURN, own->eye.z) * fading / (1 + radii2);
        vector along = scaled(own->eye, dot(up, own->eye));
        up = add_scaled(add_scaled(along, subtract(up, along), cos(angle)), cross(own->eye, up),
                        sin(angle));
        *cloud += STORM_CLOUD * fading;
    }
    return up;
}

static double cloudiness(void *user, grid_reader *reader, vector site) {
    (void)reader;
    /* A rotation that keeps each octave's lattice off the last one's. */
    static const basis turn = {{0.6, 0.64, 0.48}, {-0.8, 0.48, 0.36}, {0, -0.6, 0.8}};
    const systems *s = user;
    vector up = normalised(site);
    double sum = BELT_STRENGTH * cos(BELT_WAVES * fabs(up.z) * (1 - 0.2 * fabs(up.z)));
    vector p = wound(s, up, &sum);
    p = scaled((vector){p.x, p.y, p.z * ZONAL_SQUASH}, LONGEST_OCTAVE);
    double gain = OCTAVE_GAIN;
    for (uint64_t octave = 0; octave < OCTAVES; octave++) {
        p = from_basis(&turn, p);
        double value = value_noise(s->seeds[octave], p);
        sum += gain * value;
        p = scaled(add_scaled(p, turn.x, WARP * value), OCTAVE_RATIO);
        /* The finest are not wound, or they would be drawn into threads. */
        if (octave == OCTAVES / 2)
            p = scaled(between(normalised(p), up, 0.75), length(p));
        gain *= OCTAVE_GAIN;
    }
    return 0.5 + 0.3 * sum;
}

/* Replaces each value by the share of the map that is below it. */
static void spread_evenly(flat_map *m) {
    size_t count = (size_t)m->side * m->side;
    size_t counts[UINT8_MAX + 1] = {0};
    for (size_t k = 0; k < count; k++)
        counts[m->texels[k]]++;
    uint8_t ranks[UINT8_MAX + 1];
    size_t below = 0;
    for (size_t value = 0; value <= UINT8_MAX; value++) {
        ranks[value] = byte_from_unit((float)(2 * below + counts[value]) / (float)(2 * count));
        below += counts[value];
    }
    for (size_t k = 0; k < count; k++)
        m->texels[k] = ranks[m->texels[k]];
}

trl_status systems_make(flat_map *m, surface *ground, uint32_t seed, trl_error *error) {
    systems s;
    for (uint64_t octave = 0; octave < OCTAVES; octave++)
        s.seeds[octave] = hash_pair(seed, octave);
    uint64_t random = seed;
    for (int k = 0; k < STORMS; k++) {
        double sine = random_between(&random, LEAST_STORM_SINE, MOST_STORM_SINE);
        double longitude = 2 * PI * (k + random_unit(&random)) / STORMS;
        double cosine = sqrt(1 - sine * sine);
        s.storms[k].eye =
            (vector){cosine * cos(longitude), cosine * sin(longitude), k % 2 ? sine : -sine};
        s.storms[k].radius = random_between(&random, LEAST_STORM_RADIUS, MOST_STORM_RADIUS);
    }
    TRY(flat_map_of_globe(m, ground, SIDE, cloudiness, &s, error));
    spread_evenly(m);
    return TRL_OK;
}
