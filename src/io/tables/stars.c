#include "io/tables/stars.h"

#include "base/star.h"
#include "io/common/context.h"
#include "io/common/number.h"
#include "io/tables/table.h"

#include <string.h>

#define MOST_TITLE_LINES 200
#define BRIGHTEST_STAR (-20) /* a magnitude; some catalogues list the sun */
#define HOURS_IN_TURN 24
#define DEGREES_IN_HOUR 15
#define ENOUGH_TO_TELL_HOURS 100 /* stars */

enum { RIGHT_ASCENSION, DECLINATION, MAGNITUDE, KELVIN, COLOUR_INDEX, STAR_COLUMNS };
#define REQUIRED_COLUMNS (MAGNITUDE + 1)

static const struct {
    const char *name, *spellings;
} columns[STAR_COLUMNS] = {
    [RIGHT_ASCENSION] = {"ra", "ra radeg raj2000 raicrs rightascension"},
    [DECLINATION] = {"dec", "dec de decdeg dedeg dej2000 decj2000 deicrs declination"},
    [MAGNITUDE] = {"mag", "mag vmag magnitude photgmeanmag gmag hpmag"},
    [KELVIN] = {"kelvin", "kelvin temperature teff"},
    [COLOUR_INDEX] = {"b-v", "bv ci"}};

typedef struct star_table {
    line_reader lines;
    char delimiter;
    size_t fields[STAR_COLUMNS]; /* or NO_FIELD */
    size_t width;                /* of the header */
    size_t skipped;
} star_table;

static bool is_header(star_table *t) {
    size_t found = 0;
    t->width = t->lines.fields.count;
    for (int c = 0; c < STAR_COLUMNS; c++) {
        t->fields[c] = NO_FIELD;
        for (size_t k = 0; k < t->lines.fields.count && t->fields[c] == NO_FIELD; k++)
            if (name_is_one_of(lines_field(&t->lines, k), columns[c].spellings))
                t->fields[c] = k;
        found += c < REQUIRED_COLUMNS && t->fields[c] != NO_FIELD;
    }
    return found == REQUIRED_COLUMNS;
}

static trl_status find_header(star_table *t, trl_error *error) {
    while (!t->lines.finished && t->lines.lines_read < MOST_TITLE_LINES) {
        TRY(lines_next(&t->lines, NO_DELIMITER, error));
        for (const char *next = DELIMITERS; *next && !t->lines.finished; next++) {
            t->delimiter = *next;
            TRY(lines_split(&t->lines, *next, error));
            if (is_header(t))
                return TRL_OK;
        }
    }
    return FAIL(error, TRL_ERROR_FORMAT, "it has no header with the columns ra, dec and mag");
}

/* Ballesteros (2012). */
static double kelvin_of_colour_index(double index) {
    index = clamp(index, -0.4, 4);
    return 4600 * (1 / (0.92 * index + 1.7) + 1 / (0.92 * index + 0.62));
}

/* With minutes, a right ascension is in hours, unless it has a sign of degrees. */
static bool parse_in_parts(int c, const char *text, number *degrees) {
    angle parsed;
    if (c > DECLINATION || !angle_parse(text, &parsed) || parsed.hemisphere ||
        parsed.part_count < 2)
        return false;
    *degrees = parsed.degrees;
    if (c == RIGHT_ASCENSION && !strstr(text, "°"))
        degrees->value *= DEGREES_IN_HOUR;
    return true;
}

/* A value that is left out gives NaN. */
static bool parse_value(int c, const char *text, double *value) {
    number parsed = {.value = NAN};
    bool is_left_out = !*text || name_is_one_of(text, "nan null na");
    if (!is_left_out && !parse_in_parts(c, text, &parsed) && !number_parse(text, &parsed))
        return false;
    /* No star is as cold as 9.940 K, so that mark groups thousands. */
    *value = c == KELVIN && parsed.ambiguous ? round(parsed.value * 1000) : parsed.value;
    return true;
}

static trl_status read_values(const star_table *t, double values[STAR_COLUMNS], trl_error *error) {
    /* These can be inside a value too, which would move the others to the wrong columns. */
    if (t->lines.fields.count > t->width && strchr(", ", t->delimiter))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it has %zu fields where %zu are expected; if a value has a comma or a space "
                    "in it, use semicolons between fields",
                    t->lines.fields.count, t->width);
    for (int c = 0; c < STAR_COLUMNS; c++) {
        const char *text = lines_field(&t->lines, t->fields[c]);
        if (!parse_value(c, text, &values[c]))
            return FAIL(error, TRL_ERROR_FORMAT, "%s is \"%.40s\", which is not a number",
                        columns[c].name, text);
    }
    return TRL_OK;
}

/* VizieR puts a row of units and a row of dashes under the header. */
static bool is_under_header(const star_table *t) {
    const char *ra = lines_field(&t->lines, t->fields[RIGHT_ASCENSION]);
    bool is_dashes = *ra && !ra[strspn(ra, "-")];
    return is_dashes || name_is_one_of(ra, "deg degrees hms");
}

static trl_status read_star(star_table *t, star_array *stars, trl_error *error) {
    double v[STAR_COLUMNS];
    TRY(read_values(t, v, error));
    if (isnan(v[RIGHT_ASCENSION] + v[DECLINATION]) || !(v[MAGNITUDE] > BRIGHTEST_STAR)) {
        t->skipped++;
        return TRL_OK;
    }
    trl_star star = {.right_ascension = v[RIGHT_ASCENSION],
                     .declination = v[DECLINATION],
                     .magnitude = v[MAGNITUDE]};
    if (!isnan(v[KELVIN]))
        star.kelvin = v[KELVIN];
    else if (!isnan(v[COLOUR_INDEX]))
        star.kelvin = kelvin_of_colour_index(v[COLOUR_INDEX]);
    TRY(star_check(&star, error));
    if (stars->count == TRL_MAX_STARS)
        return FAIL(error, TRL_ERROR_LIMIT, "a catalogue may have at most %d stars", TRL_MAX_STARS);
    return ARRAY_PUSH(t->lines.host, stars, star) ? TRL_OK : FAIL_MEMORY(error);
}

static trl_status read_rows(star_table *t, star_array *stars, trl_error *error) {
    TRY(find_header(t, error));
    for (;;) {
        TRY(lines_next(&t->lines, t->delimiter, error));
        if (t->lines.finished)
            return stars->count ? TRL_OK : FAIL(error, TRL_ERROR_FORMAT, "it has no stars");
        TRY(lines_split(&t->lines, t->delimiter, error));
        if (!t->lines.fields.count || t->lines.record.items[0] == '#')
            continue;
        if (!stars->count && is_under_header(t))
            continue;
        trl_status status = read_star(t, stars, error);
        if (status != TRL_OK)
            error_prefix(error, "line %zu", t->lines.line);
        TRY(status);
    }
}

/* Stars all over the sky's height that keep within 24 of its width are in hours. */
static bool is_in_hours(const star_array *stars) {
    box seen = box_empty();
    for (size_t k = 0; k < stars->count; k++)
        box_include(&seen,
                    (vector){stars->items[k].right_ascension, stars->items[k].declination, 0});
    return stars->count >= ENOUGH_TO_TELL_HOURS && seen.low.x >= 0 &&
           seen.high.x <= HOURS_IN_TURN && seen.high.y - seen.low.y > 90;
}

trl_status stars_read(const trl_host *host, const char *path, star_array *stars, trl_error *error) {
    star_table *t = NEW(host, star_table, 1);
    if (!t)
        return FAIL_MEMORY(error);
    trl_status status = lines_open(&t->lines, host, path, error);
    if (status == TRL_OK)
        status = read_rows(t, stars, error);
    if (status == TRL_OK && t->skipped)
        host_log(host, TRL_LOG_NOTE, "%s: %zu rows are the sun, or lack a place or a magnitude",
                 path, t->skipped);
    if (status == TRL_OK && is_in_hours(stars)) {
        host_log(host, TRL_LOG_NOTE, "%s: ra is never above 24, so it is taken to be hours", path);
        for (size_t k = 0; k < stars->count; k++)
            stars->items[k].right_ascension *= DEGREES_IN_HOUR;
    }
    lines_close(&t->lines);
    host_free(host, t);
    return under_name(status, path, error);
}
