/* Shapes: the lines and areas of features and of painted edits, in a form that is quick to search.
 * A sheet holds those that were added together. It never changes, so it is read with no lock. */
#ifndef SURFACE_SHAPES_H
#define SURFACE_SHAPES_H

#include "base/host.h"
#include "surface/disc_tree.h"
#include "surface/paint.h"

#include <terrella/feature.h>

#include <stdatomic.h>

/* What a shape does. */
#define ROLE_LEVELS 1u /* the ground */
#define ROLE_CLEARS 2u /* the scatter */
#define ROLE_PAINTS 4u
#define ROLE_LAND 8u
#define ROLE_DRY 16u
#define ROLE_MASK 32u
#define ANY_ROLE UINT32_MAX

/* Plants stay this many metres from the edge of a road or of water. */
#define CLEAR_VERGE 0.4

/* A point, and the segment from it to the next. */
typedef struct shape_point {
    vector site;
    float height; /* that the ground is levelled to */
    float along;  /* metres from the start of its feature */
    float radius; /* the ground is level this far from the segment... */
    float blend;  /* ...and as it was, this much farther out */
    float cut;    /* about the most that this moves it */
    bool ends;    /* its line or ring; so it has no segment */
} shape_point;

typedef struct shape {
    disc extent; /* of all that it acts on */
    const shape_point *points;
    const disc_node *runs; /* a tree over runs of RUN_SEGMENTS */
    uint32_t point_count, run_node_count;
    uint64_t order; /* higher ones lie on top */
    float half_width;
    float pixels;
    uint32_t roles;
    uint16_t paint;
    uint8_t paint_kind;
    uint8_t land;
    bool closed; /* it is an area, and each of its rings repeats its first point */
} shape;

#define RUN_SEGMENTS 8u

/* The bits of `order` from this one up are its kind and rank, and those below its number. */
#define ORDER_RANK_SHIFT 32

typedef struct sheet {
    struct sheet *_Atomic next;
    ARRAY(shape) shapes;
    ARRAY(shape_point) points;
    disc_node *tree, *runs;
    uint32_t roles;
} sheet;

/* Builds the trees, once its shapes have their points. False when out of memory. */
bool sheet_index(const trl_host *host, sheet *s);

/* Frees it, and those that follow it. */
void sheet_free(const trl_host *host, sheet *s);

static inline disc_search sheet_search(const sheet *s, disc area, uint32_t roles,
                                       double least_size) {
    return (disc_search){s->tree, disc_tree_nodes(s->shapes.count), area, roles, least_size, false,
                         0};
}

/* Whether any such shape is near, in a sheet or those that follow it. */
bool sheets_touch(const sheet *first, disc area, uint32_t roles, double least_size);

/* Whether a road has a point at a site. */
bool road_reaches(const sheet *first, vector site);

/* For an area. The site must be less than a quarter turn from it. */
bool shape_encloses(const shape *area, vector site, const basis *axes);

/* From the nearest point of a segment to a site, along the ground. */
typedef struct segment_offset {
    vector away;
    double share; /* of the way along its line, which is outside 0 to 1 past its ends */
} segment_offset;

static inline segment_offset offset_from(const shape_point *segment, vector site, vector up) {
    vector span = subtract(segment[1].site, segment->site);
    vector from = subtract(site, segment->site);
    double span2 = dot(span, span);
    double share = span2 > 0 ? dot(from, span) / span2 : 0;
    vector away = add_scaled(from, span, -clamp(share, 0, 1));
    return (segment_offset){add_scaled(away, up, -dot(away, up)), share};
}

/* How far from a segment its shape does anything. */
static inline double segment_reach(const shape *s, const shape_point *segment) {
    double drawn = s->half_width + (s->roles & ROLE_CLEARS ? CLEAR_VERGE : 0);
    return greater(drawn, (double)segment->radius + segment->blend);
}

/* Goes through the segments of a shape that may act on a disc. */
typedef struct segment_search {
    const shape *of;
    disc_search runs;
    uint32_t at, end;
} segment_search;

static inline segment_search shape_search(const shape *s, disc area) {
    return (segment_search){s, {s->runs, s->run_node_count, area, ANY_ROLE, 0, false, 0}, 0, 0};
}

/* NULL when there are no more. */
static inline const shape_point *segment_search_next(segment_search *s) {
    for (;;) {
        while (s->at < s->end) {
            const shape_point *segment = &s->of->points[s->at++];
            if (!segment->ends)
                return segment;
        }
        if (!disc_search_next(&s->runs, &s->at))
            return NULL;
        s->end = MIN(s->at + RUN_SEGMENTS, s->of->point_count - 1);
    }
}

/* To its nearest segment, or `limit` if that is less. */
double shape_distance(const shape *s, vector site, vector up, double limit);

/* The topmost shape with one of the roles at a site, in a sheet and those that follow it; or NULL.
 * With `of_surfaces`, plain paint is passed over. */
const shape *shape_at(const sheet *first, const trl_body *body, vector site, uint32_t roles,
                      bool of_surfaces);

#endif
