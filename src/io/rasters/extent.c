/* A raster's extent and shape on its body, found by projecting some of its points. */
#include "base/maths.h"
#include "io/common/bodies.h"
#include "io/rasters/place.h"

#define PROBES_PER_SIDE 9
#define REACH_MARGIN 1.03 /* for an edge that bulges between probes */

/* In cells: how far a probe may be from a regular grid, and one side from the other. */
#define GRID_TOLERANCE 1e-6
#define SEAM_TOLERANCE 0.05

/* A grid is fitted to two points on the raster's diagonal, at these fractions of it. They are under
 * half of it apart, so the short way round from one to the other is the right way. */
#define FIT_FROM 0.3
#define FIT_TO 0.7
#define FIT_SPAN 0.4

/* Where a point of the raster is. */
typedef struct probe {
    double at[2];    /* its place */
    vector position; /* at a height of 0, with the body taken for a sphere */
} probe;

/* False if the point is outside the projection, as the corners of some world maps are. */
static bool probe_at(const placing *p, double column, double row, probe *found) {
    const raster *r = p->r;
    column = even_from_cell(&r->axes.columns, column);
    row = even_from_cell(&r->axes.rows, row);
    double x = geotransform_x(p->from_cell, column, row);
    double y = geotransform_y(p->from_cell, column, row);
    if (p->to_world && !gdal.OCTTransform(p->to_world, 1, &x, &y, NULL))
        return false;
    bool flat = r->body.radius == 0;
    found->at[east_index(flat)] = x * r->metres_per_unit;
    found->at[north_index(flat)] = flat ? y * r->metres_per_unit : clamp(y, -90, 90);

    trl_body sphere = {.radius = r->body.radius};
    double position[3];
    trl_position_from_place(&sphere, found->at, 0, position);
    found->position = vector_of(position);
    return vector_finite(found->position);
}

/* How far from its middle the raster goes, in metres. */
static double measure_reach(const placing *p, vector middle) {
    const raster *r = p->r;
    double width = r->source.width;
    double height = r->source.height;
    double diameter = 2 * r->body.radius;
    double reach = 0;
    for (int row = 0; row < PROBES_PER_SIDE; row++) {
        for (int column = 0; column < PROBES_PER_SIDE; column++) {
            probe point;
            bool found = probe_at(p, width * column / (PROBES_PER_SIDE - 1),
                                  height * row / (PROBES_PER_SIDE - 1), &point);
            double away = found ? distance(middle, point.position) * REACH_MARGIN : diameter;
            reach = greater(reach, away);
        }
    }
    return reach;
}

/* The longitude for axis 0, and the latitude for axis 1, as a source's origin and step have them.
 */
static double degrees_along(const probe *point, int axis) {
    return point->at[axis == 0 ? east_index(false) : north_index(false)];
}

static bool matches_grid(const placing *p, const double cell[2]) {
    const trl_source *source = &p->r->source;
    probe point;
    if (!probe_at(p, cell[0], cell[1], &point))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        double miss =
            degrees_along(&point, axis) - source->origin[axis] - cell[axis] * source->step[axis];
        if (!(fabs(remainder(miss, 360)) < GRID_TOLERANCE * fabs(source->step[axis])))
            return false;
    }
    return true;
}

/* An equirectangular map in metres is a grid of latitude and longitude, but has many names. So a
 * grid is fitted, and then tried all over the raster. */
static bool fit_grid_of_degrees(const placing *p) {
    trl_source *source = &p->r->source;
    double size[2] = {source->width, source->height};
    probe from, to;
    if (!probe_at(p, size[0] * FIT_FROM, size[1] * FIT_FROM, &from) ||
        !probe_at(p, size[0] * FIT_TO, size[1] * FIT_TO, &to))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        double start = degrees_along(&from, axis);
        double apart = remainder(degrees_along(&to, axis) - start, 360);
        source->step[axis] = apart / (size[axis] * FIT_SPAN);
        source->origin[axis] = start - source->step[axis] * size[axis] * FIT_FROM;
    }
    for (int row = 0; row < PROBES_PER_SIDE; row++) {
        for (int column = 0; column < PROBES_PER_SIDE; column++) {
            double cell[2] = {size[0] * (column + 0.5) / PROBES_PER_SIDE,
                              size[1] * (row + 0.5) / PROBES_PER_SIDE};
            if (!matches_grid(p, cell))
                return false;
        }
    }
    return true;
}

/* A grid that runs along the axes needs no projection, and on a globe it can wrap and meet the
 * poles. If this is true, it has set the source's origin and step. */
static bool find_axis_aligned_grid(const placing *p) {
    raster *r = p->r;
    const double *geo = p->from_cell;
    bool is_turned = geo[GEO_X_PER_ROW] != 0 || geo[GEO_Y_PER_COLUMN] != 0;
    if (is_turned || r->axes.columns.centres || r->axes.rows.centres)
        return false;
    if (p->to_world)
        return r->body.radius != 0 && fit_grid_of_degrees(p);
    r->source.origin[0] = geo[GEO_X_ORIGIN] * r->metres_per_unit;
    r->source.origin[1] = geo[GEO_Y_ORIGIN] * r->metres_per_unit;
    r->source.step[0] = geo[GEO_X_PER_COLUMN] * r->metres_per_unit;
    r->source.step[1] = geo[GEO_Y_PER_ROW] * r->metres_per_unit;
    return true;
}

/* Whether its left and right edges are one, at a quarter, a half and three quarters of its height.
 */
static bool sides_meet(const placing *p) {
    const trl_source *source = &p->r->source;
    for (int quarter = 1; quarter < 4; quarter++) {
        double row = source->height * (quarter / 4.0);
        probe left, right;
        if (!probe_at(p, 0, row, &left) || !probe_at(p, source->width, row, &right) ||
            distance(left.position, right.position) > SEAM_TOLERANCE * source->cell_size)
            return false;
    }
    return true;
}

trl_status raster_measure_extent(const placing *p, trl_error *error) {
    trl_source *source = &p->r->source;
    double column = source->width / 2.0;
    double row = source->height / 2.0;
    probe middle, beside, below;
    if (!probe_at(p, column, row, &middle) || !probe_at(p, column + 0.5, row, &beside) ||
        !probe_at(p, column, row + 0.5, &below))
        return FAIL(error, TRL_ERROR_FORMAT, "its middle lies outside its own coordinate system");
    memcpy(source->centre, middle.at, sizeof source->centre);
    source->cell_size = 2 * greater(distance(middle.position, beside.position),
                                    distance(middle.position, below.position));
    source->reach = measure_reach(p, middle.position);
    if (find_axis_aligned_grid(p))
        source->locate = NULL;
    source->wraps = sides_meet(p);
    return TRL_OK;
}
