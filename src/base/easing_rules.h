/* Ramps for the rules of both generators. The includer defines what double_lanes.h does. */
#ifndef BASE_EASING_RULES_H
#define BASE_EASING_RULES_H

FUNCTION real saturated(real x) {
    return lower(upper(x, REAL(0.0)), REAL(1.0));
}
FUNCTION real quintic(real t) {
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}
FUNCTION real quintic_slope(real t) {
    return t * t * (t * (t * 30.0 - 60.0) + 30.0);
}

/* Byte `k` of a hash, from -1 to 1. */
FUNCTION real hash_byte(word hash, uint k) {
    return real_of((hash >> (k * 8u)) & 255u) * (1.0 / 127.5) - 1.0;
}

#endif
