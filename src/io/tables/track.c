#include "io/tables/track.h"

#include "io/common/places.h"
#include "io/tables/keyframes.h"
#include "io/tables/recorded.h"
#include "io/vectors/file.h"

/* It is taken to stand still if it moves less than this many metres along the ground. */
#define LEAST_STEP 1e-6
/* Its way is found over this many seconds on each side of the time. */
#define GLANCE 1e-3
/* It rests on the ground this many metres ahead, behind and to each side, as a car does. */
#define HALF_WHEELBASE 1.25

static vector position_of(const trl_body *body, const trl_row *row, double height) {
    return isnan(row->rotation[0]) ? position_at(body, row->at, height) : vector_of(row->position);
}

/* The heading at `at` of the way from one row to another, or NaN if they are at one place. */
static double heading_between(const trl_body *body, const double at[2], const trl_row *from,
                              const trl_row *to) {
    vector way = subtract(position_of(body, to, 0), position_of(body, from, 0));
    double east = dot(way, direction_at(body, at, 90, 0));
    double north = dot(way, direction_at(body, at, 0, 0));
    return hypot(east, north) > LEAST_STEP ? atan2(east, north) / DEGREE : NAN;
}

/* Gives each key the heading with which it arrives, for while it stands there. */
static void set_headings(track *t) {
    trl_row *rows = t->keys.rows.items;
    size_t count = t->keys.rows.count;
    double heading = NAN;
    for (size_t k = 1; k < count && isnan(heading); k++)
        heading = heading_between(t->keys.body, rows[0].at, &rows[0], &rows[k]);
    rows[0].heading = isnan(heading) ? 0 : heading;
    for (size_t k = 1; k < count; k++) {
        heading = heading_between(t->keys.body, rows[k].at, &rows[k - 1], &rows[k]);
        rows[k].heading = isnan(heading) ? rows[k - 1].heading : heading;
    }
}

static double given_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

/* Rows that repeat a place take no time, and are dropped. */
static void time_by_speed(track *t, double speed) {
    trl_row *rows = t->keys.rows.items;
    const trl_body *body = t->keys.body;
    size_t kept = 1;
    for (size_t k = 1; k < t->keys.rows.count; k++) {
        const trl_row *last = &rows[kept - 1];
        double step = distance(position_of(body, last, given_or(last->alt, last->above)),
                               position_of(body, &rows[k], given_or(rows[k].alt, rows[k].above)));
        rows[k].time = last->time + step / speed;
        if (step > LEAST_STEP && rows[k].time > last->time)
            rows[kept++] = rows[k];
    }
    t->keys.rows.count = kept;
}

/* With no header, a row may stop short of the first one's columns. */
static trl_status check_columns(const track *t, const char *file, trl_error *error) {
    const trl_row *first = &t->keys.rows.items[0];
    for (size_t k = 1; k < t->keys.rows.count; k++) {
        const trl_row *row = &t->keys.rows.items[k];
        if (isnan(row->alt) != isnan(first->alt) || isnan(row->heading) != isnan(first->heading))
            return FAIL(error, TRL_ERROR_FORMAT,
                        "%s: line %zu does not have the same columns as line %zu", file, row->line,
                        first->line);
    }
    return TRL_OK;
}

static void fill_in_rows(track *t) {
    bool has_place = !isnan(t->keys.rows.items[0].at[0]);
    t->faces_its_way = has_place && isnan(t->keys.rows.items[0].heading);
    t->leans = has_place;
    for (size_t k = 0; k < t->keys.rows.count; k++) {
        trl_row *row = &t->keys.rows.items[k];
        if (isnan(row->alt))
            row->above = given_or(row->above, 0);
        t->leans &= row->above == 0 && isnan(row->pitch) && isnan(row->roll);
        row->pitch = given_or(row->pitch, 0);
        row->roll = given_or(row->roll, 0);
    }
}

trl_status track_read(track *t, const track_desc *given, trl_error *error) {
    trl_table_desc desc = {.struct_size = sizeof desc,
                           .host = given->host,
                           .file = given->file,
                           .kind = TRL_TABLE_TRACK,
                           .body = trl_world_body(given->world)};
    bool is_recorded = may_hold_track(given->file);
    TRY(is_recorded
            ? recorded_read(&t->keys, given->host, given->world, given->file, given->fps, error)
            : motion_open(&t->keys, &desc, given->fps, error));
    TRY(motion_read_all(&t->keys, error));
    TRY(check_columns(t, given->file, error));
    fill_in_rows(t);
    /* A table's column of times can be left out, but a track's cannot. */
    if (is_recorded && given->speed > 0)
        t->keys.date = NAN;
    else if (t->keys.is_timed && given->speed > 0)
        return FAIL(error, TRL_ERROR_FORMAT, "%s has times of its own, so it takes no \"speed\"",
                    given->file);
    if (given->speed > 0)
        time_by_speed(t, given->speed);
    else if (!t->keys.is_timed && t->keys.rows.count > 1)
        host_log(given->host, TRL_LOG_NOTE,
                 "%s has no times, so each row is one frame; give it a column named time, or give "
                 "the mover a \"speed\"",
                 given->file);
    if (t->faces_its_way)
        set_headings(t);
    return TRL_OK;
}

void track_free(track *t) {
    motion_free(&t->keys);
}

static trl_row row_at(const track *t, double time) {
    const trl_row *rows = t->keys.rows.items;
    size_t count = t->keys.rows.count;
    return keyframes_at(t->keys.body, rows, count, clamp(time, rows[0].time, rows[count - 1].time));
}

/* Sets the row's pitch and roll from the ground or the sea around it. */
static trl_status rest_on_ground(const trl_world *world, trl_row *row, trl_error *error) {
    enum { AHEAD, RIGHT, BEHIND, LEFT, SIDES };
    const trl_body *body = trl_world_body(world);
    double at[SIDES][2];
    for (int side = 0; side < SIDES; side++) {
        vector way = direction_at(body, row->at, row->heading + 90 * side, 0);
        double position[3];
        vector_store(add_scaled(position_of(body, row, 0), way, HALF_WHEELBASE), position);
        trl_place_from_position(body, position, at[side]);
    }
    double heights[SIDES];
    TRY(trl_world_surface_heights(world, SIDES, (const double(*)[2])at, heights, error));
    double climb = (heights[AHEAD] - heights[BEHIND]) / (2 * HALF_WHEELBASE);
    double fall_to_right = (heights[LEFT] - heights[RIGHT]) / (2 * HALF_WHEELBASE);
    row->pitch = atan(climb) / DEGREE;
    row->roll = atan(fall_to_right / hypot(1, climb)) / DEGREE;
    return TRL_OK;
}

static double time_in_loop(const track *t, double time) {
    double first = t->keys.rows.items[0].time;
    double duration = t->keys.rows.items[t->keys.rows.count - 1].time - first;
    return duration > 0 ? time - duration * floor((time - first) / duration) : time;
}

trl_status track_at(const track *t, const trl_world *world, double time, bool loops,
                    trl_transform *transform, trl_error *error) {
    const trl_body *body = t->keys.body;
    if (loops)
        time = time_in_loop(t, time);
    trl_row row = row_at(t, time);
    if (!isnan(row.rotation[0])) {
        *transform = trl_transform_from_pose(row.position, row.rotation, 1);
        return TRL_OK;
    }
    if (t->faces_its_way) {
        trl_row before = row_at(t, row.time - GLANCE);
        trl_row after = row_at(t, row.time + GLANCE);
        row.heading = given_or(heading_between(body, row.at, &before, &after), row.heading);
    }
    if (isnan(row.alt)) {
        TRY(trl_world_surface_heights(world, 1, (const double(*)[2])row.at, &row.alt, error));
        row.alt += row.above;
    }
    if (t->leans)
        TRY(rest_on_ground(world, &row, error));
    *transform =
        trl_transform_from_angles(body, row.at, row.alt, row.heading, row.pitch, row.roll, 1);
    return TRL_OK;
}
