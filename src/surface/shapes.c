#include "surface/shapes.h"

/* A great circle bulges from its chord by less than this share of it, as points are so close. */
#define ARC_MARGIN 1.01

static size_t run_count(const shape *s) {
    return divide_up(s->point_count - 1, RUN_SEGMENTS);
}

static disc_node run_at(const shape *s, uint32_t first) {
    box around = box_empty();
    double reach = 0;
    for (uint32_t k = first; k <= MIN(first + RUN_SEGMENTS, s->point_count - 1); k++) {
        box_include(&around, s->points[k].site);
        reach = greater(reach, segment_reach(s, &s->points[k]));
    }
    return (disc_node){.area = {box_centre(&around), box_radius(&around) * ARC_MARGIN + reach},
                       .roles = ANY_ROLE,
                       .item = first};
}

/* Detail that is far coarser than this does not show it. */
static float size_of(const shape *s) {
    if (s->pixels > 0)
        return INFINITY;
    double size = s->closed ? s->extent.radius : s->half_width;
    for (const shape_point *p = s->points; p < s->points + s->point_count; p++)
        size = greater(size, greater(segment_reach(s, p), p->cut));
    return (float)(2 * size);
}

/* `scratch` has room for a leaf for each of its runs. */
static void index_shape(shape *s, disc_node *scratch, disc_node *nodes) {
    for (uint32_t k = 0; k < run_count(s); k++)
        scratch[k] = run_at(s, k * RUN_SEGMENTS);
    disc_tree_build(scratch, run_count(s), true, nodes);
    s->runs = nodes;
    s->run_node_count = (uint32_t)disc_tree_nodes(run_count(s));
    s->extent = nodes->area;
}

bool sheet_index(const trl_host *host, sheet *s) {
    size_t node_count = 0;
    size_t most_leaves = s->shapes.count;
    for (size_t k = 0; k < s->shapes.count; k++) {
        node_count += disc_tree_nodes(run_count(&s->shapes.items[k]));
        most_leaves = MAX(most_leaves, run_count(&s->shapes.items[k]));
    }
    host_free(host, s->runs);
    host_free(host, s->tree);
    s->runs = NEW_RAW(host, disc_node, node_count + 1);
    s->tree = NEW_RAW(host, disc_node, 2 * s->shapes.count + 1);
    disc_node *leaves = NEW_RAW(host, disc_node, most_leaves + 1);
    bool has_room = s->runs && s->tree && leaves;
    disc_node *next = s->runs;
    for (size_t k = 0; k < s->shapes.count && has_room; k++) {
        index_shape(&s->shapes.items[k], leaves, next);
        next += s->shapes.items[k].run_node_count;
    }
    for (uint32_t k = 0; k < s->shapes.count && has_room; k++) {
        const shape *own = &s->shapes.items[k];
        leaves[k] = (disc_node){own->extent, size_of(own), own->roles, k, 0};
        s->roles |= own->roles;
    }
    if (has_room)
        disc_tree_build(leaves, s->shapes.count, false, s->tree);
    host_free(host, leaves);
    return has_room;
}

void sheet_free(const trl_host *host, sheet *s) {
    while (s) {
        sheet *next = s->next;
        ARRAY_FREE(host, &s->shapes);
        ARRAY_FREE(host, &s->points);
        host_free(host, s->tree);
        host_free(host, s->runs);
        host_free(host, s);
        s = next;
    }
}

bool sheets_touch(const sheet *first, disc area, uint32_t roles, double least_size) {
    for (const sheet *s = first; s; s = s->next) {
        disc_search search = sheet_search(s, area, roles, least_size);
        for (uint32_t k; disc_search_next(&search, &k);) {
            const shape *own = &s->shapes.items[k];
            segment_search segments = shape_search(own, area);
            if (own->closed || segment_search_next(&segments))
                return true;
        }
    }
    return false;
}

bool road_reaches(const sheet *first, vector site) {
    const double same_place = 0.05; /* metres */
    for (const sheet *s = first; s; s = s->next) {
        disc_search search = sheet_search(s, (disc){site, 0}, ROLE_CLEARS, 0);
        for (uint32_t k; disc_search_next(&search, &k);) {
            const shape *own = &s->shapes.items[k];
            for (uint32_t point = 0; point < own->point_count && own->paint_kind < PAINT_LAKE;
                 point++)
                if (distance(own->points[point].site, site) < same_place)
                    return true;
        }
    }
    return false;
}

/* Whether a run crosses the great circle that leaves a site along the x axis, an odd number of
 * times.
 */
static bool run_crosses(const shape *area, uint32_t first, vector site, const basis *axes) {
    bool odd = false;
    uint32_t end = MIN(first + RUN_SEGMENTS, area->point_count - 1);
    for (const shape_point *p = area->points + first; p < area->points + end; p++) {
        if (p->ends)
            continue;
        vector a = subtract(p[0].site, site);
        vector b = subtract(p[1].site, site);
        double ya = dot(a, axes->y);
        double yb = dot(b, axes->y);
        if ((ya > 0) != (yb > 0))
            odd ^= (dot(a, axes->x) * yb > dot(b, axes->x) * ya) == (yb > 0);
    }
    return odd;
}

bool shape_encloses(const shape *area, vector site, const basis *axes) {
    bool inside = false;
    for (uint32_t at = 0; at < area->run_node_count;) {
        const disc_node *node = &area->runs[at];
        vector to = subtract(node->area.centre, site);
        if (fabs(dot(to, axes->y)) > node->area.radius || dot(to, axes->x) < -node->area.radius)
            at = node->next;
        else if (node->next == ++at)
            inside ^= run_crosses(area, node->item, site, axes);
    }
    return inside;
}

double shape_distance(const shape *s, vector site, vector up, double limit) {
    segment_search search = shape_search(s, (disc){site, limit});
    double nearest2 = square(limit);
    for (const shape_point *segment; (segment = segment_search_next(&search));) {
        vector away = offset_from(segment, site, up).away;
        nearest2 = lesser(nearest2, dot(away, away));
    }
    return sqrt(nearest2);
}

static bool shape_covers(const shape *s, const trl_body *body, vector site) {
    if (!s->closed)
        return shape_distance(s, site, site_up(body, site), 2.0 * s->half_width) < s->half_width;
    basis axes = site_axes(body, site);
    return shape_encloses(s, site, &axes);
}

const shape *shape_at(const sheet *first, const trl_body *body, vector site, uint32_t roles,
                      bool of_surfaces) {
    const shape *top = NULL;
    for (const sheet *s = first; s; s = s->next) {
        disc_search search = sheet_search(s, (disc){site, 0}, roles, 0);
        for (uint32_t k; disc_search_next(&search, &k);) {
            const shape *own = &s->shapes.items[k];
            bool counts = !of_surfaces || own->paint_kind != PAINT_PLAIN;
            if (counts && (!top || own->order > top->order) && shape_covers(own, body, site))
                top = own;
        }
    }
    return top;
}
