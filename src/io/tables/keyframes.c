/* A cubic Hermite spline through the keys. Its slopes are harmonic means (van Leer), so it never
 * swings past a key, and stands still where two keys are the same. */
#include "io/tables/keyframes.h"

#include "io/common/places.h"

#include <string.h>

#define SPAN_KEYS 4
#define MAX_COMPONENTS 4

/* In metres. Above about this height, equal times cover equal ratios of height, as a descent
 * should. */
#define HEIGHT_KNEE 20.0

/* The cosine of the angle between two places: within about 6 degrees of opposite. */
#define ANTIPODAL_COSINE (-0.995)

/* The four keys around a time, the outer ones repeated at the ends of the path. */
typedef struct span {
    const trl_row *keys[SPAN_KEYS];
    double fraction; /* of the time from the second key to the third; 0 to 1, but at the ends */
} span;

/* One quantity at each key of a span: a number, a vector or a quaternion. */
typedef struct key_values {
    int components;
    double at[SPAN_KEYS][MAX_COMPONENTS];
} key_values;

static void blend(const span *s, const key_values *values, double *result) {
    /* For each of the three intervals, the mean rate of each component, and of all together. */
    double rates[SPAN_KEYS - 1][MAX_COMPONENTS] = {{0}};
    double speeds[SPAN_KEYS - 1] = {0};
    for (int k = 0; k < SPAN_KEYS - 1; k++) {
        /* Past an end of the path, the middle interval stands in. */
        int from = s->keys[k] == s->keys[k + 1] ? 1 : k;
        double seconds = s->keys[from + 1]->time - s->keys[from]->time;
        for (int c = 0; c < values->components; c++) {
            rates[k][c] = (values->at[from + 1][c] - values->at[from][c]) / seconds;
            speeds[k] = hypot(speeds[k], rates[k][c]);
        }
    }

    const double against_zero = 1e-300;
    double duration = s->keys[2]->time - s->keys[1]->time;
    double t = s->fraction;
    for (int c = 0; c < values->components; c++) {
        if (t < 0 || t > 1) {
            result[c] = mix(values->at[1][c], values->at[2][c], t);
            continue;
        }
        double slopes[2];
        for (int k = 0; k < 2; k++)
            slopes[k] = (rates[k][c] * speeds[k + 1] + rates[k + 1][c] * speeds[k]) /
                        (speeds[k] + speeds[k + 1] + against_zero);
        result[c] = mix(values->at[1][c], values->at[2][c], t * t * (3 - 2 * t)) +
                    duration * t * (1 - t) * (slopes[0] * (1 - t) - slopes[1] * t);
    }
}

static double blend_number(const span *s, const key_values *values) {
    double result[MAX_COMPONENTS] = {0};
    blend(s, values, result);
    return result[0];
}

/* Takes the short way round from each angle, in degrees, to the next. */
static double blend_angle(const span *s, key_values angles) {
    for (int k = 1; k < SPAN_KEYS; k++) {
        double previous = angles.at[k - 1][0];
        angles.at[k][0] = previous + remainder(angles.at[k][0] - previous, 360);
    }
    return blend_number(s, &angles);
}

/* The member of trl_row that is `offset` bytes into it, at each key. */
static key_values gather(const span *s, size_t offset, int components) {
    key_values values = {.components = components};
    for (int k = 0; k < SPAN_KEYS; k++)
        memcpy(values.at[k], (const char *)s->keys[k] + offset,
               (size_t)components * sizeof(double));
    return values;
}

static void normalise_each(key_values *values) {
    for (int k = 0; k < SPAN_KEYS; k++) {
        double size = 0;
        for (int c = 0; c < values->components; c++)
            size = hypot(size, values->at[k][c]);
        for (int c = 0; c < values->components; c++)
            values->at[k][c] /= size;
    }
}

/* A quaternion and its negative are the same rotation. This takes the one nearer the key before. */
static void align_quaternions(key_values *rotations) {
    for (int k = 1; k < SPAN_KEYS; k++) {
        double agreement = 0;
        for (int c = 0; c < 4; c++)
            agreement += rotations->at[k][c] * rotations->at[k - 1][c];
        if (agreement < 0)
            for (int c = 0; c < 4; c++)
                rotations->at[k][c] = -rotations->at[k][c];
    }
}

static vector up_at(const trl_body *body, const double at[2]) {
    return direction_at(body, at, 0, 90);
}

/* Parallel transport: a key's heading, carried along the great circle to another place. North
 * swings wildly near a pole, but this does not. */
static double carried_heading(const trl_body *body, const trl_row *key, const double at[2]) {
    const double against_zero = 1e-12;
    vector from = up_at(body, key->at);
    vector to = up_at(body, at);
    vector ahead = direction_at(body, key->at, key->heading, 0);
    ahead = add_scaled(ahead, add(from, to), -dot(ahead, to) / (1 + dot(from, to) + against_zero));
    vector east = direction_at(body, at, 90, 0);
    vector north = direction_at(body, at, 0, 0);
    return atan2(dot(ahead, east), dot(ahead, north)) / DEGREE;
}

/* Places are blended as points in space, so poles and the date line need no care. */
static void blend_place(const trl_body *body, const span *s, double at[2]) {
    trl_body sphere = {.radius = body->radius};
    key_values points = {.components = 3};
    for (int k = 0; k < SPAN_KEYS; k++)
        trl_position_from_place(&sphere, s->keys[k]->at, 0, points.at[k]);
    double point[3];
    blend(s, &points, point);
    trl_place_from_position(&sphere, point, at);
}

static double blend_height(const span *s, key_values heights) {
    for (int k = 0; k < SPAN_KEYS; k++)
        heights.at[k][0] = asinh(heights.at[k][0] / HEIGHT_KNEE);
    return sinh(blend_number(s, &heights)) * HEIGHT_KNEE;
}

static void blend_place_and_angles(const trl_body *body, const span *s, trl_row *row) {
    blend_place(body, s, row->at);
    if (isnan(row->alt))
        row->above = blend_height(s, gather(s, offsetof(trl_row, above), 1));
    else
        row->alt = blend_height(s, gather(s, offsetof(trl_row, alt), 1));

    key_values headings = {.components = 1};
    for (int k = 0; k < SPAN_KEYS; k++)
        headings.at[k][0] = carried_heading(body, s->keys[k], row->at);
    row->heading = blend_angle(s, headings);
    row->roll = blend_angle(s, gather(s, offsetof(trl_row, roll), 1));
    key_values pitches = gather(s, offsetof(trl_row, pitch), 1);
    row->pitch = blend_number(s, &pitches);
}

static void blend_pose(const span *s, trl_row *row) {
    key_values positions = gather(s, offsetof(trl_row, position), 3);
    blend(s, &positions, row->position);
    key_values rotations = gather(s, offsetof(trl_row, rotation), 4);
    normalise_each(&rotations);
    align_quaternions(&rotations);
    blend(s, &rotations, row->rotation);
}

static void blend_sun(const span *s, trl_row *row) {
    key_values suns = gather(s, offsetof(trl_row, sun), 3);
    normalise_each(&suns);
    blend(s, &suns, row->sun);
}

/* A binary search for the last key that is not after `time`. */
static size_t key_before(const trl_row *keys, size_t count, double time) {
    size_t low = 0;
    size_t high = count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

trl_row keyframes_at(const trl_body *body, const trl_row *keys, size_t count, double time) {
    size_t k = key_before(keys, count, time);
    size_t last = count - 1;
    trl_row row = keys[k];
    if (count == 1 || row.time == time)
        return row;

    k = MIN(k, last - 1);
    span s = {.keys = {&keys[k ? k - 1 : 0], &keys[k], &keys[k + 1], &keys[MIN(k + 2, last)]},
              .fraction = (time - keys[k].time) / (keys[k + 1].time - keys[k].time)};
    row.time = time;
    if (!isnan(row.sun[0]))
        blend_sun(&s, &row);
    if (isnan(row.rotation[0]))
        blend_place_and_angles(body, &s, &row);
    else
        blend_pose(&s, &row);
    return row;
}

bool keyframes_are_antipodal(const trl_body *body, const trl_row *first, const trl_row *second) {
    return !isnan(second->at[0]) &&
           dot(up_at(body, second->at), up_at(body, first->at)) < ANTIPODAL_COSINE;
}
