#include "io/vectors/areas.h"

#include "base/maths.h"
#include "base/system.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdlib.h>
#include <string.h>

/* In degrees. A wider area is cut into squares of the first size. A file's edges are straight in
 * latitude and longitude, and a world's are great circles, so none is left longer than the second.
 */
#define WIDEST_AREA 30.0
#define LONGEST_EDGE 0.05

/* clang-format off */
#define GEOS_FUNCTIONS(F) \
    F(GEOS_init_r) F(GEOS_finish_r) F(GEOSCoordSeq_create_r) F(GEOSCoordSeq_setXY_r) \
    F(GEOSCoordSeq_getXY_r) F(GEOSCoordSeq_getSize_r) F(GEOSGeom_createLinearRing_r) \
    F(GEOSGeom_createPolygon_r) F(GEOSGeom_createRectangle_r) F(GEOSGeom_destroy_r) \
    F(GEOSGeom_getCoordSeq_r) F(GEOSGeomTypeId_r) F(GEOSGetExteriorRing_r) F(GEOSGetGeometryN_r) \
    F(GEOSGetInteriorRingN_r) F(GEOSGetNumGeometries_r) F(GEOSGetNumInteriorRings_r) \
    F(GEOSisEmpty_r) F(GEOSisValid_r) F(GEOSMakeValid_r) F(GEOSIntersection_r) F(GEOSDensify_r) \
    F(GEOSConstrainedDelaunayTriangulation_r)
/* clang-format on */

static struct { GEOS_FUNCTIONS(LIBRARY_POINTER) } geos;
static const char *const function_names[] = {GEOS_FUNCTIONS(LIBRARY_NAME) NULL};
static shared_library library = {.file = GEOS_LIBRARY,
                                 .purpose = "areas and buildings",
                                 .remedy = "GEOS 3.11 or later (on Debian, libgeos-c1v5)",
                                 .function_names = function_names,
                                 .functions = &geos};

typedef struct making {
    area_maker *maker;
    GEOSContextHandle_t context;
    bool with_triangles;
    bool *mended;
} making;

/* ---- Most footprints need no GEOS ---- */

/* It always turns the same way, and goes round once. */
static bool is_convex(const outline *rings) {
    size_t count = rings->points.count;
    const map_point *p = rings->points.items;
    size_t turns[2] = {0, 0};
    size_t reversals = 0;
    for (size_t k = 0; k < count && rings->ring_ends.count == 1; k++) {
        const double *a = p[k].at;
        const double *b = p[(k + 1) % count].at;
        const double *c = p[(k + 2) % count].at;
        double turn = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);
        turns[0] += turn < 0;
        turns[1] += turn > 0;
        reversals += (b[0] > a[0]) != (c[0] > b[0]);
    }
    return reversals == 2 && (turns[0] == count || turns[1] == count);
}

/* Gives its longer side. */
static double bounds_of(const outline *rings, double low[2], double high[2]) {
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = INFINITY;
        high[axis] = -INFINITY;
        for (size_t k = 0; k < rings->points.count; k++) {
            low[axis] = lesser(low[axis], rings->points.items[k].at[axis]);
            high[axis] = greater(high[axis], rings->points.items[k].at[axis]);
        }
    }
    return greater(high[0] - low[0], high[1] - low[1]);
}

/* ---- To GEOS and back ---- */

static GEOSGeometry *new_ring(const making *m, const map_point *points, uint32_t count) {
    GEOSCoordSequence *sequence = geos.GEOSCoordSeq_create_r(m->context, count + 1, 2);
    for (uint32_t k = 0; k <= count && sequence; k++)
        geos.GEOSCoordSeq_setXY_r(m->context, sequence, k, points[k % count].at[0],
                                  points[k % count].at[1]);
    return sequence ? geos.GEOSGeom_createLinearRing_r(m->context, sequence) : NULL;
}

/* NULL when out of memory. */
static GEOSGeometry *new_polygon(const making *m, const outline *rings) {
    GEOSGeometry **made = NEW(m->maker->host, GEOSGeometry *, rings->ring_ends.count);
    size_t count = 0;
    for (uint32_t first = 0; made && count < rings->ring_ends.count; count++) {
        uint32_t end = rings->ring_ends.items[count];
        made[count] = new_ring(m, rings->points.items + first, end - first);
        if (!made[count])
            break;
        first = end;
    }
    GEOSGeometry *polygon = NULL;
    if (made && count == rings->ring_ends.count)
        polygon = geos.GEOSGeom_createPolygon_r(m->context, made[0], made + 1, (unsigned)count - 1);
    else
        while (count)
            geos.GEOSGeom_destroy_r(m->context, made[--count]);
    host_free(m->maker->host, made);
    return polygon;
}

static map_point point_of(const making *m, const GEOSGeometry *ring, unsigned index) {
    map_point point;
    geos.GEOSCoordSeq_getXY_r(m->context, geos.GEOSGeom_getCoordSeq_r(m->context, ring), index,
                              &point.at[0], &point.at[1]);
    return point;
}

static trl_status copy_ring(const making *m, const GEOSGeometry *ring, trl_error *error) {
    outline *made = &m->maker->made;
    unsigned size = 0;
    geos.GEOSCoordSeq_getSize_r(m->context, geos.GEOSGeom_getCoordSeq_r(m->context, ring), &size);
    for (unsigned k = 0; k + 1 < size; k++)
        if (!ARRAY_PUSH(m->maker->host, &made->points, point_of(m, ring, k)))
            return FAIL_MEMORY(error);
    bool fits = !size || ARRAY_PUSH(m->maker->host, &made->ring_ends, (uint32_t)made->points.count);
    return fits ? TRL_OK : FAIL_MEMORY(error);
}

/* ---- Triangles ---- */

typedef struct numbered_point {
    map_point point;
    uint32_t number;
} numbered_point;

static int compare_points(const void *first, const void *second) {
    const double *a = ((const map_point *)first)->at;
    const double *b = ((const map_point *)second)->at;
    return a[0] != b[0] ? COMPARE(a[0], b[0]) : COMPARE(a[1], b[1]);
}

/* GEOS gives the corners themselves, and not their numbers. */
static trl_status copy_triangles(const making *m, const GEOSGeometry *triangles, trl_error *error) {
    outline *made = &m->maker->made;
    size_t count = (size_t)MAX(0, geos.GEOSGetNumGeometries_r(m->context, triangles));
    numbered_point *sorted = NEW_RAW(m->maker->host, numbered_point, made->points.count);
    if (!sorted || !ARRAY_RESERVE(m->maker->host, &made->triangles, count)) {
        host_free(m->maker->host, sorted);
        return FAIL_MEMORY(error);
    }
    for (uint32_t k = 0; k < made->points.count; k++)
        sorted[k] = (numbered_point){made->points.items[k], k};
    sort(sorted, made->points.count, sizeof *sorted, compare_points);
    for (size_t k = 0; k < count; k++) {
        const GEOSGeometry *ring = geos.GEOSGetExteriorRing_r(
            m->context, geos.GEOSGetGeometryN_r(m->context, triangles, (int)k));
        for (unsigned corner = 0; corner < 3; corner++) {
            map_point point = point_of(m, ring, corner);
            const numbered_point *found =
                bsearch(&point, sorted, made->points.count, sizeof *sorted, compare_points);
            made->triangles.items[k].corners[corner] = found ? found->number : 0;
        }
    }
    made->triangles.count = count;
    host_free(m->maker->host, sorted);
    return TRL_OK;
}

static trl_status give_polygon(const making *m, const GEOSGeometry *polygon, trl_error *error) {
    outline *made = &m->maker->made;
    outline_clear(made);
    TRY(copy_ring(m, geos.GEOSGetExteriorRing_r(m->context, polygon), error));
    for (int k = 0; k < geos.GEOSGetNumInteriorRings_r(m->context, polygon); k++)
        TRY(copy_ring(m, geos.GEOSGetInteriorRingN_r(m->context, polygon, k), error));
    if (m->with_triangles) {
        GEOSGeometry *triangles = geos.GEOSConstrainedDelaunayTriangulation_r(m->context, polygon);
        trl_status status = triangles ? copy_triangles(m, triangles, error) : TRL_OK;
        geos.GEOSGeom_destroy_r(m->context, triangles);
        if (status != TRL_OK || !made->triangles.count) {
            *m->mended = true;
            return status;
        }
    }
    return m->maker->take(m->maker->user, made, error);
}

/* ---- The steps ---- */

typedef trl_status polygon_step(const making *m, const GEOSGeometry *polygon, trl_error *error);

/* Mending and cutting give collections, which may also hold lines and points. */
// NOLINTNEXTLINE(misc-no-recursion): they are nested at most two deep
static trl_status each_polygon(const making *m, const GEOSGeometry *shape, polygon_step *step,
                               trl_error *error) {
    int type = geos.GEOSGeomTypeId_r(m->context, shape);
    if (type == GEOS_POLYGON)
        return geos.GEOSisEmpty_r(m->context, shape) ? TRL_OK : step(m, shape, error);
    if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION)
        for (int k = 0; k < geos.GEOSGetNumGeometries_r(m->context, shape); k++)
            TRY(each_polygon(m, geos.GEOSGetGeometryN_r(m->context, shape, k), step, error));
    return TRL_OK;
}

/* Destroys the shape, which is NULL if GEOS could not make it. */
static trl_status use_up(const making *m, GEOSGeometry *shape, polygon_step *step,
                         trl_error *error) {
    *m->mended |= !shape;
    trl_status status = shape ? each_polygon(m, shape, step, error) : TRL_OK;
    geos.GEOSGeom_destroy_r(m->context, shape);
    return status;
}

static trl_status give_with_short_edges(const making *m, const GEOSGeometry *polygon,
                                        trl_error *error) {
    return use_up(m, geos.GEOSDensify_r(m->context, polygon, LONGEST_EDGE), give_polygon, error);
}

static trl_status give_in_squares(const making *m, const GEOSGeometry *shape, const double low[2],
                                  const double high[2], trl_error *error) {
    for (int row = (int)floor(low[0] / WIDEST_AREA); row * WIDEST_AREA < high[0]; row++)
        for (int column = (int)floor(low[1] / WIDEST_AREA); column * WIDEST_AREA < high[1];
             column++) {
            GEOSGeometry *square = geos.GEOSGeom_createRectangle_r(
                m->context, row * WIDEST_AREA, column * WIDEST_AREA, (row + 1) * WIDEST_AREA,
                (column + 1) * WIDEST_AREA);
            GEOSGeometry *part = square ? geos.GEOSIntersection_r(m->context, shape, square) : NULL;
            geos.GEOSGeom_destroy_r(m->context, square);
            TRY(use_up(m, part, give_with_short_edges, error));
        }
    return TRL_OK;
}

trl_status areas_make(area_maker *maker, outline *rings, bool with_triangles, bool *mended,
                      trl_error *error) {
    double low[2] = {0}, high[2] = {0};
    double degrees = maker->is_flat ? 0 : bounds_of(rings, low, high);
    if (degrees <= LONGEST_EDGE && is_convex(rings))
        return maker->take(maker->user, rings, error);
    TRY(library_load(&library, error));
    if (!maker->geos)
        maker->geos = geos.GEOS_init_r();
    making m = {maker, maker->geos, with_triangles, mended};
    GEOSGeometry *shape = m.context ? new_polygon(&m, rings) : NULL;
    if (!shape)
        return FAIL_MEMORY(error);
    if (geos.GEOSisValid_r(m.context, shape) != 1) {
        GEOSGeometry *sound = geos.GEOSMakeValid_r(m.context, shape);
        geos.GEOSGeom_destroy_r(m.context, shape);
        shape = sound;
        *mended = true;
    }
    if (!shape || degrees <= WIDEST_AREA)
        return use_up(&m, shape, degrees > LONGEST_EDGE ? give_with_short_edges : give_polygon,
                      error);
    trl_status status = give_in_squares(&m, shape, low, high, error);
    geos.GEOSGeom_destroy_r(m.context, shape);
    return status;
}

void area_maker_free(area_maker *maker) {
    if (maker->geos)
        geos.GEOS_finish_r(maker->geos);
    maker->geos = NULL;
    outline_free(maker->host, &maker->made);
}
