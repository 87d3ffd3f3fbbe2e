/* What roads and water do to the ground's height. Like an edit, they turn it into height * keep +
 * add.
 *
 * Edits act one after another, but these act all at once, so that roads meet smoothly. Each segment
 * pulls the ground toward its own height, with a weight that soars inside its width (Shepard,
 * 1968). Lakes then have the last word inside their shores. */
#ifndef SURFACE_LEVELLING_H
#define SURFACE_LEVELLING_H

#include "surface/edits.h"
#include "surface/shapes.h"

/* Outside a lake, its last word fades over this many metres. */
#define SHORE_WIDTH 1.0

/* Zeroed, it does nothing. */
typedef struct levelling {
    double weighted, weight; /* sums over the segments */
    double share;            /* the most that any has */
    double lake_share, lake_add;
    bool cleared;
} levelling;

/* The less this is, the more a segment prevails inside its own width. So a road is not dented by
 * the stream that passes under it. */
static inline double segment_slack(const shape *s) {
    return s->paint_kind >= PAINT_LAKE ? 0.01 : 0.002;
}

/* It runs on past the segment's ends, so that segments in a straight line agree. */
static inline double segment_height(const shape_point *segment, double share) {
    return mix(segment[0].height, segment[1].height, share);
}

/* Gives the site's distance from the segment. */
static inline double level_by_segment(levelling *sum, const shape *s, const shape_point *segment,
                                      vector site, vector up) {
    segment_offset offset = offset_from(segment, site, up);
    double away = length(offset.away);
    sum->cleared |= s->roles & ROLE_CLEARS && away < s->half_width + CLEAR_VERGE;
    if (!(away < (double)segment->radius + segment->blend))
        return away;
    double share = 1 - smoothstep(0, segment->blend, away - segment->radius);
    double weight = share / (segment_slack(s) + 1 - share);
    sum->weighted += weight * segment_height(segment, offset.share);
    sum->weight += weight;
    sum->share = greater(sum->share, share);
    return away;
}

/* For an area, after its segments. `outside` is how far outside it the site is, or at most 0. */
static inline void level_by_area(levelling *sum, const shape *s, double outside) {
    sum->cleared |= s->roles & ROLE_CLEARS && outside <= 0;
    if (!(s->roles & ROLE_LEVELS) || outside >= SHORE_WIDTH)
        return;
    double share = 1 - smoothstep(0, SHORE_WIDTH, outside);
    sum->lake_share = 1 - (1 - sum->lake_share) * (1 - share);
    sum->lake_add = sum->lake_add * (1 - share) + s->points->height * share;
}

static inline edit_effect levelling_effect(const levelling *sum) {
    double pulled = sum->weight > 0 ? sum->share * sum->weighted / sum->weight : 0;
    return (edit_effect){.keep = (1 - sum->share) * (1 - sum->lake_share),
                         .add = pulled * (1 - sum->lake_share) + sum->lake_add,
                         .cleared = sum->cleared};
}

/* Both are of a sheet and those that follow it. */
edit_effect sheets_apply(const sheet *first, const trl_body *body, vector site);

/* As edits_bound, which follows it. Shapes that are far smaller than the disc are not looked at one
 * by one. False if none is near. */
bool sheets_bound(const sheet *first, const trl_body *body, disc area, double spacing,
                  edit_bounds *bounds);

#endif
