#include "io/tables/recorded.h"

#include "base/maths.h"
#include "io/vectors/route.h"

/* A receiver's heights are too rough to put a walker on the ground. So a track is taken to be on it
 * unless this share of its points is more than this many metres up. */
#define FLYING_SHARE 0.3
#define FLYING_HEIGHT 90
#define HIGHEST_TRACK 1e8
#define POINTS_ASKED 200

static trl_status is_in_the_air(const trl_world *world, const route *way, bool *flies,
                                trl_error *error) {
    size_t count = MIN(POINTS_ASKED, way->points.count);
    size_t high = 0;
    for (size_t k = 0; k < count; k++) {
        const route_point *point = &way->points.items[k * way->points.count / count];
        double surface;
        TRY(trl_world_surface_heights(world, 1, &point->at, &surface, error));
        high += point->height - surface > FLYING_HEIGHT;
    }
    *flies = (double)high > FLYING_SHARE * (double)count;
    return TRL_OK;
}

static trl_row empty_row(void) {
    return (trl_row){.alt = NAN,
                     .above = NAN,
                     .heading = NAN,
                     .pitch = NAN,
                     .roll = NAN,
                     .scale = NAN,
                     .position = {NAN, NAN, NAN},
                     .rotation = {NAN, NAN, NAN, NAN},
                     .sun = {NAN, NAN, NAN},
                     .direction = {NAN, NAN, NAN}};
}

/* Points that go back in time, or lack a height that the others have, are left out. */
static trl_status make_rows(motion *m, const trl_world *world, const route *way, trl_error *error) {
    bool flies = false;
    if (!way->is_above_ground)
        TRY(is_in_the_air(world, way, &flies, error));
    m->is_timed = route_has_times(way);
    m->date = m->is_timed ? way->points.items[0].date : NAN;
    for (size_t k = 0; k < way->points.count; k++) {
        const route_point *point = &way->points.items[k];
        trl_row row = empty_row();
        row.line = k + 1;
        row.at[0] = point->at[0];
        row.at[1] = point->at[1];
        row.time = m->is_timed ? point->date - m->date : (double)m->rows.count / m->fps;
        if (flies)
            row.alt = point->height;
        else
            row.above = way->is_above_ground ? point->height : 0;
        bool is_later = row.time > (m->rows.count ? m->rows.items[m->rows.count - 1].time : -1);
        if (is_later && fabs(flies ? row.alt : row.above) < HIGHEST_TRACK &&
            !ARRAY_PUSH(m->host, &m->rows, row))
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

trl_status recorded_read(motion *m, const trl_host *host, const trl_world *world, const char *file,
                         double fps, trl_error *error) {
    TRY(motion_start(m, host, trl_world_body(world), fps, error));
    route way = {0};
    trl_status status = route_read(host, file, m->body, &way, error);
    if (status == TRL_OK)
        status = make_rows(m, world, &way, error);
    ARRAY_FREE(host, &way.points);
    if (status == TRL_OK && m->rows.count < 2)
        return FAIL(error, TRL_ERROR_FORMAT, "%s: its track has under two sound points", file);
    return status;
}
