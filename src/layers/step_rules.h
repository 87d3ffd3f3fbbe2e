/* Generator 2: the one definition of what a step does. It is compiled with `real` as a double, as
 * vectors of doubles, and as a GLSL float, so no result hangs on a branch that depends on the
 * place. The includer defines what base/double_lanes.h does.
 *
 * Users build on this ground: a change that moves it belongs in a new generator. */
#ifndef LAYERS_STEP_RULES_H
#define LAYERS_STEP_RULES_H

#include "layers/crater_rules.h"

FUNCTION field plus(field a, field b) {
    return field_of(a.value + b.value, a.x + b.x, a.y + b.y, a.z + b.z);
}
FUNCTION field times(field f, real factor) {
    return chained(f, f.value * factor, factor);
}
FUNCTION field product(field a, field b) {
    return field_of(a.value * b.value, a.x * b.value + b.x * a.value, a.y * b.value + b.y * a.value,
                    a.z * b.value + b.z * a.value);
}
FUNCTION field cross_of(field a, field b) {
    return field_of(REAL(0.0), a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* `cutoff` is the logarithm of the cells of any measured ground. */
FUNCTION real step_share(layer_step s, real cutoff) {
    if ((s.flags & STEP_FADES) == 0u)
        return REAL(1.0);
    return saturated(cutoff - s.more.w);
}

/* ---- Steps that read a lattice ---- */

/* Waves across the slope, whose own sides steer the next step's. They are as deep as the ground is
 * steep. On a crest or in a hollow of those before, they give way to that, which sharpens it. */
FUNCTION field gullies(layer_step s, cell_place p, field up, field ground, field so_far,
                       real mask) {
    field level = cross_of(up, ground);
    real steep2 = dot_of(level, level);
    real amplitude = (root((steep2 + 0.0004) / (1.0 + 2.0 * steep2)) - 0.019) * s.amount;

    field across = cross_of(up, plus(ground, times(so_far, mask)));
    real across2 = dot_of(across, across);
    real unit = 1.0 / root(across2 + LEVEL_SLOPE * LEVEL_SLOPE);
    phasor wave = phasor_noise(p, s.seed, times(into_lattice(s, across), unit * GULLY_TURNS), 0.3f);
    real share = across2 * unit * unit;
    real before = so_far.value / root(so_far.value * so_far.value +
                                      s.size * s.size * (BEFORE_SOFTNESS * BEFORE_SOFTNESS));
    return chained(across, (before + (wave.cosine - before) * share) * amplitude,
                   -wave.sine * share * amplitude * unit * GULLY_SIDES / s.size);
}

/* A cusp at the crest, and a steeper side after it, from 0 to about 1. */
FUNCTION real dune_profile(real cosine, real sine) {
    real leaning = cosine * (1.0 - DUNE_LEAN * DUNE_LEAN) /
                   (1.0 + DUNE_LEAN * DUNE_LEAN - sine * (2.0 * DUNE_LEAN));
    return 1.0 - root(upper(0.5 - 0.53 * leaning, REAL(0.0)) * 0.97 + 0.001);
}

FUNCTION field dunes(layer_step s, cell_place p, field up) {
    field east = field_of(REAL(0.0), s.more.z - up.y, up.x, REAL(0.0));
    field wind = plus(times(east, REAL(s.more.x)), times(cross_of(up, east), REAL(s.more.y)));
    wind = times(wind, 1.0 / root(dot_of(wind, wind) + 0.01));
    phasor wave = phasor_noise(p, s.seed, times(into_lattice(s, wind), REAL(DUNES_IN_CELL)), 0.5f);
    real here = dune_profile(wave.cosine, wave.sine);
    /* A fiftieth of a turn later. */
    real later = dune_profile(wave.cosine * 0.992 - wave.sine * 0.125,
                              wave.sine * 0.992 + wave.cosine * 0.125);
    return chained(wind, here, (later - here) * (50.0 * DUNES_IN_CELL) / s.size);
}

/* ---- Functions of one value. In what they give, the gradient's x is their derivative. ---- */

/* 0 and then `t`, with the corner rounded over `radius` each way. */
FUNCTION field hinge(real t, float radius) {
    real q = saturated((t + radius) * (0.5f / radius));
    return field_of(q * q * radius + upper(t - radius, REAL(0.0)), q, REAL(0.0), REAL(0.0));
}

FUNCTION field rounded_ramp(layer_step s, real t) {
    t = lower(t, REAL(1.0) + s.more.y);
    return plus(hinge(t, s.more.x), times(hinge(t - 1.0, s.more.y), REAL(-1.0)));
}

/* What to add to `t` to make steps of it. Each has a riser of its own width and place. */
FUNCTION field terrace(layer_step s, real t) {
    word hash = stirred(word_of(whole(t)) * 0x9e3779b1u + s.seed);
    real f = t - whole(t);
    real width =
        NARROWEST_RISER + (hash_byte(hash, 0u) * 0.5 + 0.5) * (WIDEST_RISER - NARROWEST_RISER);
    real u = saturated((f - (hash_byte(hash, 1u) * 0.4 + 0.5) * (1.0 - width)) / width);
    return field_of((quintic(u) - f) * RISER_SHARE, (quintic_slope(u) / width - 1.0) * RISER_SHARE,
                    REAL(0.0), REAL(0.0));
}

FUNCTION field bed(layer_step s, real t) {
    word number = word_of(whole(t)) * 0x9e3779b1u + s.seed;
    real own = hash_byte(stirred(number), 0u);
    real rise = hash_byte(stirred(number + 0x9e3779b1u), 0u) - own;
    real u = saturated((t - whole(t)) * (1.0 / BED_EDGE));
    return field_of(own + rise * quintic(u), rise * quintic_slope(u) * (1.0 / BED_EDGE), REAL(0.0),
                    REAL(0.0));
}

FUNCTION field pointwise(layer_step s, field from, field by) {
    real t = (from.value - s.origin) * s.scale;
    field f = field_of(t, REAL(1.0), REAL(0.0), REAL(0.0));
    if (s.op == OP_RAMP)
        f = rounded_ramp(s, t);
    else if (s.op == OP_TERRACES)
        f = terrace(s, t);
    else if (s.op == OP_STRATA)
        f = bed(s, t);
    return product(chained(from, f.value * s.amount, f.x * s.amount * s.scale), by);
}

/* ---- Places ---- */

/* Of an angle from 0 to 90 (Abramowitz and Stegun, 4.4.46). */
FUNCTION real degrees_of(real sine, real cosine) {
    real sum = ((sine * -0.0012624911 + 0.0066700901) * sine - 0.0170881256) * sine + 0.0308918810;
    sum = (((sum * sine - 0.0501743046) * sine + 0.0889789874) * sine - 0.2145988016) * sine +
          1.5707963050;
    return 90.0 - sum * cosine / root(1.0 + sine) * 57.29577951;
}

FUNCTION field slope_in_degrees(field ground, field up) {
    field level = cross_of(up, ground);
    real tangent2 = dot_of(level, level) + LEAST_SLOPE * LEAST_SLOPE;
    real cosine = 1.0 / root(1.0 + tangent2);
    return level_field(degrees_of(root(tangent2) * cosine, cosine));
}

FUNCTION field latitude(uint style, field up) {
    if (style == LATITUDE_POLAR)
        return level_field(up.z * up.z);
    real degrees = degrees_of(magnitude(up.z), root(up.x * up.x + up.y * up.y));
    return level_field(style == LATITUDE_SIGNED ? degrees * (saturated(up.z * 1e30) * 2.0 - 1.0)
                                                : degrees);
}

/* `site` is from the same origin as the step's place. */
FUNCTION field distance_to(layer_step s, field site) {
    field away = field_of(REAL(0.0), site.x - s.x.x, site.y - s.x.y, site.z - s.x.z);
    real rounded = root(dot_of(away, away) + REAL(s.size) * s.size);
    return chained(away, rounded - s.size, 1.0 / rounded);
}

/* ---- Any step ---- */

/* The registers that a step names, and where it is run. */
STRUCT(step_inputs) {
    field so_far, from, by;
    field site, up;
};

/* The second is for craters, which add it to `from`. */
STRUCT(lattice_result) {
    field value;
    real ejecta;
};

/* `share` is step_share's. */
FUNCTION lattice_result read_lattice(layer_step s, cell_place p, step_inputs given, real share) {
    lattice_result r;
    r.ejecta = REAL(0.0);
    uint style = s.flags >> STEP_STYLE_SHIFT;
    if (s.op == OP_NOISE && (s.flags & STEP_SLOPED) != 0u) {
        r.value = times(out_of_lattice(s, styled_noise(p, s.seed, style)), share * s.amount);
    } else if (s.op == OP_NOISE) {
        r.value = level_field(styled_noise(p, s.seed, style).value * (share * s.amount));
    } else if (s.op == OP_WARP) {
        r.value = times(vector_noise(p, s.seed), REAL(s.amount));
    } else if (s.op == OP_GULLIES) {
        r.value = times(gullies(s, p, given.up, given.from, given.so_far, given.by.value), share);
    } else if (s.op == OP_DUNES) {
        r.value = times(dunes(s, p, given.up), share * s.amount);
    } else {
        crater_sum sum = craters_at(s, p, given.up);
        r.value = times(out_of_lattice(s, sum.height), share * s.amount * s.size);
        r.ejecta = sum.ejecta * share * given.by.value;
    }
    return r;
}

/* For the steps from OP_ADD to OP_DISTANCE. */
FUNCTION field plain_step(layer_step s, step_inputs given) {
    if (s.op < POINTWISE_OPS)
        return pointwise(s, given.from, given.by);
    if (s.op == OP_SLOPE)
        return slope_in_degrees(given.from, given.up);
    if (s.op == OP_LATITUDE)
        return latitude(s.flags >> STEP_STYLE_SHIFT, given.up);
    return distance_to(s, given.site);
}

#endif
