/* The bodies of a relief_runner and a clump_runner, for LANES sites at a time. The includer defines
 * what relief_rules.h needs, and LANES, word_of, is_zero, RUNNER and CLUMP_RUNNER. */
#define SHARES_CORNERS
#include "surface/relief_rules.h"

#include <string.h>

FUNCTION lattice_point point_in(const relief_octave *o, real x, real y, real z) {
    real u = x * o->x.x + y * o->x.y + z * o->x.z;
    real v = x * o->y.x + y * o->y.y + z * o->y.z;
    real w = x * o->z.x + y * o->z.y + z * o->z.z;
    return (lattice_point){word_of(whole(u)),
                           word_of(whole(v)),
                           word_of(whole(w)),
                           u - whole(u),
                           v - whole(v),
                           w - whole(w),
                           NULL};
}

/* Sites that lie close together mostly share the cell of a long octave. Hashing its corners is most
 * of an octave's work, so it is done once for them all. No bit changes. */
typedef struct shared_cell {
    uint32_t x, y, z;
    double bytes[8][4];
} shared_cell;

typedef struct shared_cells {
    uint32_t known; /* a bit for each octave */
    shared_cell of_octave[RELIEF_MAX_OCTAVES];
} shared_cells;

FUNCTION uint32_t first_word(word lanes) {
    uint32_t first;
    memcpy(&first, &lanes, sizeof first);
    return first;
}

FUNCTION void hash_corners(shared_cell *cell, lattice_point p, uint32_t seed) {
    EACH_CORNER(k) {
        word hash = corner_of(p, k, seed).hash;
        for (uint byte = 0; byte < 4; byte++) {
            real lanes = hash_byte(hash, byte);
            memcpy(&cell->bytes[k][byte], &lanes, sizeof(double));
        }
    }
}

/* NULL unless all the lanes lie in one cell. */
FUNCTION const shared_cell *cell_of_all(shared_cells *cells, uint32_t octave, lattice_point p,
                                        uint32_t seed) {
    uint32_t x = first_word(p.cell_x);
    uint32_t y = first_word(p.cell_y);
    uint32_t z = first_word(p.cell_z);
    if (!is_zero((p.cell_x ^ x) | (p.cell_y ^ y) | (p.cell_z ^ z)))
        return NULL;
    shared_cell *cell = &cells->of_octave[octave];
    if (cells->known >> octave & 1 && cell->x == x && cell->y == y && cell->z == z)
        return cell;
    cells->known |= 1u << octave;
    cell->x = x;
    cell->y = y;
    cell->z = z;
    hash_corners(cell, p, seed);
    return cell;
}

FUNCTION relief_state run_octaves(const relief *r, uint32_t first, uint32_t last,
                                  relief_state state, relief_place at, real z,
                                  shared_cells *cells) {
    for (uint32_t k = first; k < last; k++) {
        const relief_octave *o = &r->octaves[k];
        lattice_point p = point_in(o, at.x, at.y, z);
        const shared_cell *cell = cells ? cell_of_all(cells, k, p, o->seed) : NULL;
        /* Each call is compiled for its own case. */
        if (cell) {
            p.bytes = cell->bytes;
            state = add_octave(state, o, p, at);
        } else {
            state = add_octave(state, o, p, at);
        }
    }
    return state;
}

/* The same numbers as plain arrays, which lanes are written through. */
typedef union lane_numbers {
    struct {
        relief_state state;
        relief_place at;
        real z;
    } packed;
    double numbers[2 * RELIEF_FIELDS][LANES];
} lane_numbers;

void RUNNER(const relief *r, uint32_t first, uint32_t last, size_t count, const vector *sites,
            const double *cutoffs, relief_value *values) {
    shared_cells cells;
    cells.known = 0;
    bool shares = LANES > 1 && count >= FEWEST_SHARING_SITES;
    for (size_t start = 0; start < count; start += LANES) {
        lane_numbers lanes;
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t k = MIN(start + lane, count - 1);
            vector up = site_up(&r->body, sites[k]);
            const double place[RELIEF_FIELDS] = {
                up.x,      up.y, up.z, sites[k].x, sites[k].y, 0, cutoffs ? cutoffs[k] : NO_CUTOFF,
                sites[k].z};
            for (int field = 0; field < RELIEF_FIELDS; field++) {
                lanes.numbers[field][lane] = values[k].fields[field];
                lanes.numbers[RELIEF_FIELDS + field][lane] = place[field];
            }
        }
        lanes.packed.state = run_octaves(r, first, last, lanes.packed.state, lanes.packed.at,
                                         lanes.packed.z, shares ? &cells : NULL);
        for (size_t lane = 0; lane < LANES && start + lane < count; lane++)
            for (int field = 0; field < RELIEF_FIELDS; field++)
                values[start + lane].fields[field] = lanes.numbers[field][lane];
    }
}

typedef union lanes_of_one {
    real packed;
    double numbers[LANES];
} lanes_of_one;

/* As clump_noise in climate.h. */
FUNCTION real clump_in_lanes(real x, real y, real z, uint32_t seed) {
    word i = word_of(whole(x));
    word j = word_of(whole(y));
    word k = word_of(whole(z));
    real shares[3] = {x - whole(x), y - whole(y), z - whole(z)};
    for (int axis = 0; axis < 3; axis++)
        shares[axis] = shares[axis] * shares[axis] * (3.0 - 2.0 * shares[axis]);
    real sum = REAL(0.0);
    EACH_CORNER(c) {
        word h = ((i + (c & 1u)) * 0x9e3779b1u) ^ ((j + (c >> 1 & 1u)) * 0x85ebca77u) ^
                 ((k + (c >> 2)) * 0xc2b2ae3du + seed);
        h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
        h = (h ^ (h >> 13u)) * 0x297a2d39u;
        sum += (c & 1u ? shares[0] : 1.0 - shares[0]) * (c & 2u ? shares[1] : 1.0 - shares[1]) *
               (c & 4u ? shares[2] : 1.0 - shares[2]) * real_of(h >> 24u);
    }
    return sum / 255.0;
}

void CLUMP_RUNNER(size_t count, const vector *points, uint32_t seed, double *values) {
    for (size_t start = 0; start < count; start += LANES) {
        lanes_of_one x;
        lanes_of_one y;
        lanes_of_one z;
        for (size_t lane = 0; lane < LANES; lane++) {
            const vector *p = &points[MIN(start + lane, count - 1)];
            x.numbers[lane] = p->x;
            y.numbers[lane] = p->y;
            z.numbers[lane] = p->z;
        }
        lanes_of_one noise = {clump_in_lanes(x.packed, y.packed, z.packed, seed)};
        for (size_t lane = 0; lane < LANES && start + lane < count; lane++)
            values[start + lane] = noise.numbers[lane];
    }
}
