/* A latitude or a longitude that is spread over several fields: in columns of minutes, seconds and
 * hemispheres, or where the spaces in it also separate the fields. */
#include "io/tables/table.h"

#include "base/maths.h"
#include "io/common/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* As in: 45 deg 30 min 15 sec N. */
#define MAX_FIELDS_IN_ANGLE 7
#define MAX_ANGLE_SIZE 128
#define DEGREES_IN_TURN 360

#define HEMISPHERE_WORDS "hem hemi hemisphere dir direction ref h ns ew"
#define SOUTH_UNITS "south degs degreess degreessouth"
#define WEST_UNITS "west degw degreesw degreeswest"

/* ---- Columns of their own ---- */

static bool is_free(const trl_table *table, size_t index) {
    return index < table->lines.fields.count && !table_uses_field(table, index);
}

/* Whether the header's field is a name of that column, and then one of the words. */
static bool names_part_of(const char *field, column whole, const char *words) {
    plain_name name = plain_name_of(field);
    for (size_t size = 1; size < name.size; size++) {
        plain_name start = name;
        start.letters[size] = 0;
        if (is_word_of(words, name.letters + size, name.size - size) &&
            column_named(start.letters).named == whole)
            return true;
    }
    return false;
}

static bool names_unit_of(const char *field, column whole, const char *words) {
    return name_is_one_of(field, words) || names_part_of(field, whole, words);
}

bool place_names_part(const trl_table *table, size_t index) {
    const line_reader *lines = &table->lines;
    for (column c = COLUMN_LAT; c <= COLUMN_LON; c++) {
        for (size_t after = 1; after <= 2 && after <= index; after++) {
            size_t degrees = index - after;
            const char *third = lines_field(lines, degrees + 2);
            /* Before lat_max, lat_min is a bound. */
            if (column_named(lines_field(lines, degrees)).named == c &&
                names_unit_of(lines_field(lines, degrees + 1), c, "m mm min mins minutes") &&
                !names_unit_of(third, c, "max") &&
                (after == 1 || names_unit_of(third, c, "s ss sec secs seconds")))
                return true;
        }
    }
    return false;
}

static size_t find_hemisphere_column(const trl_table *table, column c) {
    const char *own_names = c == COLUMN_LAT ? "ns nors northsouth nsindicator nshemisphere"
                                            : "ew we eorw eastwest ewindicator ewhemisphere";
    for (size_t k = 0; k < table->lines.fields.count; k++) {
        const char *field = lines_field(&table->lines, k);
        if (is_free(table, k) &&
            (name_is_one_of(field, own_names) || names_part_of(field, c, HEMISPHERE_WORDS)))
            return k;
    }
    return NO_FIELD;
}

/* As in lat,dir,lon. After a place, such a name may be of a heading. */
static size_t find_hemisphere_between(const trl_table *table, column c) {
    size_t next = table->field_index[c] + table->place_parts[c].count + 1;
    size_t other = table->field_index[c == COLUMN_LAT ? COLUMN_LON : COLUMN_LAT];
    bool is_named = name_is_one_of(lines_field(&table->lines, next), "dir direction ref");
    return is_named && next + 1 == other ? next : NO_FIELD;
}

/* As "Longitude (deg W)" does, but not "lats". */
static bool ends_in_south_or_west(const char *field, column c) {
    const char *end = field + strlen(field);
    while (end > field && !isalpha((unsigned char)end[-1]))
        end--;
    const char *word = end;
    while (word > field && isalpha((unsigned char)word[-1]))
        word--;
    if (name_is_one_of(word, c == COLUMN_LAT ? "s" : "w"))
        return true;
    return names_part_of(field, c, c == COLUMN_LAT ? SOUTH_UNITS : "w " WEST_UNITS);
}

void place_read_units(trl_table *table) {
    place_parts *parts = table->place_parts;
    parts[COLUMN_LAT].negated |= name_is_one_of(table_field(table, COLUMN_LAT), "s " SOUTH_UNITS);
    parts[COLUMN_LON].negated |= name_is_one_of(table_field(table, COLUMN_LON), "w " WEST_UNITS);
}

void place_find_columns(trl_table *table) {
    place_parts *parts = table->place_parts;
    for (column c = COLUMN_LAT; c <= COLUMN_LON; c++) {
        size_t degrees = table->field_index[c];
        while (parts[c].count < 2 && place_names_part(table, degrees + parts[c].count + 1))
            parts[c].count++;
    }
    /* One column called "min" is some other number. */
    if (!parts[COLUMN_LAT].count || !parts[COLUMN_LON].count) {
        parts[COLUMN_LAT].count = 0;
        parts[COLUMN_LON].count = 0;
    }
    for (column c = COLUMN_LAT; c <= COLUMN_LON; c++) {
        parts[c].hemisphere = find_hemisphere_column(table, c);
        if (parts[c].hemisphere == NO_FIELD)
            parts[c].hemisphere = find_hemisphere_between(table, c);
        parts[c].negated = ends_in_south_or_west(table_field(table, c), c);
    }
    for (size_t k = 0; k < table->lines.fields.count; k++)
        if (name_is_one_of(lines_field(&table->lines, k), "hem hemi hemisphere"))
            table->either_hemisphere = k;
}

static bool hemisphere_suits(column c, char hemisphere) {
    return c == COLUMN_LAT ? is_north_or_south(hemisphere) : is_east_or_west(hemisphere);
}

static bool holds_hemisphere(const trl_table *table, size_t index, column c) {
    return is_free(table, index) &&
           hemisphere_suits(c, hemisphere_named(lines_field(&table->lines, index)));
}

static void warn_of_hemispheres(const trl_table *table, size_t index) {
    host_log(&table->host, TRL_LOG_WARNING,
             "%s: line %zu: its field %zu, \"%.60s\", is not used; give each hemisphere a column "
             "of its own, named ns or ew",
             table->name, table->lines.line, index + 1, lines_field(&table->lines, index));
}

/* Letters after a place could be anything, such as the aspect of a slope, and so could one alone.
 */
void place_find_unnamed_hemispheres(trl_table *table) {
    place_parts *parts = table->place_parts;
    const size_t *starts = table->field_index;
    const size_t ends[] = {starts[COLUMN_LAT] + parts[COLUMN_LAT].count + 1,
                           starts[COLUMN_LON] + parts[COLUMN_LON].count + 1};
    column first = starts[COLUMN_LAT] < starts[COLUMN_LON] ? COLUMN_LAT : COLUMN_LON;
    column second = first == COLUMN_LAT ? COLUMN_LON : COLUMN_LAT;
    size_t either = table->either_hemisphere;
    size_t telling = either == NO_FIELD ? ends[first] : either;
    table->hemispheres_settled = *lines_field(&table->lines, telling) != 0;

    size_t found[] = {NO_FIELD, NO_FIELD};
    if (holds_hemisphere(table, starts[first] - 1, first) &&
        holds_hemisphere(table, starts[second] - 1, second)) {
        found[first] = starts[first] - 1;
        found[second] = starts[second] - 1;
    } else if (holds_hemisphere(table, ends[second], second) &&
               (holds_hemisphere(table, ends[first], first) ||
                ends[first] == parts[first].hemisphere)) {
        found[first] = ends[first];
        found[second] = ends[second];
    }
    for (column c = COLUMN_LAT; c <= COLUMN_LON; c++) {
        if (found[c] == NO_FIELD && holds_hemisphere(table, either, c))
            found[c] = either;
        if (parts[c].hemisphere == NO_FIELD)
            parts[c].hemisphere = found[c];
    }
    if (is_free(table, either) && table->hemispheres_settled)
        warn_of_hemispheres(table, either);
    else if (parts[first].hemisphere == NO_FIELD && holds_hemisphere(table, ends[first], first))
        warn_of_hemispheres(table, ends[first]);
    else if (holds_hemisphere(table, ends[second], first) &&
             holds_hemisphere(table, ends[second] + 1, second))
        warn_of_hemispheres(table, ends[second]);
}

/* From its own column, or 0. */
static char hemisphere_beside(trl_table *table, column c) {
    place_parts *parts = &table->place_parts[c];
    const char *field = lines_field(&table->lines, parts->hemisphere);
    if (!*field)
        return 0;
    char hemisphere = hemisphere_named(field);
    if (hemisphere_suits(c, hemisphere))
        return hemisphere;
    if (!parts->warned)
        host_log(&table->host, TRL_LOG_WARNING,
                 "%s: line %zu: the hemisphere of %s is \"%.60s\", which is not used; write %s",
                 table->name, table->lines.line, column_name(c), field,
                 c == COLUMN_LAT ? "N or S" : "E or W");
    parts->warned = true;
    return 0;
}

/* With spaces between them. False if they are too long. */
static bool join_fields(const line_reader *lines, size_t first, size_t count,
                        char text[MAX_ANGLE_SIZE]) {
    size_t size = 0;
    for (size_t k = first; k < first + count; k++) {
        const char *field = lines_field(lines, k);
        size_t field_size = strlen(field);
        if (size + field_size >= MAX_ANGLE_SIZE)
            return false;
        memcpy(text + size, field, field_size + 1);
        size += field_size + 1;
        if (k + 1 < first + count)
            text[size - 1] = ' ';
    }
    return true;
}

static bool parse_fields(const line_reader *lines, size_t first, size_t count, angle *parsed) {
    if (count == 1)
        return angle_parse(lines_field(lines, first), parsed);
    char text[MAX_ANGLE_SIZE] = "";
    return join_fields(lines, first, count, text) && angle_parse(text, parsed);
}

/* An angle that has no hemisphere takes it as if it were written after it. */
static bool apply_hemisphere(const trl_table *table, column c, char hemisphere, angle *parsed) {
    if (parsed->hemisphere)
        return parsed->hemisphere == hemisphere;
    char text[MAX_ANGLE_SIZE];
    int size = snprintf(text, sizeof text, "%s %c", table_field(table, c), hemisphere);
    angle whole;
    if (!table->place_parts[c].count && size < MAX_ANGLE_SIZE && angle_parse(text, &whole))
        *parsed = whole;
    else if (hemisphere == 'S' || hemisphere == 'W')
        parsed->degrees.value = -fabs(parsed->degrees.value);
    return true;
}

bool place_read(trl_table *table, column c, number *degrees) {
    place_parts *parts = &table->place_parts[c];
    angle parsed;
    if (!parse_fields(&table->lines, table->field_index[c], 1 + parts->count, &parsed))
        return false;
    if (parsed.hemisphere && !hemisphere_suits(c, parsed.hemisphere))
        return false;
    char hemisphere = hemisphere_beside(table, c);
    if (hemisphere && !apply_hemisphere(table, c, hemisphere, &parsed))
        return false;
    /* A spreadsheet drops the zeros of 00615.0 E, which then looks like degrees. */
    parts->is_packed = parsed.is_packed;
    bool lost_zeros = parsed.hemisphere && fabs(parsed.degrees.value) > DEGREES_IN_TURN;
    if (c == COLUMN_LON &&
        (lost_zeros || parsed.is_packed != table->place_parts[COLUMN_LAT].is_packed))
        return false;
    *degrees = parsed.degrees;
    if (parts->negated && !hemisphere && !parsed.hemisphere)
        degrees->value = -degrees->value;
    return true;
}

/* ---- Fields that no header tells apart ---- */

/* A quick test, which most rows pass. */
static bool is_plain_number(const char *field) {
    return !field[strspn(field, DIGITS "+-.,")];
}

/* Nothing can follow the hemisphere of 45.5N. */
static bool is_finished_angle(const char *field) {
    const char *hemisphere = strpbrk(field, "NSEW");
    return isdigit((unsigned char)*field) && hemisphere && !hemisphere[1];
}

static bool may_be_spread(const line_reader *lines, size_t first) {
    const char *field = lines_field(lines, first);
    const char *next = lines_field(lines, first + 1);
    if (lines->fields.count <= first + 2 || (is_finished_angle(field) && is_finished_angle(next)))
        return false;
    if (is_plain_number(field) && strpbrk(field, ".,"))
        return !is_plain_number(next);
    for (size_t k = first; k < MIN(first + MAX_FIELDS_IN_ANGLE, lines->fields.count); k++) {
        field = lines_field(lines, k);
        if (!is_plain_number(field) && (strpbrk(field, DIGITS) || hemisphere_named(field)))
            return true;
    }
    return false;
}

/* Their marks, or else their hemispheres, must show where each starts. With no marks they must be
 * alike, since "1 45.5N 8.3E" starts with a row's number. */
static bool are_a_pair(const angle *first, const angle *second) {
    bool both_marked = first->first_marked && second->first_marked;
    if (!first->hemisphere || !second->hemisphere)
        return both_marked;
    return is_north_or_south(first->hemisphere) != is_north_or_south(second->hemisphere) &&
           (both_marked || first->part_count == second->part_count);
}

/* How many fields from `start` the second angle takes, or 0. */
static size_t second_span(const line_reader *lines, size_t start, const angle *first,
                          size_t first_span) {
    for (size_t span = MIN(MAX_FIELDS_IN_ANGLE, lines->fields.count - start); span > 0; span--) {
        angle second;
        if (!parse_fields(lines, start, span, &second) || !are_a_pair(first, &second))
            continue;
        /* A bare number after it is the next column, unless the first angle has as many. */
        bool ends_bare = is_plain_number(lines_field(lines, start + span - 1));
        if (!ends_bare || span <= first_span)
            return span;
    }
    return 0;
}

void place_join_fields(line_reader *lines, size_t first) {
    if (!may_be_spread(lines, first))
        return;
    /* The longest is tried first, so that a hemisphere between two angles goes to the first. */
    for (size_t span = MAX_FIELDS_IN_ANGLE; span > 0; span--) {
        angle parsed;
        if (first + span >= lines->fields.count || !parse_fields(lines, first, span, &parsed))
            continue;
        size_t next_span = second_span(lines, first + span, &parsed, span);
        if (next_span) {
            lines_join(lines, first + span, next_span);
            lines_join(lines, first, span);
            return;
        }
    }
}

bool place_has_longitude_first(const line_reader *lines) {
    angle first;
    angle second;
    return !is_plain_number(lines_field(lines, 0)) && angle_parse(lines_field(lines, 0), &first) &&
           is_east_or_west(first.hemisphere) && angle_parse(lines_field(lines, 1), &second) &&
           is_north_or_south(second.hemisphere);
}
