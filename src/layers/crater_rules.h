/* Generator 2's craters, as C and as GLSL. Each corner of a step's lattice has a point near it.
 * Those that lie within a slab around the ground may have a crater under them.
 *
 * The step's other numbers are:
 *   origin     how many points in 65,536 have one
 *   scale      the body's curvature, in cells, over 2
 *   x.w        bends the law of their sizes
 *   y.w, z.w   the youngest age, and the span of ages
 *   more       a fresh one's depth over its diameter, the share of its radius that is floor, and
 * its central peak over its depth */
#ifndef LAYERS_CRATER_RULES_H
#define LAYERS_CRATER_RULES_H

#include "layers/noise_rules.h"

STRUCT(crater) {
    field
        from_middle; /* in cells, with any height; its value is how far the point is underground */
    real presence;   /* from 0 to 1 */
    real diameter;   /* in cells */
    real age;
    word looks;
};

/* `up` is in the lattice's axes. It leaves the size, the age and the looks to crater_with_looks. */
FUNCTION crater crater_at_corner(layer_step s, cell_place p, uint k, field up) {
    word hash = corner_hash(p, k, s.seed);
    crater c;
    c.from_middle = from_corner(p, k);
    c.from_middle.x += hash_byte(hash, 0u) * CRATER_JITTER;
    c.from_middle.y += hash_byte(hash, 1u) * CRATER_JITTER;
    c.from_middle.z += hash_byte(hash, 2u) * CRATER_JITTER;
    /* The same from every place on a globe. */
    c.from_middle.value =
        dot_of(c.from_middle, up) - dot_of(c.from_middle, c.from_middle) * s.scale;
    c.looks = stirred(hash + 0x68e31da4u);
    c.presence =
        saturated(s.origin - real_of(c.looks >> 16u)) *
        saturated((CRATER_SLAB - magnitude(c.from_middle.value)) * (1.0 / CRATER_SLAB_EDGE) + 0.5);
    c.diameter = REAL(WIDEST_CRATER);
    c.age = REAL(0.0);
    return c;
}

/* Diameters run from half the widest to that, by a power law. This is the square of the first over
 * its own. */
FUNCTION real crater_smallness(layer_step s, crater c) {
    real u = hash_byte(c.looks, 0u) * 0.498 + 0.5;
    return 1.0 - 0.75 * (u + u * (1.0 - u) * s.x.w);
}

FUNCTION crater crater_with_looks(layer_step s, crater c) {
    c.diameter = (0.5 * WIDEST_CRATER) / root(crater_smallness(s, c));
    /* Craters wear ever more slowly, so few are young. */
    c.age = root(hash_byte(c.looks, 1u) * 0.499 + 0.5) * s.z.w + s.y.w;
    return c;
}

/* In cells, from its rim down to its floor. */
FUNCTION real crater_depth(layer_step s, crater c) {
    return c.diameter * s.more.x * (1.0 - c.age * DEPTH_LOST_WITH_AGE);
}

/* Over the depth, at `r` radii from the middle. The gradient's x is its rate. */
FUNCTION field crater_profile(layer_step s, real r, real age) {
    real wall = upper(r - s.more.y, REAL(0.0)) / (1.0 - s.more.y);
    real inside = wall * wall + (RIM_PER_DEPTH - 1.0);
    real inside_rate = wall * 2.0 / (1.0 - s.more.y);
    real left = upper(2.0 - r, REAL(0.0));
    real outside = left * left * left * RIM_PER_DEPTH;
    real outside_rate = left * left * (-3.0 * RIM_PER_DEPTH);
    /* The lesser of the two, rounded more as it ages. */
    real softness = 0.06 + age * 0.7;
    real share = saturated((outside - inside) / softness * 0.5 + 0.5);
    real peak = saturated(1.0 - r * r * (1.0 / (PEAK_RADIUS * PEAK_RADIUS)));
    return field_of(outside + (inside - outside) * share - softness * share * (1.0 - share) +
                        peak * peak * peak * s.more.z,
                    outside_rate + (inside_rate - outside_rate) * share -
                        peak * peak * r * s.more.z * (6.0 / (PEAK_RADIUS * PEAK_RADIUS)),
                    REAL(0.0), REAL(0.0));
}

STRUCT(crater_sum) {
    field height; /* in cells */
    real ejecta;
};

/* On a globe this is the square of the chord, from the middle on the ground. */
FUNCTION real crater_apart2(crater c) {
    return upper(dot_of(c.from_middle, c.from_middle) - c.from_middle.value * c.from_middle.value,
                 REAL(0.0));
}

/* Above 0 where it may touch the place. Elsewhere it adds exactly nothing. */
FUNCTION real crater_touch(layer_step s, crater c) {
    return c.presence *
           (WIDEST_CRATER * WIDEST_CRATER * 0.285 - crater_apart2(c) * crater_smallness(s, c));
}

FUNCTION crater_sum add_crater(crater_sum sum, layer_step s, crater c, field up) {
    real above = dot_of(c.from_middle, up);
    field away = field_of(REAL(0.0), c.from_middle.x - up.x * above, c.from_middle.y - up.y * above,
                          c.from_middle.z - up.z * above);
    c = crater_with_looks(s, c);
    real apart = root(crater_apart2(c) + 1e-6);
    /* No rim is quite round, and ejecta lie in rays. */
    real bearing =
        (away.x * hash_byte(c.looks, 2u) + away.y * hash_byte(c.looks, 3u) + away.z * 0.8) /
        (apart + 0.02);
    real wobble =
        phasor_of(bearing + c.age * 9.0).sine * 0.6 + phasor_of(bearing * 2.3).cosine * 0.35;
    real per_radius = (2.0 + wobble * (2.0 * CRATER_WOBBLE)) / c.diameter;
    real r = apart * per_radius;
    field profile = crater_profile(s, r, c.age);
    real depth = crater_depth(s, c) * c.presence;
    real rate = profile.x * depth * per_radius / apart;
    sum.height = field_of(sum.height.value + profile.value * depth, sum.height.x + away.x * rate,
                          sum.height.y + away.y * rate, sum.height.z + away.z * rate);
    real youth = saturated(1.0 - c.age * (1.0 / FRESH_AGE));
    real rays = 1.0 + saturated(r - 1.0) * phasor_of(bearing * 4.7).sine * 0.6;
    sum.ejecta += youth * youth * quintic(saturated(2.0 - r)) * rays * c.presence;
    return sum;
}

#ifdef GLSL
crater_sum craters_at(layer_step s, cell_place p, field up) {
    crater_sum sum = crater_sum(level_field(0.0), 0.0);
    field own_up = into_lattice(s, up);
    for (uint k = 0u; k < 8u; k++) {
        crater c = crater_at_corner(s, p, k, own_up);
        if (crater_touch(s, c) > 0.0)
            sum = add_crater(sum, s, c, own_up);
    }
    return sum;
}
#else
#include "layers/crater_lanes.h"
#endif

#endif
