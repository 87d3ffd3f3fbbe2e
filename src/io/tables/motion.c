#include "io/tables/motion.h"

#include "base/maths.h"
#include "io/tables/keyframes.h"
#include "io/tables/table.h"

#define MIN_LIKELY_STEP 5e-4 /* seconds between keys */
#define MAX_LIKELY_STEP 3600
#define MIN_QUATERNION_SQUARED 1e-12

/* In frames. It keeps a last key that rounding has put just short of a frame. */
#define FRAME_TOLERANCE 1e-6

double motion_frames_until(const motion *m, double time) {
    return floor((time - m->rows.items[0].time) * m->fps + FRAME_TOLERANCE) + 1;
}

/* Past either end, the recording's clock runs at the motion's own rate. */
static double recorded_time(const motion *m, double time) {
    const clock_key *before = m->clock.items;
    const clock_key *after = before + m->clock.count - 1;
    if (time <= before->time)
        return before->recorded + (time - before->time);
    if (time >= after->time)
        return after->recorded + (time - after->time);
    while (after - before > 1) {
        const clock_key *middle = before + (after - before) / 2;
        if (middle->time <= time)
            before = middle;
        else
            after = middle;
    }
    double share = (time - before->time) / (after->time - before->time);
    return mix(before->recorded, after->recorded, share);
}

double motion_date_at(const motion *m, double time) {
    return m->date + (m->clock.count && isfinite(time) ? recorded_time(m, time) : time);
}

/* These say what is wrong with the row that is to come next, or NULL. A column that the table lacks
 * is NaN, for which every comparison here is false. */
static const char *fault_of_pose(const trl_row *row) {
    double quaternion_squared =
        square(row->rotation[0]) + square(length(vector_of(row->rotation + 1)));
    if (quaternion_squared < MIN_QUATERNION_SQUARED)
        return "its quaternion is zero";
    if (length(vector_of(row->sun)) == 0)
        return "its sun has no direction";
    return NULL;
}

static const char *fault_as_key(const motion *m, const trl_row *row) {
    if (!m->rows.count)
        return NULL;
    const trl_row *before = &m->rows.items[m->rows.count - 1];
    if (row->time <= before->time)
        return "its time is not after that of the row before";
    if (row->time > before->time && keyframes_are_antipodal(m->body, before, row))
        return "it is on the far side of the globe from the row before; add a key on the way";
    return NULL;
}

/* A `timestamp` may only be a label of each frame, such as a logger's whole seconds. Microseconds
 * since a logger started, or a spreadsheet's days, are too far apart or too close. */
static const char *fault_of_tentative_time(const motion *m, const trl_row *row) {
    const char *fault = fault_as_key(m, row);
    if (fault || !m->rows.count)
        return fault;
    double step = row->time - m->rows.items[m->rows.count - 1].time;
    bool is_unlikely = step < MIN_LIKELY_STEP || step > MAX_LIKELY_STEP;
    if (m->table->times.form == TIME_IN_SECONDS && is_unlikely)
        return "its time does not seem to be in seconds";
    if (motion_frames_until(m, row->time) > MAX_MOTION_FRAMES)
        return "its time is too long after the first";
    return NULL;
}

static trl_status refuse_row(const motion *m, const trl_row *row, const char *fault,
                             trl_error *error) {
    return FAIL(error, TRL_ERROR_FORMAT, "%s: line %zu: %s", m->table->name, row->line, fault);
}

/* Clears `is_timed` if the row shows that the table has no times to use. */
static trl_status check_time(motion *m, const trl_row *row, trl_error *error) {
    bool is_tentative = set_has(m->table->tentative, COLUMN_TIME);
    const char *fault = is_tentative ? fault_of_tentative_time(m, row) : fault_as_key(m, row);
    if (!fault && !isnan(row->time))
        return TRL_OK;
    if (m->is_used || (fault && !is_tentative))
        return refuse_row(m, row, fault ? fault : "its time cannot be read", error);
    if (fault)
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: line %zu: %s, so times are not used, and each row is one frame",
                 m->table->name, row->line, fault);
    m->is_timed = false;
    for (size_t k = 0; k < m->rows.count; k++)
        m->rows.items[k].time = (double)k / m->fps;
    return TRL_OK;
}

static trl_status end_table(motion *m, trl_error *error) {
    if (!m->rows.count)
        return FAIL(error, TRL_ERROR_FORMAT, "%s: the path has no rows", m->table->name);
    trl_table_close(m->table);
    m->table = NULL;
    return TRL_OK;
}

trl_status motion_read_row(motion *m, trl_error *error) {
    const trl_row *next;
    TRY(trl_table_next(m->table, &next, error));
    if (!next)
        return end_table(m, error);
    const char *fault = fault_of_pose(next);
    if (fault)
        return refuse_row(m, next, fault, error);
    if (m->is_timed)
        TRY(check_time(m, next, error));
    m->date = m->is_timed ? times_date(m->table) : NAN;

    trl_row row = *next;
    if (!m->is_timed)
        row.time = (double)m->rows.count / m->fps;
    return ARRAY_PUSH(m->host, &m->rows, row) ? TRL_OK : FAIL_MEMORY(error);
}

trl_status motion_read_all(motion *m, trl_error *error) {
    while (m->table)
        TRY(motion_read_row(m, error));
    return TRL_OK;
}

trl_status motion_start(motion *m, const trl_host *host, const trl_body *body, double fps,
                        trl_error *error) {
    *m = (motion){.host = host,
                  .body = body,
                  .fps = fps > 0 ? fps : DEFAULT_FPS,
                  .is_timed = true,
                  .date = NAN};
    if (!(fps >= 0 && isfinite(fps)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "fps must be a number above 0");
    return TRL_OK;
}

trl_status motion_open(motion *m, const trl_table_desc *desc, double fps, trl_error *error) {
    TRY(motion_start(m, desc->host, desc->body, fps, error));
    return trl_table_open(desc, &m->table, error);
}

void motion_free(motion *m) {
    trl_table_close(m->table);
    m->table = NULL;
    ARRAY_FREE(m->host, &m->rows);
    ARRAY_FREE(m->host, &m->clock);
}
