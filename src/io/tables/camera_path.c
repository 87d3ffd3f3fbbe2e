/* Camera paths: a table with a row for each frame, or with keyframes in time. */
#include "base/host.h"
#include "io/common/places.h"
#include "io/tables/keyframes.h"
#include "io/tables/table.h"

#include <string.h>

#define MAX_FRAMES 1e8
#define DEFAULT_FPS 30
#define MIN_LIKELY_STEP 5e-4 /* seconds between keys */
#define MAX_LIKELY_STEP 3600
#define MIN_QUATERNION_SQUARED 1e-12

/* In frames. It keeps a last key that rounding has put just short of a frame. */
#define FRAME_TOLERANCE 1e-6

struct trl_path {
    trl_host host;
    const trl_world *world;
    ARRAY(trl_row) rows;
    double fps;
    size_t frames;
};

static trl_row row_of_frame(const trl_path *path, size_t frame) {
    const trl_row *rows = path->rows.items;
    if (isnan(rows[0].time))
        return rows[frame];
    double time = rows[0].time + (double)frame / path->fps;
    return keyframes_at(trl_world_body(path->world), rows, path->rows.count, time);
}

trl_status trl_path_frame(const trl_path *path, size_t index, trl_frame *frame, double *time,
                          trl_error *error) {
    if (index >= path->frames)
        return FAIL(error, TRL_ERROR_ARGUMENT, "there is no frame %zu; the path has %zu", index,
                    path->frames);
    trl_row row = row_of_frame(path, index);
    if (time)
        *time = isnan(row.time) ? 0 : row.time;
    if (!isnan(row.sun[0]))
        memcpy(frame->sun, row.sun, sizeof row.sun);
    if (!isnan(row.rotation[0])) {
        memcpy(frame->camera.position, row.position, sizeof row.position);
        memcpy(frame->camera.rotation, row.rotation, sizeof row.rotation);
        return TRL_OK;
    }
    if (isnan(row.alt)) {
        double surface;
        TRY(surface_heights(path->world, 1, (const double(*)[2])row.at, &surface, error));
        row.alt = surface + row.above;
    }
    trl_camera_place(&frame->camera, trl_world_body(path->world), row.at, row.alt, row.heading,
                     row.pitch, row.roll);
    return TRL_OK;
}

/* These two say what is wrong with the row that is to come next, or NULL. A column that the table
 * lacks is NaN, for which every comparison here is false. */
static const char *fault_of_pose(const trl_row *row) {
    double quaternion_squared =
        square(row->rotation[0]) + square(length(vector_of(row->rotation + 1)));
    if (quaternion_squared < MIN_QUATERNION_SQUARED)
        return "its quaternion is zero";
    if (length(vector_of(row->sun)) == 0)
        return "its sun has no direction";
    return NULL;
}

static const char *fault_as_key(const trl_path *path, const trl_row *row) {
    if (!path->rows.count)
        return NULL;
    const trl_row *before = &path->rows.items[path->rows.count - 1];
    if (row->time <= before->time)
        return "its time is not after that of the row before";
    if (row->time > before->time &&
        keyframes_are_antipodal(trl_world_body(path->world), before, row))
        return "it is on the far side of the globe from the row before; add a key on the way";
    return NULL;
}

static double frames_up_to(const trl_path *path, const trl_row *last) {
    double duration = last->time - path->rows.items[0].time;
    return floor(duration * path->fps + FRAME_TOLERANCE) + 1;
}

/* Microseconds since a logger started, or a spreadsheet's days, are too far apart or too close. */
static bool step_may_be_seconds(const trl_path *path, const trl_table *table, const trl_row *row) {
    double step = row->time - path->rows.items[path->rows.count - 1].time;
    return table->times.form != TIME_IN_SECONDS ||
           (step >= MIN_LIKELY_STEP && step <= MAX_LIKELY_STEP);
}

/* A `timestamp` may only be a label of each frame, such as a logger's whole seconds. */
static bool tentative_time_fits(const trl_path *path, const trl_table *table, const trl_row *row) {
    if (isnan(row->time))
        return false; /* the table has warned of it */
    if (!path->rows.count)
        return true;
    const char *fault = fault_as_key(path, row);
    if (!fault && !step_may_be_seconds(path, table, row))
        fault = "its time does not seem to be in seconds";
    if (!fault && frames_up_to(path, row) > MAX_FRAMES)
        fault = "its time is too long after the first";
    if (fault)
        host_log(&path->host, TRL_LOG_WARNING,
                 "%s: line %zu: %s, so times are not used, and each row is one frame", table->name,
                 row->line, fault);
    return !fault;
}

static trl_status read_rows(trl_path *path, trl_table *table, const char *name, trl_error *error) {
    bool is_tentative = set_has(table->tentative, COLUMN_TIME);
    bool uses_times = true;
    for (;;) {
        const trl_row *next;
        TRY(trl_table_next(table, &next, error));
        if (!next)
            break;
        const char *fault = fault_of_pose(next);
        if (!fault && !is_tentative)
            fault = fault_as_key(path, next);
        if (fault)
            return FAIL(error, TRL_ERROR_FORMAT, "%s: line %zu: %s", name, next->line, fault);
        if (is_tentative && uses_times)
            uses_times = tentative_time_fits(path, table, next);

        trl_row row = *next;
        if (isnan(row.roll))
            row.roll = 0;
        if (!ARRAY_PUSH(&path->host, &path->rows, row))
            return FAIL_MEMORY(error);
    }
    for (size_t k = 0; k < path->rows.count && !uses_times; k++)
        path->rows.items[k].time = NAN;
    return TRL_OK;
}

static trl_status count_frames(trl_path *path, const char *name, trl_error *error) {
    size_t rows = path->rows.count;
    if (!rows)
        return FAIL(error, TRL_ERROR_FORMAT, "%s: the path has no rows", name);
    const trl_row *last = &path->rows.items[rows - 1];
    double frames = isnan(last->time) ? (double)rows : frames_up_to(path, last);
    if (frames > MAX_FRAMES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "%s: it makes %.0f frames at this fps; the limit is %.0f", name, frames,
                    MAX_FRAMES);
    path->frames = (size_t)frames;
    return TRL_OK;
}

static trl_status read_path(trl_path *path, const char *file, trl_error *error) {
    trl_table_desc desc = {.struct_size = sizeof desc,
                           .host = &path->host,
                           .file = file,
                           .kind = TRL_TABLE_PATH,
                           .body = trl_world_body(path->world)};
    trl_table *table;
    TRY(trl_table_open(&desc, &table, error));
    const char *name = file ? file : "standard input";
    trl_status status = read_rows(path, table, name, error);
    trl_table_close(table);
    TRY(status);
    return count_frames(path, name, error);
}

trl_status trl_path_open(const trl_world *world, const trl_path_desc *given, trl_path **opened,
                         trl_error *error) {
    trl_path_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_path_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));
    if (!(desc.fps >= 0 && isfinite(desc.fps)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "fps must be a number above 0");

    trl_path *path = NEW(&host, trl_path, 1);
    if (!path)
        return FAIL_MEMORY(error);
    path->host = host;
    path->world = world;
    path->fps = desc.fps > 0 ? desc.fps : DEFAULT_FPS;

    trl_status status = read_path(path, desc.file, error);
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
    ARRAY_FREE(&host, &path->rows);
    host_free(&host, path);
}
