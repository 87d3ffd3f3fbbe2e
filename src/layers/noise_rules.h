/* Generator 2's noises. Like step_rules.h, which includes this, it is compiled as C and as GLSL. */
#ifndef LAYERS_NOISE_RULES_H
#define LAYERS_NOISE_RULES_H

#include "base/easing_rules.h"
#include "layers/landform_sizes.h"
#include "layers/step.h"

/* A register. */
STRUCT(field) {
    real value;
    real x, y, z; /* its gradient, a metre */
};

STRUCT(cell_place) {
    word cell_x, cell_y, cell_z;
    real x, y, z; /* 0 to 1 within the cell */
};

#ifdef GLSL
#define EVERY_CORNER(k) [[unroll]] for (uint k = 0u; k < 8u; k++)
#else
#define EVERY_CORNER(k) _Pragma("GCC unroll 8") for (uint k = 0u; (k) < 8u; (k)++)
#endif

FUNCTION real magnitude(real x) {
    return upper(x, -x);
}

FUNCTION field field_of(real value, real x, real y, real z) {
    field f;
    f.value = value;
    f.x = x;
    f.y = y;
    f.z = z;
    return f;
}
FUNCTION field level_field(real value) {
    return field_of(value, REAL(0.0), REAL(0.0), REAL(0.0));
}
/* A function of `f`, given its value and its derivative. */
FUNCTION field chained(field f, real value, real rate) {
    return field_of(value, f.x * rate, f.y * rate, f.z * rate);
}

FUNCTION word stirred(word h) {
    h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
    h = (h ^ (h >> 13u)) * 0x297a2d39u;
    return h ^ (h >> 16u);
}

/* Bits 0, 1 and 2 of a corner's number say whether it is the far one in x, y and z. */
#define IS_FAR(k, axis) ((((k) >> (axis)) & 1u) != 0u)

FUNCTION word corner_hash(cell_place p, uint k, uint seed) {
    return stirred((p.cell_x * 0x9e3779b1u + (IS_FAR(k, 0u) ? 0x9e3779b1u : 0u)) ^
                   (p.cell_y * 0x85ebca77u + (IS_FAR(k, 1u) ? 0x85ebca77u : 0u)) ^
                   (p.cell_z * 0xc2b2ae3du + (IS_FAR(k, 2u) ? 0xc2b2ae3du : 0u) + seed));
}

/* From a corner to the place, in cells. */
FUNCTION field from_corner(cell_place p, uint k) {
    return field_of(REAL(0.0), IS_FAR(k, 0u) ? p.x - 1.0 : p.x, IS_FAR(k, 1u) ? p.y - 1.0 : p.y,
                    IS_FAR(k, 2u) ? p.z - 1.0 : p.z);
}

/* A corner's weight, and its gradient in cells. The weights change only over the middle `span` of
 * the cell. */
FUNCTION field corner_weight(cell_place p, uint k, float span) {
    float rate = 1.0f / span;
    real u = span < 1.0f ? saturated((p.x - 0.5) * rate + 0.5) : p.x;
    real v = span < 1.0f ? saturated((p.y - 0.5) * rate + 0.5) : p.y;
    real w = span < 1.0f ? saturated((p.z - 0.5) * rate + 0.5) : p.z;
    real x = IS_FAR(k, 0u) ? quintic(u) : 1.0 - quintic(u);
    real y = IS_FAR(k, 1u) ? quintic(v) : 1.0 - quintic(v);
    real z = IS_FAR(k, 2u) ? quintic(w) : 1.0 - quintic(w);
    return field_of(x * y * z, quintic_slope(u) * (IS_FAR(k, 0u) ? rate : -rate) * (y * z),
                    quintic_slope(v) * (IS_FAR(k, 1u) ? rate : -rate) * (x * z),
                    quintic_slope(w) * (IS_FAR(k, 2u) ? rate : -rate) * (x * y));
}

/* Takes a gradient from a step's lattice to the world. */
FUNCTION field out_of_lattice(layer_step s, field f) {
    return field_of(f.value, s.x.x * f.x + s.y.x * f.y + s.z.x * f.z,
                    s.x.y * f.x + s.y.y * f.y + s.z.y * f.z,
                    s.x.z * f.x + s.y.z * f.y + s.z.z * f.z);
}

/* Takes a vector from the world to a step's lattice, and keeps its length. */
FUNCTION field into_lattice(layer_step s, field f) {
    return field_of(f.value, (s.x.x * f.x + s.x.y * f.y + s.x.z * f.z) * s.size,
                    (s.y.x * f.x + s.y.y * f.y + s.y.z * f.z) * s.size,
                    (s.z.x * f.x + s.z.y * f.y + s.z.z * f.z) * s.size);
}

FUNCTION real dot_of(field a, field b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Gradient noise (Perlin, 2002). Its gradient is in cells. */
FUNCTION field gradient_noise(cell_place p, uint seed) {
    field n = level_field(REAL(0.0));
    EVERY_CORNER(k) {
        word hash = corner_hash(p, k, seed);
        field tilt =
            field_of(REAL(0.0), hash_byte(hash, 0u), hash_byte(hash, 1u), hash_byte(hash, 2u));
        field weight = corner_weight(p, k, 1.0f);
        real rise = dot_of(tilt, from_corner(p, k));
        n.value += weight.value * rise;
        n.x += weight.value * tilt.x + weight.x * rise;
        n.y += weight.value * tilt.y + weight.y * rise;
        n.z += weight.value * tilt.z + weight.z * rise;
    }
    return n;
}

FUNCTION field block_noise(cell_place p, uint seed) {
    field n = level_field(REAL(0.0));
    EVERY_CORNER(k) {
        real top = hash_byte(corner_hash(p, k, seed), 0u) * BLOCK_GAIN;
        field weight = corner_weight(p, k, BLOCK_SIDE);
        n.value += weight.value * top;
        n.x += weight.x * top;
        n.y += weight.y * top;
        n.z += weight.z * top;
    }
    return n;
}

FUNCTION field styled_noise(cell_place p, uint seed, uint style) {
    if (style == NOISE_BLOCKS)
        return block_noise(p, seed);
    field n = gradient_noise(p, seed);
    if (style == NOISE_SMOOTH)
        return n;
    real gain = REAL(style == NOISE_RIDGES ? -FOLD_GAIN : FOLD_GAIN);
    real folded = root(n.value * n.value + FOLD_SOFTNESS * FOLD_SOFTNESS);
    return chained(n, (folded - FOLD_MEAN) * gain, n.value / folded * gain);
}

/* Three value noises, each from -1 to 1, in the gradient's place. */
FUNCTION field vector_noise(cell_place p, uint seed) {
    field n = level_field(REAL(0.0));
    EVERY_CORNER(k) {
        word hash = corner_hash(p, k, seed);
        real weight = corner_weight(p, k, 1.0f).value;
        n.x += weight * hash_byte(hash, 0u);
        n.y += weight * hash_byte(hash, 1u);
        n.z += weight * hash_byte(hash, 2u);
    }
    return n;
}

/* A point of the unit circle, or of its inside. */
STRUCT(phasor) {
    real cosine, sine;
};

/* Nearly, of so many turns. */
FUNCTION phasor phasor_of(real turns) {
    real t = turns - whole(turns + 0.5);
    real arch = 1.0 - t * t * 4.0;
    phasor wave;
    wave.cosine = arch * arch * 2.0 - 1.0667;
    wave.sine = t * arch * (1.0 + arch * 0.6) * 3.7;
    return wave;
}

/* Waves with `turns` a cell, blended between corners that each shift theirs by up to `shift` turns
 * (Tricard and others, 2019). It shrinks to 0 where they cancel. */
FUNCTION phasor phasor_noise(cell_place p, uint seed, field turns, float shift) {
    phasor sum;
    sum.cosine = REAL(0.0);
    sum.sine = REAL(0.0);
    EVERY_CORNER(k) {
        phasor own = phasor_of(dot_of(from_corner(p, k), turns) +
                               hash_byte(corner_hash(p, k, seed), 0u) * shift);
        real weight = corner_weight(p, k, 1.0f).value;
        sum.cosine += weight * own.cosine;
        sum.sine += weight * own.sine;
    }
    real even = 1.0 / root(sum.cosine * sum.cosine + sum.sine * sum.sine + 0.1);
    sum.cosine *= even;
    sum.sine *= even;
    return sum;
}

#endif
