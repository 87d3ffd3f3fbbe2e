/* Camera paths: a row for each frame, or keys in time with smooth motion between them. */
#include "base/maths.h"
#include "io/common/files.h"

#include <string.h>

#define MOST_FRAMES 1e8
/* Above about this height, equal times cover equal ratios of height, as a descent should. */
#define HEIGHT_KNEE 20.0

struct trl_path {
    trl_host host;
    const trl_world *world;
    ARRAY(trl_row) rows;
    double fps;
    size_t frames;
};

/* The four keys around a time, the outer ones repeated at the ends. */
typedef struct span {
    const trl_row *keys[4];
    double t; /* from the second to the third */
} span;

/* A cubic through the middle two of four values. Its slopes are harmonic means (van Leer), so it
 * never swings past a key, and stands still where two keys are the same. */
static void blend(const span *s, double values[4][4], int width, double *result) {
    double rates[3][4] = {{0}}, speeds[3] = {0}, duration = s->keys[2]->time - s->keys[1]->time,
           t = s->t;
    for (int k = 0; k < 3; k++) {
        int from = s->keys[k] == s->keys[k + 1] ? 1 : k;
        for (int c = 0; c < width; c++) {
            rates[k][c] = (values[from + 1][c] - values[from][c]) /
                          (s->keys[from + 1]->time - s->keys[from]->time);
            speeds[k] = hypot(speeds[k], rates[k][c]);
        }
    }
    for (int c = 0; c < width; c++) {
        double slopes[2];
        for (int k = 0; k < 2; k++)
            slopes[k] = (rates[k][c] * speeds[k + 1] + rates[k + 1][c] * speeds[k]) /
                        (speeds[k] + speeds[k + 1] + 1e-300);
        result[c] = mix(values[1][c], values[2][c], t * t * (3 - 2 * t)) +
                    duration * t * (1 - t) * (slopes[0] * (1 - t) - slopes[1] * t);
    }
}

static void blend_field(const span *s, size_t offset, int width, bool unit, double *result) {
    double values[4][4];
    for (int k = 0; k < 4; k++) {
        memcpy(values[k], (const char *)s->keys[k] + offset, (size_t)width * sizeof(double));
        double size = 0, turn = 0;
        for (int c = 0; c < width; c++)
            size = hypot(size, values[k][c]), turn += k ? values[k][c] * values[k - 1][c] : 0;
        /* A quaternion and its negative are the same rotation. */
        for (int c = 0; c < width && unit; c++)
            values[k][c] /= width == 4 && turn < 0 ? -size : size;
    }
    blend(s, values, width, result);
}

/* Takes the short way round from each angle to the next. */
static double blend_angles(const span *s, double angles[4][4]) {
    for (int k = 1; k < 4; k++)
        angles[k][0] = angles[k - 1][0] + remainder(angles[k][0] - angles[k - 1][0], 360);
    double result;
    blend(s, angles, 1, &result);
    return result;
}

static vector direction_at(const trl_body *body, const double at[2], double heading, double pitch) {
    double direction[3];
    trl_direction_from_angles(body, at, heading, pitch, direction);
    return vector_of(direction);
}

/* A key's heading, carried along the great circle to another place. North swings wildly near a
 * pole, but this does not. */
static double carried_heading(const trl_body *body, const trl_row *key, const double at[2]) {
    vector from = direction_at(body, key->at, 0, 90), to = direction_at(body, at, 0, 90),
           ahead = direction_at(body, key->at, key->heading, 0);
    ahead = add_scaled(ahead, add(from, to), -dot(ahead, to) / (1 + dot(from, to) + 1e-12));
    return atan2(dot(ahead, direction_at(body, at, 90, 0)),
                 dot(ahead, direction_at(body, at, 0, 0))) /
           DEGREE;
}

static void blend_place(const trl_body *body, const span *s, trl_row *row) {
    trl_body sphere = {body->radius, 0};
    double values[4][4], point[3], level;
    for (int k = 0; k < 4; k++)
        trl_position_from_place(&sphere, s->keys[k]->at, 0, values[k]);
    blend(s, values, 3, point);
    trl_place_from_position(&sphere, point, row->at);
    double *height = isnan(row->alt) ? &row->above : &row->alt;
    for (int k = 0; k < 4; k++)
        values[k][0] = asinh((isnan(row->alt) ? s->keys[k]->above : s->keys[k]->alt) / HEIGHT_KNEE);
    blend(s, values, 1, &level);
    *height = sinh(level) * HEIGHT_KNEE;
    for (int k = 0; k < 4; k++)
        values[k][0] = carried_heading(body, s->keys[k], row->at);
    row->heading = blend_angles(s, values);
    for (int k = 0; k < 4; k++)
        values[k][0] = s->keys[k]->roll;
    row->roll = blend_angles(s, values);
    blend_field(s, offsetof(trl_row, pitch), 1, false, &row->pitch);
}

static trl_row row_at(const trl_path *path, size_t frame) {
    const trl_row *rows = path->rows.items;
    if (isnan(rows->time))
        return rows[frame];
    double time = rows->time + (double)frame / path->fps;
    size_t low = 0, last = path->rows.count - 1;
    for (size_t high = last + 1; high - low > 1;)
        *(rows[(low + high) / 2].time <= time ? &low : &high) = (low + high) / 2;
    trl_row row = rows[low];
    if (low == last || row.time == time)
        return row;
    span s = {{&rows[low ? low - 1 : 0], &rows[low], &rows[low + 1], &rows[MIN(low + 2, last)]},
              (time - row.time) / (rows[low + 1].time - row.time)};
    row.time = time;
    if (!isnan(row.sun[0]))
        blend_field(&s, offsetof(trl_row, sun), 3, true, row.sun);
    if (isnan(row.rotation[0])) {
        blend_place(trl_world_body(path->world), &s, &row);
    } else {
        blend_field(&s, offsetof(trl_row, position), 3, false, row.position);
        blend_field(&s, offsetof(trl_row, rotation), 4, true, row.rotation);
    }
    return row;
}

trl_status trl_path_frame(const trl_path *path, size_t index, trl_frame *frame, double *time,
                          trl_error *error) {
    if (index >= path->frames)
        return FAIL(error, TRL_ERROR_ARGUMENT, "there is no frame %zu; the path has %zu", index,
                    path->frames);
    trl_row row = row_at(path, index);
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
        trl_environment e = TRL_INIT(trl_environment);
        trl_world_get_environment(path->world, &e);
        TRY(trl_world_heights(path->world, 1, (const double(*)[2]) & row.at, &row.alt, error));
        row.alt = (e.ocean ? greater(row.alt, e.sea_level) : row.alt) + row.above;
    }
    trl_camera_place(&frame->camera, trl_world_body(path->world), row.at, row.alt, row.heading,
                     row.pitch, row.roll);
    return TRL_OK;
}

static trl_status check_row(const trl_path *path, const trl_row *row, const char *file,
                            trl_error *error) {
    const trl_body *body = trl_world_body(path->world);
    const trl_row *before = path->rows.count ? &path->rows.items[path->rows.count - 1] : NULL;
    const char *wrong =
        square(row->rotation[0]) + square(length(vector_of(row->rotation + 1))) < 1e-12
            ? "its quaternion is zero"
        : length(vector_of(row->sun)) == 0    ? "its sun has no direction"
        : before && row->time <= before->time ? "its time is not after that of the row before"
                                              : NULL;
    if (before && row->time > before->time && !isnan(row->at[0]) &&
        dot(direction_at(body, row->at, 0, 90), direction_at(body, before->at, 0, 90)) < -0.995)
        wrong = "it is on the far side of the globe from the row before; add a key on the way";
    return wrong ? FAIL(error, TRL_ERROR_FORMAT, "%s: line %zu: %s", file, row->line, wrong)
                 : TRL_OK;
}

static trl_status read_rows(trl_path *path, trl_table *table, const char *file, trl_error *error) {
    for (const trl_row *row;;) {
        TRY(trl_table_next(table, &row, error));
        if (!row)
            break;
        TRY(check_row(path, row, file, error));
        if (!ARRAY_PUSH(&path->host, &path->rows, *row))
            return FAIL_MEMORY(error);
        if (isnan(row->roll))
            path->rows.items[path->rows.count - 1].roll = 0;
    }
    if (!path->rows.count)
        return FAIL(error, TRL_ERROR_FORMAT, "%s: the path has no rows", file);
    double duration = path->rows.items[path->rows.count - 1].time - path->rows.items[0].time;
    double frames =
        isnan(duration) ? (double)path->rows.count : floor(duration * path->fps + 1e-6) + 1;
    if (frames > MOST_FRAMES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "%s: it makes %.0f frames at this fps; the limit is %.0f", file, frames,
                    MOST_FRAMES);
    path->frames = (size_t)frames;
    return TRL_OK;
}

trl_status trl_path_open(const trl_world *world, const trl_path_desc *desc, trl_path **opened,
                         trl_error *error) {
    trl_path_desc d;
    trl_host own;
    TRY(DESC_READ(trl_path_desc, &d, desc, error));
    TRY(DESC_READ(trl_host, &own, d.host, error));
    if (!(d.fps >= 0 && isfinite(d.fps)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "fps must be a number above 0");
    trl_path *path = NEW(&own, trl_path, 1);
    if (!path)
        return FAIL_MEMORY(error);
    *path = (trl_path){.host = own, .world = world, .fps = d.fps > 0 ? d.fps : 30};
    trl_table *table = NULL;
    trl_table_desc rows = {sizeof rows, d.host, d.file, TRL_TABLE_PATH, trl_world_body(world)};
    trl_status status = trl_table_open(&rows, &table, error);
    if (status == TRL_OK)
        status = read_rows(path, table, d.file ? d.file : "standard input", error);
    trl_table_close(table);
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
