/* Camera paths: a table with a row for each frame, or with keyframes in time. */
#include "io/common/paths.h"
#include "io/common/places.h"
#include "io/tables/keyframes.h"
#include "io/tables/recorded.h"
#include "io/vectors/file.h"

#include <string.h>

/* A live path reads this many rows past the frame that is wanted, if they have arrived. A table
 * that comes all at once is then read as a file is. */
#define ROWS_READ_AHEAD 65536

/* A program that sends a row for each frame may round its time by this many seconds. */
#define LIVE_TIME_TOLERANCE 1e-3

#define MAX_CHASE_NUMBER 1e6

struct trl_path {
    trl_host host;
    const trl_world *world;
    char name[PATH_SIZE];
    motion keys;
    size_t frames;
};

static trl_status place_by_row(const trl_path *path, trl_row row, trl_frame *frame,
                               trl_error *error) {
    if (!isnan(row.sun[0]))
        memcpy(frame->sun, row.sun, sizeof row.sun);
    if (!isnan(row.rotation[0])) {
        memcpy(frame->camera.position, row.position, sizeof row.position);
        memcpy(frame->camera.rotation, row.rotation, sizeof row.rotation);
        return TRL_OK;
    }
    if (isnan(row.alt)) {
        double surface;
        TRY(trl_world_surface_heights(path->world, 1, (const double(*)[2])row.at, &surface, error));
        row.alt = surface + row.above;
    }
    trl_camera_place(&frame->camera, trl_world_body(path->world), row.at, row.alt, row.heading,
                     row.pitch, row.roll);
    return TRL_OK;
}

static double last_time(const trl_path *path) {
    return path->keys.rows.items[path->keys.rows.count - 1].time;
}

double trl_path_time(const trl_path *path, size_t index) {
    return path->keys.rows.items[0].time + (double)index / path->keys.fps;
}

bool trl_path_timed(const trl_path *path) {
    return path->keys.is_timed;
}

double trl_path_date(const trl_path *path, double time) {
    return motion_date_at(&path->keys, time);
}

trl_status trl_path_at(const trl_path *path, double time, trl_frame *frame, trl_error *error) {
    if (!isfinite(time))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the time is not a number");
    const motion *keys = &path->keys;
    return place_by_row(path, keyframes_at(keys->body, keys->rows.items, keys->rows.count, time),
                        frame, error);
}

trl_status trl_path_frame(const trl_path *path, size_t index, trl_frame *frame, double *time,
                          trl_error *error) {
    if (index >= path->frames)
        return FAIL(error, TRL_ERROR_ARGUMENT, "there is no frame %zu; the path has %zu", index,
                    path->frames);
    double seconds = lesser(trl_path_time(path, index), last_time(path));
    if (time)
        *time = path->keys.is_timed ? seconds : 0;
    return trl_path_at(path, seconds, frame, error);
}

static trl_status count_frames(trl_path *path, trl_error *error) {
    const motion *keys = &path->keys;
    double tolerance = keys->table ? lesser(LIVE_TIME_TOLERANCE, 0.25 / keys->fps) : 0;
    double frames = (double)keys->rows.count;
    if (keys->is_timed)
        frames = motion_frames_until(keys, last_time(path) + tolerance);
    if (frames > MAX_MOTION_FRAMES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "%s: it makes %.0f frames at this fps; the limit is %.0f", path->name, frames,
                    MAX_MOTION_FRAMES);
    path->frames = (size_t)frames;
    return TRL_OK;
}

static trl_status read_row(trl_path *path, trl_error *error) {
    TRY(motion_read_row(&path->keys, error));
    trl_row *last = &path->keys.rows.items[path->keys.rows.count - 1];
    if (isnan(last->roll))
        last->roll = 0;
    return TRL_OK;
}

static bool is_well_past(const trl_path *path, size_t index) {
    size_t rows = path->keys.rows.count;
    return rows > ROWS_READ_AHEAD &&
           path->keys.rows.items[rows - ROWS_READ_AHEAD].time > trl_path_time(path, index);
}

trl_status trl_path_read(trl_path *path, size_t index, bool wait, trl_error *error) {
    while (path->keys.table) {
        bool must_wait = wait && index >= path->frames;
        if (!must_wait && (is_well_past(path, index) || !trl_table_ready(path->keys.table)))
            break;
        TRY(read_row(path, error));
        TRY(count_frames(path, error));
    }
    return TRL_OK;
}

bool trl_path_ended(const trl_path *path) {
    return !path->keys.table;
}

static trl_status read_recorded(trl_path *path, const trl_path_desc *desc, trl_error *error) {
    const double numbers[] = {desc->speed, desc->duration, desc->chase ? desc->chase[0] : 0,
                              desc->chase ? desc->chase[1] : 0};
    for (size_t k = 0; k < COUNT_OF(numbers); k++)
        if (!(numbers[k] >= 0 && numbers[k] <= MAX_CHASE_NUMBER))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "a chase's distances, speed and duration must be from 0 to %.0f",
                        MAX_CHASE_NUMBER);
    TRY(recorded_read(&path->keys, &path->host, path->world, desc->file, desc->fps, error));
    TRY(recorded_chase(&path->keys, path->world, desc, error));
    return count_frames(path, error);
}

static trl_status read_path(trl_path *path, const trl_path_desc *given, trl_error *error) {
    trl_table_desc desc = {.struct_size = sizeof desc,
                           .host = &path->host,
                           .file = given->file,
                           .kind = TRL_TABLE_PATH,
                           .body = trl_world_body(path->world)};
    snprintf(path->name, sizeof path->name, "%s", given->file ? given->file : "standard input");
    if (given->file && may_hold_track(given->file))
        return read_recorded(path, given, error);
    if (given->chase || given->speed != 0 || given->duration != 0 || given->real_time)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "%s is a table, and only a GPX or KML track takes a chase, a speed, a duration "
                    "or real time",
                    path->name);
    TRY(motion_open(&path->keys, &desc, given->fps, error));
    if (given->live)
        TRY(trl_path_read(path, 0, true, error));
    while (!given->live && path->keys.table)
        TRY(read_row(path, error));
    path->keys.is_used = true;
    return count_frames(path, error);
}

trl_status trl_path_open(const trl_world *world, const trl_path_desc *given, trl_path **opened,
                         trl_error *error) {
    trl_path_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_path_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));

    trl_path *path = NEW(&host, trl_path, 1);
    if (!path)
        return FAIL_MEMORY(error);
    path->host = host;
    path->world = world;

    trl_status status = read_path(path, &desc, error);
    if (status == TRL_OK)
        *opened = path;
    else
        trl_path_close(path);
    return status;
}

size_t trl_path_frames(const trl_path *path) {
    return path->frames;
}

void trl_path_close(trl_path *path) {
    if (!path)
        return;
    trl_host host = path->host;
    motion_free(&path->keys);
    host_free(&host, path);
}
