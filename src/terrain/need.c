#include "terrain/need.h"

static void find_horizon(judge *j, const sight *s, double focal, double floor) {
    j->horizon = four_of(INFINITY);
    if (s->altitude > s->sea_level)
        floor = greater(floor, s->sea_level);
    if (body_is_flat(&s->body) || s->fixed_range > 0 || s->altitude <= floor)
        return;
    double diameter = 2 * (s->body.polar_radius > 0 ? square(s->body.radius) / s->body.polar_radius
                                                    : s->body.radius);
    double horizon = 0;
    /* The drawn ground may sag below the true one by the pixel error. */
    for (int round = 0; round < 2; round++) {
        floor -= 3 * horizon / focal;
        horizon = sqrt(greater(0, (s->altitude - floor) * (diameter + s->altitude + floor)));
    }
    if (floor >= -s->body.radius / 4)
        j->floor = four_of(floor), j->horizon = four_of(horizon), j->diameter = four_of(diameter);
}

void judge_init(judge *j, const sight *s, double coarsening, double lowest) {
    double focal = s->focal / coarsening,
           sun_height = fabs(dot(s->sun, site_up(&s->body, s->site)));
    *j = (judge){
        .eye = s->eye,
        .ahead = four_vectors_of(s->axes.z),
        .casts = four_of(s->shadows) > 0,
        .focal = four_of(focal),
        .least_range = four_of(sight_range(s, 0.05)),
        .most_range = four_of(sight_range(s, INFINITY)),
        .least_cosine = four_of(s->least_cosine),
        .unseen_share = four_of(!s->settle),
        /* A low sun stretches a caster's error into a long error in its shadow. */
        .caster_need = four_of(mix(1, 0.35, smoothstep(0.05, 0.25, sun_height))),
        .murk = four_of(s->altitude > s->sea_level ? s->sea_level - CLEAR_WATER_DEPTH : -INFINITY)};
    for (int k = 0; k < FRUSTUM_PLANES; k++) {
        j->offsets[k] = four_of(s->planes[k].offset);
        j->planes[k] = four_vectors_of(s->planes[k].normal);
        j->sunward[k] = four_of(dot(s->planes[k].normal, s->sun)) < 0;
    }
    find_horizon(j, s, focal, lowest);
}
