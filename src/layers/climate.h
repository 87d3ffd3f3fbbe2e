/* Climate and scatter rules that the CPU's scatter and the GPU's ground colour share. */
#ifndef LAYERS_CLIMATE_H
#define LAYERS_CLIMATE_H

#include "base/shared.h"

#ifdef GLSL
#define SCALAR float
#else
#include "base/maths.h"
#define SCALAR double
#endif

/* Where no relief says otherwise. */
#define PLAIN_MOISTURE 0.52
#define FLAT_SINE_OF_LATITUDE 0.66

/* Yearly means, in degrees Celsius. The lapse rate is the standard atmosphere's. */
#define EQUATOR_TEMPERATURE 27.0
#define TEMPERATE_COOLING 19.0
#define POLAR_COOLING 29.0
#define LAPSE_RATE 0.0065

FUNCTION SCALAR climate_temperature(SCALAR sine_of_latitude, SCALAR height) {
    SCALAR polar = sine_of_latitude * sine_of_latitude;
    return EQUATOR_TEMPERATURE - polar * (TEMPERATE_COOLING + POLAR_COOLING * polar * polar) -
           LAPSE_RATE * (height > 0.0 ? height : 0.0);
}

/* A coarse texel averages steep ground into a gentler slope, and this factor makes up for that. */
FUNCTION SCALAR slope_gain(SCALAR texel) {
    const SCALAR per_octave = 0.16;
    const SCALAR sharpest_texel = 40.0; /* metres */
    return 1.0 + per_octave * log2(1.0 + texel / sharpest_texel);
}

/* Noise from 0 to 1 with mean 1/2, for clumps. (x, y, z) lies in cell (i, j, k). */
FUNCTION SCALAR clump_noise(uint i, uint j, uint k, SCALAR x, SCALAR y, SCALAR z, uint seed) {
    SCALAR sum = 0.0;
    x = x * x * (3.0 - 2.0 * x);
    y = y * y * (3.0 - 2.0 * y);
    z = z * z * (3.0 - 2.0 * z);
    for (uint c = 0u; c < 8u; c++) {
        uint h = ((i + (c & 1u)) * 0x9e3779b1u) ^ ((j + ((c >> 1u) & 1u)) * 0x85ebca77u) ^
                 ((k + (c >> 2u)) * 0xc2b2ae3du + seed);
        h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
        h = (h ^ (h >> 13u)) * 0x297a2d39u;
        sum += ((c & 1u) != 0u ? x : 1.0 - x) * ((c & 2u) != 0u ? y : 1.0 - y) *
               ((c & 4u) != 0u ? z : 1.0 - z) * (h >> 24u);
    }
    return sum / 255.0;
}

#ifndef GLSL
/* With cells of size 1. */
static inline double clump_noise_at(vector p, uint32_t seed) {
    vector cell = {floor(p.x), floor(p.y), floor(p.z)};
    return clump_noise((uint32_t)(int64_t)cell.x, (uint32_t)(int64_t)cell.y,
                       (uint32_t)(int64_t)cell.z, p.x - cell.x, p.y - cell.y, p.z - cell.z, seed);
}
#endif

/* The factor on density, from 0 to 2 with mean 1, for the mix of three sizes of clump noise. */
FUNCTION SCALAR clump_factor(SCALAR broad, SCALAR middle, SCALAR fine, SCALAR clumping) {
    SCALAR t = (broad * 0.5 + middle * 0.33 + fine * 0.17 - 0.5) * 30.0;
    return 1.0 + clumping * (t < -1.0 ? -1.0 : t > 1.0 ? 1.0 : t);
}
#define CLUMP_BROAD 3.7
#define CLUMP_FINE 0.29
#define CLUMP_TURN_X 0.36, 0.48, -0.8
#define CLUMP_TURN_Y -0.8, 0.6, 0.0
#define CLUMP_TURN_Z 0.48, 0.64, 0.6

/* How far either way one plant's limits may lie from its layer's. */
#define TEMPERATURE_SPREAD 0.8
#define MOISTURE_SPREAD 0.025

#endif
