/* Generator 1: the one definition of invented ground. It is compiled with `real` as a double, as
 * vectors of doubles or floats, and as a GLSL float, so it has no branch that depends on the place.
 *
 * The includer defines `real`, `word` (32 unsigned bits), REAL(x), and whole, root, lower, upper
 * and real_of. Past OCTAVE_SHAPE, octaves only add to the height. That lets a shader start from a
 * state interpolated over its chunk, with heights measured from a `datum` near by, and lose no
 * precision.
 *
 * Users build on this ground: a change that moves it belongs in a new generator. */
#include "base/easing_rules.h"
#include "surface/relief_octave.h"

STRUCT(relief_state) {
    real height;
    real slope_x, slope_y,
        slope_z; /* steers gullies. Before OCTAVE_SHAPE: continent, belts, hills */
    real rugged; /* 0 on plains, 1 in high mountains */
    real moisture;
    real crest; /* -1 in a gully, +1 on a ridge; on a moon, fresh ejecta */
    real room;  /* how much of the slope is still free for finer gullies */
};

STRUCT(relief_place) {
    real up_x, up_y, up_z;
    real x, y;   /* the site, which only the island's outline needs */
    real datum;  /* add it to a state's height for the true one */
    real cutoff; /* log2 of a size in metres: grain as large as that is left out */
};

STRUCT(lattice_point) {
    word cell_x, cell_y, cell_z;
    real x, y, z; /* 0 to 1 within the cell */
#ifdef SHARES_CORNERS
    const double(*bytes)[4]; /* each corner's, if all the lanes lie in one cell; or NULL */
#endif
};

STRUCT(lattice_corner) {
    word hash;
    real x, y, z; /* from the corner to the point */
    real weight;
    real weight_x, weight_y, weight_z; /* its gradient */
#ifdef SHARES_CORNERS
    const double *bytes;
#endif
};

#define RAMP(from, to, x) quintic(saturated(((x) - (from)) * (1.0 / ((to) - (from)))))

FUNCTION real corner_byte(lattice_corner c, uint k) {
#ifdef SHARES_CORNERS
    if (c.bytes)
        return REAL(c.bytes[k]);
#endif
    return hash_byte(c.hash, k);
}

FUNCTION lattice_corner corner_of(lattice_point p, uint k, uint seed) {
    bool far_x = (k & 1u) != 0u, far_y = (k & 2u) != 0u, far_z = (k & 4u) != 0u;
    lattice_corner c;
    word h = (p.cell_x * 0x9e3779b1u + (far_x ? 0x9e3779b1u : 0u)) ^
             (p.cell_y * 0x85ebca77u + (far_y ? 0x85ebca77u : 0u)) ^
             (p.cell_z * 0xc2b2ae3du + (far_z ? 0xc2b2ae3du : 0u) + seed);
    h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
    h = (h ^ (h >> 13u)) * 0x297a2d39u;
    c.hash = h ^ (h >> 16u);
#ifdef SHARES_CORNERS
    c.bytes = p.bytes ? p.bytes[k] : NULL;
#endif
    c.x = far_x ? p.x - 1.0 : p.x;
    c.y = far_y ? p.y - 1.0 : p.y;
    c.z = far_z ? p.z - 1.0 : p.z;
    real x = far_x ? quintic(p.x) : 1.0 - quintic(p.x);
    real y = far_y ? quintic(p.y) : 1.0 - quintic(p.y);
    real z = far_z ? quintic(p.z) : 1.0 - quintic(p.z);
    c.weight = x * y * z;
    c.weight_x = (far_x ? quintic_slope(p.x) : -quintic_slope(p.x)) * (y * z);
    c.weight_y = (far_y ? quintic_slope(p.y) : -quintic_slope(p.y)) * (x * z);
    c.weight_z = (far_z ? quintic_slope(p.z) : -quintic_slope(p.z)) * (x * y);
    return c;
}

FUNCTION real corner_ramp(lattice_corner c) {
    return corner_byte(c, 0u) * c.x + corner_byte(c, 1u) * c.y + corner_byte(c, 2u) * c.z;
}

#ifdef GLSL
#define EACH_CORNER(k) [[unroll]] for (uint k = 0u; k < 8u; k++)
#else
#define EACH_CORNER(k) _Pragma("GCC unroll 8") for (uint k = 0u; (k) < 8u; (k)++)
#endif

FUNCTION relief_state add_fields(relief_state s, relief_octave o, lattice_point p) {
    EACH_CORNER(k) {
        lattice_corner c = corner_of(p, k, o.seed);
        s.slope_x += c.weight * corner_byte(c, 0u) * o.calm;
        s.slope_y += c.weight * corner_byte(c, 1u) * o.rough;
        s.slope_z += c.weight * corner_byte(c, 2u) * o.style;
        s.moisture += c.weight * corner_byte(c, 3u) * o.wet;
    }
    return s;
}

FUNCTION relief_state shape_earth(relief_state s, relief_place at) {
    real land = s.slope_x - 0.06, inland = RAMP(-0.06, 0.14, land);
    real belt = 1.0 - RAMP(0.0, 0.26, root(s.slope_y * s.slope_y + 0.0002));
    real range = belt * RAMP(-0.45, 0.2, s.slope_z) * inland;
    real hills = RAMP(-0.25, 0.75, s.slope_z) * RAMP(-0.2, 0.05, land) * 0.32;
    s.rugged = range + (hills + 0.025) * (1.0 - range);
    s.height = land * 900.0 - RAMP(-0.07, -0.3, land) * 3500.0 + range * range * 800.0 +
               s.rugged * RAMP(-0.05, 0.2, land) * 1300.0;
    /* Wet at the equator and in the westerlies, dry under the subtropical highs and far inland. */
    real polar = at.up_z * at.up_z;
    real dry_belt = RAMP(0.02, 0.15, polar) * RAMP(0.48, 0.2, polar);
    /* Until the hills are resolved, this tells the ground's colour where the peaks are. */
    s.crest = range * 1.5;
    s.moisture += 0.72 - dry_belt * 0.42 - RAMP(0.05, 0.8, land) * 0.22 + range * 0.1;
    return s;
}

FUNCTION relief_state shape_moon(relief_state s) {
    real highland = RAMP(-0.42, -0.22, s.slope_x);
    s.rugged = 0.22 + highland * 0.78;
    s.height = s.slope_y * 1800.0 * s.rugged + highland * 1900.0 - 1500.0;
    s.moisture = highland + s.moisture * 0.5; /* here, how pale the dust is */
    return s;
}

FUNCTION relief_state shape_island(relief_state s, relief_place at) {
    real out_from_middle = root(at.x * at.x + at.y * at.y + 1000000.0) * (1.0 / 5500.0);
    real land = 1.0 - lower(out_from_middle, REAL(4.0)) + s.slope_x * 0.4;
    real core = RAMP(-0.05, 1.0, land + s.slope_y * 0.25);
    s.rugged = 0.08 + RAMP(-0.25, 0.75, land + s.slope_y * 0.25) * 0.92;
    s.height = land * 110.0 + core * 620.0;
    s.moisture += 0.66;
    return s;
}

FUNCTION relief_state add_shape(relief_state s, relief_octave o, relief_place at) {
    if (o.seed == SHAPE_EARTH)
        s = shape_earth(s, at);
    else if (o.seed == SHAPE_MOON)
        s = shape_moon(s);
    else
        s = shape_island(s, at);
    s.height = s.height * o.calm - at.datum;
    s.slope_x = REAL(0.0);
    s.slope_y = REAL(0.0);
    s.slope_z = REAL(0.0);
    s.room = REAL(1.0);
    return s;
}

/* Each lattice corner has a ball, and where the ground cuts it lies a crater with its ejecta. */
FUNCTION relief_state add_craters(relief_state s, relief_octave o, lattice_point p,
                                  relief_place at) {
    real up_x = (o.x.x * at.up_x + o.x.y * at.up_y + o.x.z * at.up_z) * o.size;
    real up_y = (o.y.x * at.up_x + o.y.y * at.up_y + o.y.z * at.up_z) * o.size;
    real up_z = (o.z.x * at.up_x + o.z.y * at.up_y + o.z.z * at.up_z) * o.size;
    real sum = REAL(0.0), share = saturated(at.cutoff - o.log_size);
    EACH_CORNER(k) {
        lattice_corner c = corner_of(p, k, o.seed);
        real x = c.x + corner_byte(c, 0u) * 0.36, y = c.y + corner_byte(c, 1u) * 0.36,
             z = c.z + corner_byte(c, 2u) * 0.36;
        real above = x * up_x + y * up_y + z * up_z;
        real reach2 = upper(0.4 - above * above, REAL(0.0));
        /* The squared distance from the middle, with the rim at 1 and the ejecta's end at 4. */
        real r2 = (x * x + y * y + z * z - above * above) * 4.0 / (reach2 + 0.000001);
        real young = corner_byte(c, 3u) * 0.5 + 0.5;
        young = young * young * young;
        real outer = saturated((4.0 - r2) * (1.0 / 3.0) * 0.75), fade = outer * outer * outer;
        real soft = 0.5 - young * 0.42, inside = 1.0 - r2;
        real bowl = (inside + root(inside * inside + soft * soft)) * 0.5 * saturated(fade * 2.4);
        real depth = reach2 * 2.5 * (0.2 + young * 0.8);
        sum += (fade * 0.62 - bowl * bowl * (0.7 - 0.45 * bowl) - bowl * 0.95) * depth;
        s.crest += fade * young * young * young * reach2 * o.wet * share;
    }
    s.height += sum * (o.calm + o.rough * s.rugged) * share;
    return s;
}

FUNCTION relief_state add_hills(relief_state s, relief_octave o, lattice_point p) {
    real n = REAL(0.0), x = REAL(0.0), y = REAL(0.0), z = REAL(0.0);
    EACH_CORNER(k) {
        lattice_corner c = corner_of(p, k, o.seed);
        real ramp = corner_ramp(c);
        n += c.weight * ramp;
        x += c.weight * corner_byte(c, 0u) + c.weight_x * ramp;
        y += c.weight * corner_byte(c, 1u) + c.weight_y * ramp;
        z += c.weight * corner_byte(c, 2u) + c.weight_z * ramp;
        s.moisture += c.weight * corner_byte(c, 3u) * o.wet;
    }
    real amplitude = (o.calm + o.rough * s.rugged) * (0.3 + s.room * 0.7), gain = amplitude;
    if (o.style != 0.0) {
        real creased = root(n * n + 0.002);
        gain = amplitude * o.style * n / creased;
        n = (creased - 0.16) * o.style;
        /* Valley floors stay smooth and damp. */
        real side = upper(RAMP(0.03, 0.25, creased), REAL(-o.style));
        s.room *= 0.15 + side * 0.85;
        s.moisture += (1.0 - side) * 0.07;
    }
    s.height += n * amplitude;
    s.crest = s.crest * 0.5 + n * 2.0;
    s.slope_x += (o.x.x * x + o.y.x * y + o.z.x * z) * gain;
    s.slope_y += (o.x.y * x + o.y.y * y + o.z.y * z) * gain;
    s.slope_z += (o.x.z * x + o.y.z * y + o.z.z * z) * gain;
    return s;
}

/* Waves across the slope, blended between lattice corners as in Gabor noise (Lagae et al., 2009).
 * Their own sides steer the next octave. On level ground they give way to the crest or hollow that
 * is already there, which sharpens it. */
FUNCTION relief_state add_gullies(relief_state s, relief_octave o, lattice_point p,
                                  relief_place at) {
    real across_x = at.up_y * s.slope_z - at.up_z * s.slope_y;
    real across_y = at.up_z * s.slope_x - at.up_x * s.slope_z;
    real across_z = at.up_x * s.slope_y - at.up_y * s.slope_x;
    real steep2 = across_x * across_x + across_y * across_y + across_z * across_z;
    real level2 = 0.0001 + s.rugged * s.rugged * 0.012, unit = 1.0 / root(steep2 + level2);
    real turns = unit * o.size * 0.85;
    real turn_x = (o.x.x * across_x + o.x.y * across_y + o.x.z * across_z) * turns;
    real turn_y = (o.y.x * across_x + o.y.y * across_y + o.y.z * across_z) * turns;
    real turn_z = (o.z.x * across_x + o.z.y * across_y + o.z.z * across_z) * turns;
    real wave = REAL(0.0), side = REAL(0.0);
    EACH_CORNER(k) {
        lattice_corner c = corner_of(p, k, o.seed);
        real phase = c.x * turn_x + c.y * turn_y + c.z * turn_z + corner_byte(c, 0u) * 0.3;
        real t = phase - whole(phase + 0.5), arch = 1.0 - t * t * 4.0;
        wave += c.weight * (arch * arch * 2.0 - 1.0667);
        side += c.weight * t * arch * (1.0 + arch * 0.6) * 3.7;
        s.moisture += c.weight * corner_byte(c, 3u) * o.wet;
    }
    real even = 1.0 / root(wave * wave + side * side + 0.16);
    real share = steep2 * unit * unit * (0.2 + s.room * 0.8);
    real amplitude = o.calm + o.rough * s.rugged;
    s.crest = s.crest / root(1.0 + s.crest * s.crest * 0.25) * (1.0 - share) + wave * even * share;
    s.height += s.crest * amplitude;
    real gain = -side * even * share * amplitude * unit * (5.5 / o.size);
    s.slope_x += across_x * gain;
    s.slope_y += across_y * gain;
    s.slope_z += across_z * gain;
    s.moisture -= s.crest * o.wet * 0.6;
    return s;
}

FUNCTION relief_state add_grain(relief_state s, relief_octave o, lattice_point p, relief_place at) {
    if (o.style != 0.0) {
        /* Only steep ground is craggy. */
        real steep2 = s.slope_x * s.slope_x + s.slope_y * s.slope_y + s.slope_z * s.slope_z;
        s.rugged *= RAMP(0.1, 1.3, steep2);
    }
    real n = REAL(0.0);
    EACH_CORNER(k) {
        lattice_corner c = corner_of(p, k, o.seed);
        n += c.weight * corner_ramp(c);
    }
    n *= saturated(at.cutoff - o.log_size);
    s.height += n * (o.calm + o.rough * s.rugged);
    s.moisture += n * o.wet;
    return s;
}

#ifndef GLSL
FUNCTION relief_state add_octave(relief_state s, const relief_octave *o, lattice_point p,
                                 relief_place at) {
    switch (o->kind) {
    case OCTAVE_FIELDS:
        return add_fields(s, *o, p);
    case OCTAVE_SHAPE:
        return add_shape(s, *o, at);
    case OCTAVE_CRATERS:
        return add_craters(s, *o, p, at);
    case OCTAVE_HILLS:
        return add_hills(s, *o, p);
    case OCTAVE_GULLIES:
        return add_gullies(s, *o, p, at);
    default:
        return add_grain(s, *o, p, at);
    }
}
#endif
