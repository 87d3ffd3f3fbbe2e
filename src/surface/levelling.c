#include "surface/levelling.h"

/* Shapes that are smaller than this share of a disc's radius get one allowance between them. */
#define SMALLEST_BOUNDED (1.0 / 256)
#define SLOPE_OF_SMALLEST 4
/* Over a blend's width, the weights of two segments that meet can swap this many times as fast as
 * the blend itself changes. It is about the root of 3 over the least slack. */
#define SWAP_RATE 40
/* A blend's steepest slope is 1.5 over its width, and a chord may go up it and down again. */
#define BLEND_RATE 3

edit_effect sheets_apply(const sheet *first, const trl_body *body, vector site) {
    levelling sum = {0};
    vector up = site_up(body, site);
    for (const sheet *own = first; own; own = own->next) {
        disc_search shapes = sheet_search(own, (disc){site, 0}, ROLE_LEVELS | ROLE_CLEARS, 0);
        for (uint32_t k; disc_search_next(&shapes, &k);) {
            const shape *s = &own->shapes.items[k];
            segment_search segments = shape_search(s, (disc){site, 0});
            double nearest = INFINITY;
            for (const shape_point *segment; (segment = segment_search_next(&segments));)
                nearest = lesser(nearest, level_by_segment(&sum, s, segment, site, up));
            if (!s->closed)
                continue;
            basis axes = site_axes(body, site);
            level_by_area(&sum, s, shape_encloses(s, site, &axes) ? 0 : nearest);
        }
    }
    return levelling_effect(&sum);
}

/* What the segments near a disc come to. Each one's height is a tilted plane. */
typedef struct pulls {
    disc area;
    vector up;
    double spacing;
    bool any;
    double low, high;
    double first_height; /* at the disc's centre */
    vector first_tilt;
    double spread;    /* the farthest that any plane lies from the first, in the disc */
    double narrowest; /* blend */
    bool covered;     /* the disc is inside one segment's level width */
    double hidden;
    double lake_low, lake_high; /* of lakes whose shores are near */
    double lake;                /* the level of the last, if the disc is all inside it; or NaN */
} pulls;

/* Gives how near the disc's centre is. */
static double add_segment(pulls *p, const shape_point *segment) {
    segment_offset offset = offset_from(segment, p->area.centre, p->up);
    double away = length(offset.away);
    double reach = (double)segment->radius + segment->blend;
    if (away >= reach + p->area.radius)
        return away;
    vector span = subtract(segment[1].site, segment->site);
    double rise = (double)segment[1].height - segment->height;
    vector tilt = rise != 0 ? scaled(span, rise / dot(span, span)) : (vector){0, 0, 0};
    double height = segment_height(segment, offset.share);
    if (!p->any) {
        p->first_height = height;
        p->first_tilt = tilt;
    }
    p->any = true;
    double in_disc = length(tilt) * p->area.radius;
    double in_reach = fabs(rise) / 2 + length(tilt) * reach;
    double middle = segment_height(segment, 0.5);
    p->low = lesser(p->low, greater(height - in_disc, middle - in_reach));
    p->high = greater(p->high, lesser(height + in_disc, middle + in_reach));
    p->spread = greater(p->spread, fabs(height - p->first_height) +
                                       distance(tilt, p->first_tilt) * p->area.radius);
    p->narrowest = lesser(p->narrowest, segment->blend);
    p->covered |= away + p->area.radius <= segment->radius;
    if (segment->radius + segment->blend / 2 < p->spacing)
        p->hidden = greater(p->hidden, segment->cut);
    return away;
}

static void add_shape(pulls *p, const trl_body *body, const shape *s) {
    segment_search segments = shape_search(s, p->area);
    double nearest = INFINITY;
    for (const shape_point *segment; (segment = segment_search_next(&segments));)
        nearest = lesser(nearest, add_segment(p, segment));
    if (!s->closed || nearest >= p->area.radius + SHORE_WIDTH) {
        basis axes = site_axes(body, p->area.centre);
        if (s->closed && shape_encloses(s, p->area.centre, &axes))
            p->lake = s->points->height;
        return;
    }
    p->lake_low = lesser(p->lake_low, s->points->height);
    p->lake_high = greater(p->lake_high, s->points->height);
}

/* For a ramp of that width, between the ground so far and heights from `low` to `high`. */
static void add_ramp(edit_bounds *b, double radius, double width, double low, double high) {
    double step = greater(high - b->low, b->high - low);
    b->low = lesser(b->low, low);
    b->high = greater(b->high, high);
    b->deviation += step * lesser(1, BLEND_RATE * radius / width);
    b->slope += step * BLEND_RATE / (2 * width);
    b->sharpness = greater(b->sharpness, 1 / width);
}

static void bound_pulls(const pulls *p, edit_bounds *b) {
    double swap = p->narrowest / SWAP_RATE;
    if (p->spread > 0) {
        b->deviation += lesser(p->high - p->low, 2 * p->spread * lesser(1, p->area.radius / swap));
        b->slope += p->spread / swap;
    }
    b->hidden = greater(b->hidden, p->hidden);
    if (!p->covered)
        add_ramp(b, p->area.radius, p->narrowest, p->low, p->high);
    else
        *b = (edit_bounds){p->low, p->high, b->deviation, b->slope, .hidden = b->hidden};
    /* Samples cannot be trusted to follow a swap. */
    b->sharpness = greater(b->sharpness, 1 / swap);
}

bool sheets_bound(const sheet *first, const trl_body *body, disc area, double spacing,
                  edit_bounds *bounds) {
    pulls p = {.area = area,
               .up = normalised(site_up(body, area.centre)),
               .spacing = spacing,
               .low = INFINITY,
               .high = -INFINITY,
               .narrowest = INFINITY,
               .lake_low = INFINITY,
               .lake_high = -INFINITY,
               .lake = NAN};
    double smallest = lesser(area.radius, FARTHEST_PLACE) * SMALLEST_BOUNDED;
    double left_out = 0;
    for (const sheet *own = first; own; own = own->next) {
        disc_search shapes = sheet_search(own, area, ROLE_LEVELS, smallest);
        for (uint32_t k; disc_search_next(&shapes, &k);)
            add_shape(&p, body, &own->shapes.items[k]);
        if (shapes.left_out)
            left_out = lesser(smallest, own->tree->size);
    }
    bool near_shore = p.lake_low <= p.lake_high;
    if (p.any && (isnan(p.lake) || near_shore))
        bound_pulls(&p, bounds);
    if (!isnan(p.lake)) {
        bounds->low = p.lake;
        bounds->high = p.lake;
    }
    if (near_shore)
        add_ramp(bounds, area.radius, SHORE_WIDTH, p.lake_low, p.lake_high);
    if (left_out > 0) {
        bounds->low -= left_out;
        bounds->high += left_out;
        bounds->deviation += 2 * left_out;
        bounds->slope += SLOPE_OF_SMALLEST;
        bounds->sharpness = INFINITY;
    }
    return p.any || near_shore || !isnan(p.lake) || left_out > 0;
}
