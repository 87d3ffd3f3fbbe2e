/* From features to a sheet of shapes. */
#ifndef SURFACE_SHEET_MAKER_H
#define SURFACE_SHEET_MAKER_H

#include "surface/palette.h"
#include "surface/shapes.h"

typedef struct sheet_maker {
    const trl_host *host;
    const trl_body *body;
    palette *paints; /* NULL for a scatter layer's mask */
    double step;     /* roads and rivers get a point at least this often, in metres */
    uint32_t next_order;
    sheet *made;
} sheet_maker;

bool feature_is_area(const trl_map_feature *f);

/* `f` is as DESC_READ leaves it. */
trl_status feature_check(const trl_body *body, const trl_map_feature *f, trl_error *error);

/* The end of a ring among its points. There is at least one. */
static inline size_t feature_rings(const trl_map_feature *f) {
    return f->ring_count ? f->ring_count : 1;
}
static inline size_t feature_ring_end(const trl_map_feature *f, size_t ring) {
    return f->ring_count ? f->ring_ends[ring] : f->point_count;
}

/* Adds one shape for a feature that has been checked, and is no building or bridge. A lake's points
 * have its height, or NaN. Give `made` to sheet_free, even if this fails. */
trl_status sheet_add(sheet_maker *m, const trl_map_feature *f, trl_error *error);

/* Points each shape at its points, which then stay where they are, and indexes the sheet. */
trl_status sheet_finish(sheet_maker *m, trl_error *error);

/* Cuts long lines into short shapes, which searches pass over more quickly, and indexes it again.
 */
trl_status sheet_cut_lines(const trl_host *host, sheet *s, trl_error *error);

#endif
