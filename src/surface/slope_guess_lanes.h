/* The body of a guess_heights function. The includer defines GUESS_HEIGHTS. */
#include "surface/slope_guess.h"

#include <string.h>

#include "surface/relief_floats.h"

typedef struct lanes_of_vectors {
    real x, y, z;
} lanes_of_vectors;

FUNCTION real along(lanes_of_vectors v, vector axis) {
    return v.x * (float)axis.x + v.y * (float)axis.y + v.z * (float)axis.z;
}

FUNCTION relief_state unfold(const slope_guesser *g, lanes_of_vectors offset) {
    real x = along(offset, g->axes.x);
    real y = along(offset, g->axes.y);
    real f[RELIEF_FIELDS];
    for (int k = 0; k < RELIEF_FIELDS; k++)
        f[k] = g->terms[0][k] + x * (g->terms[1][k] + x * g->terms[3][k] + y * g->terms[5][k]) +
               y * (g->terms[2][k] + y * g->terms[4][k]);
    return (relief_state){f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]};
}

FUNCTION relief_place place_of(const slope_guesser *g, lanes_of_vectors offset) {
    const trl_body *body = &g->land->body;
    float per_metre = body_is_flat(body) ? 0 : (float)(1 / body->radius);
    return (relief_place){.up_x = (float)g->axes.z.x + offset.x * per_metre,
                          .up_y = (float)g->axes.z.y + offset.y * per_metre,
                          .up_z = (float)g->axes.z.z + offset.z * per_metre,
                          .x = (float)g->centre.x + offset.x,
                          .y = (float)g->centre.y + offset.y,
                          .datum = REAL(g->datum),
                          .cutoff = REAL(NO_CUTOFF)};
}

static void find_heights(const slope_guesser *g, const lanes_of_vectors *offset, float *heights) {
    relief_state s = unfold(g, *offset);
    relief_place at = place_of(g, *offset);
    for (uint32_t k = g->first_octave; k < g->land->count; k++) {
        const relief_octave *o = &g->land->octaves[k];
        s = add_octave(s, o, point_in(&g->anchors[k], o, offset->x, offset->y, offset->z), at);
    }
    memcpy(heights, &s.height, sizeof s.height);
}

void GUESS_HEIGHTS(const slope_guesser *g, size_t count, guessed_heights *h) {
    for (size_t first = 0; first < count; first += LANES) {
        lanes_of_vectors at;
        memcpy(&at.x, h->from_centre[0] + first, sizeof at.x);
        memcpy(&at.y, h->from_centre[1] + first, sizeof at.y);
        memcpy(&at.z, h->from_centre[2] + first, sizeof at.z);
        /* East, as in site_axes. */
        relief_place p = place_of(g, at);
        real x = REAL(1.0);
        real y = REAL(0.0);
        if (!body_is_flat(&g->land->body)) {
            real size = root(p.up_x * p.up_x + p.up_y * p.up_y);
            x = -p.up_y / size;
            y = p.up_x / size;
        }
        lanes_of_vectors east = {at.x + x, at.y + y, at.z};
        lanes_of_vectors north = {at.x - p.up_z * y, at.y + p.up_z * x,
                                  at.z + (p.up_x * y - p.up_y * x)};
        find_heights(g, &east, h->to_east + first);
        find_heights(g, &north, h->to_north + first);
    }
}
