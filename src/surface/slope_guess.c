#include "surface/slope_guess.h"

/* A broad field is folded once its cells are this many radii wide. Other octaves have creases. */
#define FOLD_RATIO 400
/* Floats are fine enough in a disc of this radius, and a metre's step is straight enough on a globe
 * of this one. */
#define WIDEST_DISC 1500.0
#define SMALLEST_GLOBE 1e5
/* Nearer a pole than this sine, floats would not say which way east is. */
#define NEAREST_POLE 0.02

static bool is_all_invented(sampler *s, disc area) {
    if (!s->ground->land.count || s->ground->elevation.count)
        return false;
    return !sampler_finds_changes(s, (disc){area.centre, area.radius + 2});
}

static void fold(slope_guesser *g, double radius) {
    enum { MIDDLE, EAST, WEST, NORTH, SOUTH, NORTH_EAST };
    static const double places[SLOPE_TERMS][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}};
    vector sites[SLOPE_TERMS];
    for (int k = 0; k < SLOPE_TERMS; k++) {
        vector offset = {places[k][0] * radius, places[k][1] * radius, 0};
        sites[k] = site_through(&g->land->body, add(g->centre, from_basis(&g->axes, offset)));
    }
    relief_value values[SLOPE_TERMS] = {0};
    relief_run(g->land, 0, g->first_octave, SLOPE_TERMS, sites, NULL, values);
    g->datum = values[MIDDLE].height;
    for (int field = 0; field < RELIEF_FIELDS; field++) {
        double rise[SLOPE_TERMS];
        for (int k = 0; k < SLOPE_TERMS; k++)
            rise[k] = values[k].fields[field] - values[MIDDLE].fields[field];
        double area = radius * radius;
        g->terms[0][field] = field ? (float)values[MIDDLE].fields[field] : 0;
        g->terms[1][field] = (float)((rise[EAST] - rise[WEST]) / (2 * radius));
        g->terms[2][field] = (float)((rise[NORTH] - rise[SOUTH]) / (2 * radius));
        g->terms[3][field] = (float)((rise[EAST] + rise[WEST]) / (2 * area));
        g->terms[4][field] = (float)((rise[NORTH] + rise[SOUTH]) / (2 * area));
        g->terms[5][field] = (float)((rise[NORTH_EAST] - rise[EAST] - rise[NORTH]) / area);
    }
}

bool slope_guesser_init(slope_guesser *g, sampler *s, disc area) {
    const relief *land = &s->ground->land;
    const trl_body *body = &s->ground->body;
    if (land->lanes < 4 || area.radius > WIDEST_DISC || !is_all_invented(s, area))
        return false;
    g->land = land;
    g->centre = area.centre;
    g->axes = site_axes(body, area.centre);
    g->scale = site_scale(body, area.centre);
    if (!body_is_flat(body) && (body->radius < SMALLEST_GLOBE || g->axes.y.z < NEAREST_POLE))
        return false;
    g->first_octave = MIN(relief_octaves_above(land, FOLD_RATIO * area.radius), land->shaped);
    fold(g, area.radius);
    for (uint32_t k = g->first_octave; k < land->count; k++)
        g->anchors[k] = relief_anchor(&land->octaves[k], area.centre);
    return true;
}

void guess_slopes(const slope_guesser *g, size_t count, const vector *sites,
                  const ground_point *points, double *tangents) {
    guessed_heights h = {0};
    for (size_t k = 0; k < count; k++) {
        vector offset = subtract(sites[k], g->centre);
        h.from_centre[0][k] = (float)offset.x;
        h.from_centre[1][k] = (float)offset.y;
        h.from_centre[2][k] = (float)offset.z;
    }
#ifdef __x86_64__
    if (g->land->lanes >= 8)
        guess_heights_avx512(g, count, &h);
    else
        guess_heights_avx2(g, count, &h);
#endif
    const trl_body *body = &g->land->body;
    for (size_t k = 0; k < count; k++) {
        double here = points[k].height - g->datum;
        double lift = body_is_flat(body) ? 0 : points[k].height / body->radius;
        tangents[k] = sqrt(square((h.to_east[k] - here) / (g->scale.east + lift)) +
                           square((h.to_north[k] - here) / (g->scale.north + lift)));
    }
}
