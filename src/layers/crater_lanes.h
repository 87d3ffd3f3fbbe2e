/* craters_at, for lanes of sites. Few of the corners around each site have a crater that touches
 * it, so those that do are first packed into lanes of their own. Only crater_rules.h includes this.
 */
#include <string.h>

#define CORNERS 8

typedef union lane_values {
    real packed;
    lane_number of[LANES];
} lane_values;

typedef union lane_words {
    word packed;
    uint32_t of[LANES];
} lane_words;

/* The fields of a crater that crater_at_corner finds, and then which way is up. */
enum { CRATER_PARTS = 5, TOUCH_PARTS = CRATER_PARTS + 3, SUM_PARTS = 5 };

typedef struct crater_touches {
    lane_values corners[CORNERS][CRATER_PARTS], up[3];
    lane_words looks[CORNERS];
    uint8_t listed[CORNERS * LANES]; /* a corner times LANES, plus a lane */
    lane_values sums[SUM_PARTS];
} crater_touches;

static inline void add_touches(const layer_step *s, crater_touches *t, size_t first, size_t count) {
    lane_values p[TOUCH_PARTS];
    lane_words looks;
    memset(p, 0, sizeof p);
    memset(&looks, 0, sizeof looks);
    for (size_t k = 0; k < count; k++) {
        size_t corner = t->listed[first + k] / LANES;
        size_t lane = t->listed[first + k] % LANES;
        for (size_t part = 0; part < TOUCH_PARTS; part++)
            p[part].of[k] = part < CRATER_PARTS ? t->corners[corner][part].of[lane]
                                                : t->up[part - CRATER_PARTS].of[lane];
        looks.of[k] = t->looks[corner].of[lane];
    }
    crater c = {field_of(p[0].packed, p[1].packed, p[2].packed, p[3].packed), p[4].packed,
                .looks = looks.packed};
    crater_sum own = add_crater((crater_sum){level_field(REAL(0.0)), REAL(0.0)}, *s, c,
                                field_of(REAL(0.0), p[5].packed, p[6].packed, p[7].packed));
    const lane_values added[SUM_PARTS] = {
        {own.height.value}, {own.height.x}, {own.height.y}, {own.height.z}, {own.ejecta}};
    for (size_t k = 0; k < count; k++)
        for (size_t part = 0; part < SUM_PARTS; part++)
            t->sums[part].of[t->listed[first + k] % LANES] += added[part].of[k];
}

FUNCTION crater_sum craters_at(layer_step s, cell_place p, field up) {
    field own_up = into_lattice(s, up);
    crater_touches t;
    t.up[0].packed = own_up.x;
    t.up[1].packed = own_up.y;
    t.up[2].packed = own_up.z;
    uint64_t touching[2] = {0};
    EVERY_CORNER(k) {
        crater c = crater_at_corner(s, p, k, own_up);
        t.corners[k][0].packed = c.from_middle.value;
        t.corners[k][1].packed = c.from_middle.x;
        t.corners[k][2].packed = c.from_middle.y;
        t.corners[k][3].packed = c.from_middle.z;
        t.corners[k][4].packed = c.presence;
        t.looks[k].packed = c.looks;
        touching[k * LANES / 64] |= (uint64_t)lanes_above_zero(crater_touch(s, c))
                                    << k * LANES % 64;
    }
    size_t count = 0;
    for (int half = 0; half < 2; half++)
        for (uint64_t left = touching[half]; left; left &= left - 1)
            t.listed[count++] = (uint8_t)(64 * half + __builtin_ctzll(left));
    memset(t.sums, 0, sizeof t.sums);
    for (size_t first = 0; first < count; first += LANES)
        add_touches(&s, &t, first, count - first < LANES ? count - first : LANES);
    return (crater_sum){
        field_of(t.sums[0].packed, t.sums[1].packed, t.sums[2].packed, t.sums[3].packed),
        t.sums[4].packed};
}
