/* A camera that chases a track. The track is cut into even steps and smoothed: lightly for where
 * the camera looks, and heavily for its heading, so that hairpins do not swing it round. */
#include "io/common/places.h"
#include "io/tables/recorded.h"

/* Seconds. A track keeps its own times if it lasts no longer than the first, and otherwise it is
 * flown in the second. */
#define LONGEST_IN_REAL_TIME 120
#define USUAL_DURATION 30

/* The camera is this many seconds of travel behind, and at least so many metres. */
#define SECONDS_BEHIND 2.5
#define LEAST_BEHIND 90
#define USUAL_RISE 0.5 /* over the distance behind */
#define PITCH_ON_TRACK (-4)
/* It aims this much less steeply than at the track, to show more of what is ahead. */
#define LIFT_OF_AIM 0.3
#define MOST_LIFT_DEGREES 9

/* In distances behind. */
#define STEP 0.125
#define TARGET_SMOOTHING 0.2
#define HEADING_SMOOTHING 1.2
#define HEIGHT_SMOOTHING 0.5

#define LEAST_SCALE 8 /* metres; it stands for the distance behind, if that is less */
#define MOST_STEPS 20000
#define SIGHT_PROBES 6
#define LEAST_TIME_STEP 1e-6

typedef struct chase {
    const trl_world *world;
    const trl_body *body;
    double behind, above;
    double length, step; /* metres */
    size_t count;        /* of steps, and one */
    vector *points;      /* on the track, a step apart */
    vector *eyes;        /* only z is used: the camera's height */
    double *times;
} chase;

static double place_of(const trl_body *body, vector position, double at[2]) {
    return trl_place_from_position(body, (double[]){position.x, position.y, position.z}, at);
}

static double leg_length(const motion *m, size_t to) {
    return distance(position_at(m->body, m->rows.items[to - 1].at, 0),
                    position_at(m->body, m->rows.items[to].at, 0));
}

static trl_status cut_into_steps(chase *c, const motion *m, trl_error *error) {
    size_t leg = 1;
    double before = 0; /* the way to that leg's start */
    for (size_t k = 0; k < c->count; k++) {
        double along = (double)k * c->step;
        while (leg + 1 < m->rows.count && before + leg_length(m, leg) < along)
            before += leg_length(m, leg++);
        const trl_row *from = &m->rows.items[leg - 1];
        const trl_row *to = from + 1;
        double share = clamp((along - before) / greater(leg_length(m, leg), 1e-9), 0, 1);
        double at[2], surface;
        place_of(c->body,
                 between(position_at(c->body, from->at, 0), position_at(c->body, to->at, 0), share),
                 at);
        TRY(trl_world_surface_heights(c->world, 1, (const double(*)[2])at, &surface, error));
        double height = isnan(from->alt) ? surface + mix(from->above, to->above, share)
                                         : greater(surface, mix(from->alt, to->alt, share));
        c->points[k] = position_at(c->body, at, height);
        c->times[k] = mix(from->time, to->time, share);
    }
    c->times[c->count - 1] = m->rows.items[m->rows.count - 1].time;
    return TRL_OK;
}

/* Past an end it is mirrored through that end, which so stays where it is. */
static vector extended(const vector *values, int64_t count, int64_t index) {
    int64_t end = index < 0 ? 0 : count - 1;
    if (index >= 0 && index < count)
        return values[index];
    return subtract(scaled(values[end], 2), values[MAX(0, MIN(2 * end - index, count - 1))]);
}

/* A Gaussian mean, of a width in distances behind. */
static vector smoothed(const chase *c, const vector *values, int64_t index, double width) {
    double sigma = width * greater(c->behind, LEAST_SCALE) / c->step;
    int64_t reach = (int64_t)lesser(ceil(3 * sigma), (double)c->count);
    vector sum = {0};
    double total = 0;
    for (int64_t k = -reach; k <= reach; k++) {
        double weight = exp(-0.5 * square((double)k / sigma));
        sum = add_scaled(sum, extended(values, (int64_t)c->count, index + k), weight);
        total += weight;
    }
    return scaled(sum, 1 / total);
}

static double heading_at(const chase *c, size_t index, const double at[2]) {
    double angles[2];
    angles_of(c->body, at,
              subtract(smoothed(c, c->points, (int64_t)index + 1, HEADING_SMOOTHING),
                       smoothed(c, c->points, (int64_t)index - 1, HEADING_SMOOTHING)),
              angles);
    return angles[0];
}

/* It rises until it clears the ground between itself and the track. */
static trl_status place_eye(const chase *c, size_t index, trl_row *row, trl_error *error) {
    vector target = smoothed(c, c->points, (int64_t)index, TARGET_SMOOTHING);
    double at[2];
    double height = place_of(c->body, target, at);
    row->heading = heading_at(c, index, at);
    vector back = direction_at(c->body, at, row->heading + 180, 0);
    row->alt = height + c->above;
    for (int k = SIGHT_PROBES / 2; k <= SIGHT_PROBES; k++) {
        double share = (double)k / SIGHT_PROBES;
        double surface;
        place_of(c->body, add_scaled(target, back, share * c->behind), row->at);
        TRY(trl_world_surface_heights(c->world, 1, (const double(*)[2])row->at, &surface, error));
        row->alt = greater(row->alt, height + (surface - height) / share + c->above / 2);
    }
    c->eyes[index] = (vector){0, 0, row->alt};
    return TRL_OK;
}

static trl_status make_rows(const chase *c, motion *m, trl_error *error) {
    trl_row blank = m->rows.items[0];
    blank.above = NAN;
    blank.roll = 0;
    blank.pitch = PITCH_ON_TRACK;
    if (!ARRAY_RESERVE(m->host, &m->rows, c->count))
        return FAIL_MEMORY(error);
    m->rows.count = c->count;
    trl_row *rows = m->rows.items;
    for (size_t k = 0; k < c->count; k++) {
        rows[k] = blank;
        rows[k].time = k ? greater(c->times[k], rows[k - 1].time + LEAST_TIME_STEP) : 0;
        TRY(place_eye(c, k, &rows[k], error));
    }
    for (size_t k = 0; k < c->count && c->behind > 0; k++) {
        double surface, angles[2];
        TRY(trl_world_surface_heights(c->world, 1, (const double(*)[2])rows[k].at, &surface,
                                      error));
        rows[k].alt =
            greater(smoothed(c, c->eyes, (int64_t)k, HEIGHT_SMOOTHING).z, surface + c->above / 4);
        vector target = smoothed(c, c->points, (int64_t)k, TARGET_SMOOTHING);
        angles_of(c->body, rows[k].at,
                  subtract(target, position_at(c->body, rows[k].at, rows[k].alt)), angles);
        rows[k].heading = angles[0];
        rows[k].pitch = angles[1] + clamp(-LIFT_OF_AIM * angles[1], 0, MOST_LIFT_DEGREES);
    }
    return TRL_OK;
}

/* Seconds, or 0 to keep its own times. */
static trl_status choose_duration(const motion *m, const trl_path_desc *desc, double length,
                                  double *duration, trl_error *error) {
    double own = m->rows.items[m->rows.count - 1].time;
    *duration = desc->speed > 0 ? length / desc->speed : desc->duration;
    if ((desc->speed > 0) + (desc->duration > 0) + desc->real_time > 1)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "give only one of a speed, a duration and real time");
    if (desc->real_time && !m->is_timed)
        return FAIL(error, TRL_ERROR_FORMAT, "%s has no times; give a speed or a duration",
                    desc->file);
    if (*duration > 0 || desc->real_time || (m->is_timed && own <= LONGEST_IN_REAL_TIME))
        return TRL_OK;
    *duration = USUAL_DURATION;
    host_log(m->host, TRL_LOG_NOTE,
             "%s: its %.1f km are flown in %d s; --speed, --duration or --real-time changes that",
             desc->file, length / 1000, USUAL_DURATION);
    return TRL_OK;
}

/* Notes when the flight, at its steady speed, passes each of the track's points. */
static trl_status keep_clock(const chase *c, motion *m, double duration, trl_error *error) {
    if (!ARRAY_RESERVE(m->host, &m->clock, m->rows.count))
        return FAIL_MEMORY(error);
    m->clock.count = m->rows.count;
    double along = 0;
    for (size_t k = 0; k < m->rows.count; k++) {
        along += k ? leg_length(m, k) : 0;
        m->clock.items[k] = (clock_key){duration * along / c->length, m->rows.items[k].time};
    }
    return TRL_OK;
}

static trl_status follow(chase *c, motion *m, double duration, trl_error *error) {
    TRY(cut_into_steps(c, m, error));
    for (size_t k = 0; k < c->count && duration > 0; k++)
        c->times[k] = duration * (double)k / (double)(c->count - 1);
    if (duration > 0 && !isnan(m->date))
        TRY(keep_clock(c, m, duration, error));
    m->is_timed = true;
    return make_rows(c, m, error);
}

/* Casts a ray along each step of the camera, so the answer does not depend on the frame rate. */
static trl_status warn_of_buildings(const chase *c, const motion *m, const char *file,
                                    trl_error *error) {
    for (size_t k = 1; k < m->rows.count; k++) {
        const trl_row *from = &m->rows.items[k - 1];
        const trl_row *to = from + 1;
        vector start = position_at(m->body, from->at, from->alt);
        vector way = subtract(position_at(m->body, to->at, to->alt), start);
        trl_ray ray = {.max_distance = length(way)};
        if (!(ray.max_distance > 0))
            continue;
        vector_store(start, ray.origin);
        vector_store(way, ray.direction);
        trl_hit hit;
        TRY(trl_world_raycast(c->world, 1, &ray, TRL_RAY_NO_GROUND, &hit, error));
        if (hit.kind != TRL_HIT_BUILDING)
            continue;
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: the camera passes through a building, first at %.1f s; it is %.4g m above "
                 "the track, so raise the second number of --chase",
                 file, mix(from->time, to->time, hit.distance / ray.max_distance), c->above);
        break;
    }
    return TRL_OK;
}

trl_status recorded_chase(motion *m, const trl_world *world, const trl_path_desc *desc,
                          trl_error *error) {
    chase c = {.world = world, .body = m->body};
    for (size_t k = 1; k < m->rows.count; k++)
        c.length += leg_length(m, k);
    if (!(c.length > 0))
        return FAIL(error, TRL_ERROR_FORMAT, "%s: its track never leaves one place", desc->file);
    double duration;
    TRY(choose_duration(m, desc, c.length, &duration, error));
    double speed = c.length / (duration > 0 ? duration : m->rows.items[m->rows.count - 1].time);
    c.behind = desc->chase ? desc->chase[0]
                           : clamp(SECONDS_BEHIND * speed, LEAST_BEHIND,
                                   greater(LEAST_BEHIND, c.length / 4));
    c.above = desc->chase ? desc->chase[1] : USUAL_RISE * c.behind;
    c.count =
        1 + (size_t)clamp(ceil(c.length / (STEP * greater(c.behind, LEAST_SCALE))), 2, MOST_STEPS);
    c.step = c.length / (double)(c.count - 1);
    c.points = NEW(m->host, vector, 2 * c.count);
    c.times = NEW(m->host, double, c.count);
    c.eyes = c.points ? c.points + c.count : NULL;
    trl_status status = c.points && c.times ? follow(&c, m, duration, error) : FAIL_MEMORY(error);
    host_free(m->host, c.points);
    host_free(m->host, c.times);
    TRY(status);
    return warn_of_buildings(&c, m, desc->file, error);
}
