#include "terrain/skyline.h"

#define PIXELS_PER_COLUMN 6 /* at a pixel error of 1 */
#define WIDEST_SLOPE 3.0
/* From above, the ground hides little. This is the rise of a picture's top edge. */
#define STEEPEST_RISE (-0.4)

void skyline_init(skyline *line, const sight *s, double margin) {
    /* The sides of the frustum, in an order in which each meets the next along an edge. */
    static const int around[4] = {0, 2, 1, 3};
    line->is_on = false;
    if (s->fixed_range > 0)
        return;
    basis level = {.y = site_up(&s->body, s->site)};
    vector axis = s->planes[FRUSTUM_PLANES - 1].normal;
    level.z = normalised(add_scaled(axis, level.y, -dot(axis, level.y)));
    level.x = cross(level.z, level.y);
    box seen = box_empty();
    for (int k = 0; k < 4; k++) {
        vector edge = cross(s->planes[around[k]].normal, s->planes[around[(k + 1) % 4]].normal);
        edge = into_basis(&level, scaled(edge, dot(edge, axis)));
        if (!(fabs(edge.x) < WIDEST_SLOPE * edge.z))
            return;
        box_include(&seen, scaled(edge, 1 / edge.z));
    }
    double first = tan(greater(atan(seen.low.x) - margin, -atan(WIDEST_SLOPE)));
    double slopes = tan(lesser(atan(seen.high.x) + margin, atan(WIDEST_SLOPE))) - first;
    line->is_on = seen.high.y > STEEPEST_RISE;
    line->right = four_vectors_of(level.x);
    line->up = four_vectors_of(level.y);
    line->ahead = four_vectors_of(level.z);
    line->column_count = (int)clamp(slopes * s->focal / PIXELS_PER_COLUMN, 1, MOST_SKYLINE_COLUMNS);
    line->first_slope = (float)first;
    line->columns_per_slope = (float)(line->column_count / slopes);
    line->first_seen = skyline_column(line, (float)(seen.low.x - first) * line->columns_per_slope);
    line->end_seen =
        skyline_column(line, (float)(seen.high.x - first) * line->columns_per_slope + 1);
    line->highest_seen = four_of(seen.high.y);
    for (int k = 0; k < line->column_count; k++)
        line->columns[k].rise = -INFINITY;
}
