#include "rays/height_range.h"

#include "rays/patch.h"

#define WIDEST_SHARE_OF_RADIUS 0.05
#define WIDEST_SQUARE_IN_RADII 1.2

height_range ground_height_range(tracer *t, disc area) {
    const height_range unknown = {-INFINITY, INFINITY, true};
    const trl_body *body = tracer_body(t);
    if (!body_is_flat(body) && !(area.radius <= WIDEST_SHARE_OF_RADIUS * body->radius))
        return unknown;
    lattice_square square = {.plane = plane_over(body, area.centre)};
    lattice_place middle = lattice_place_of(body, square.plane, area.centre);
    double half = area.radius;
    if (!body_is_flat(body))
        half *= plane_per_radian(body, middle, area.radius / body->radius) / body->radius;
    while (level_width(square.level + 1) <= WIDEST_SQUARE_IN_RADII * area.radius)
        square.level++;

    double width = level_width(square.level);
    int64_t first_column = (int64_t)floor((middle.u - half) / width);
    int64_t last_column = (int64_t)floor((middle.u + half) / width);
    int64_t last_row = (int64_t)floor((middle.v + half) / width);
    height_range range = {INFINITY, -INFINITY, false};
    for (square.row = (int64_t)floor((middle.v - half) / width); square.row <= last_row;
         square.row++)
        for (square.column = first_column; square.column <= last_column; square.column++) {
            /* No distance on the ground is longer than on the plane. */
            if (!discs_touch(area, (disc){square_site(body, &square, 0.5, 0.5), 0.71 * width}))
                continue;
            const patch *p = patch_at(t, &square);
            if (!p)
                return unknown;
            range = (height_range){lesser(range.low, p->low), greater(range.high, p->high),
                                   range.has_hole || p->has_hole};
        }
    return range;
}
