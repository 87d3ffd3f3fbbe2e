#include "layers/spread.h"

/* A value strays from a triangle's plane by this share of its second derivative times the square of
 * the triangle's diameter. */
#define SHARE_OF_BEND (1.0 / 6)
/* Spreads are held under this, so that products of them stay finite. */
#define VAST 1e30

spread spread_capped(spread v) {
    if (spread_is_constant(&v))
        return (spread){.low = v.low, .high = v.high};
    v.low = greater(v.low, -VAST);
    v.high = lesser(v.high, VAST);
    v.change = lesser(v.change, v.high - v.low);
    v.stray = lesser(v.stray, v.change);
    v.steep = lesser(v.steep, VAST);
    v.bend = lesser(v.bend, VAST);
    v.crease = lesser(v.crease, VAST);
    v.turn = lesser(v.turn, VAST);
    return v;
}

spread spread_over(spread v, double diameter) {
    v.change = v.steep * diameter;
    v.stray = lesser(v.crease * diameter + v.bend * square(diameter) * SHARE_OF_BEND,
                     v.steep * diameter / 2);
    return spread_capped(v);
}

spread spread_sum(spread a, spread b) {
    return spread_capped((spread){a.low + b.low, a.high + b.high, a.change + b.change,
                                  a.stray + b.stray, a.steep + b.steep, a.bend + b.bend,
                                  a.crease + b.crease, a.turn + b.turn, a.is_vector || b.is_vector,
                                  a.is_hidden || b.is_hidden});
}

spread spread_scaled(spread v, double factor) {
    double size = fabs(factor);
    return (spread){lesser(v.low * factor, v.high * factor),
                    greater(v.low * factor, v.high * factor),
                    v.change * size,
                    v.stray * size,
                    v.steep * size,
                    v.bend * size,
                    v.crease * size,
                    v.turn * size,
                    v.is_vector,
                    v.is_hidden};
}

spread spread_product(spread a, spread b) {
    spread v =
        spread_sum(spread_scaled(a, spread_largest(&b)), spread_scaled(b, spread_largest(&a)));
    v.low = lesser(lesser(a.low * b.low, a.low * b.high), lesser(a.high * b.low, a.high * b.high));
    v.high =
        greater(greater(a.low * b.low, a.low * b.high), greater(a.high * b.low, a.high * b.high));
    v.stray += a.change * b.change / 3;
    v.bend += 2 * a.steep * b.steep;
    v.turn += 2 * a.steep * b.steep;
    return spread_capped(v);
}

spread spread_through(spread x, shape_limits f) {
    double curving = lesser(f.bend * square(x.change) * SHARE_OF_BEND, f.steep * x.change / 2);
    return spread_capped((spread){f.low, f.high, f.steep * x.change, f.steep * x.stray + curving,
                                  f.steep * x.steep, f.steep * x.bend + f.bend * square(x.steep),
                                  f.steep * x.crease, f.steep * x.turn + f.bend * square(x.steep),
                                  .is_hidden = x.is_hidden});
}
