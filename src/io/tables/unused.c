/* Warning of what a table holds that looks meant for us, and is not used. */
#include "io/tables/table.h"

#include "io/common/spelling.h"
#include "io/common/text.h"

#include <ctype.h>
#include <string.h>

/* One slip turns a shorter name into some other word, as "roll" into "role". */
#define MIN_NAME_TO_MISSPELL 5

/* Other words for the columns that a table may leave out. Each could also mean something else. */
static const char *const synonyms[COLUMN_COUNT] = {
    [COLUMN_ALT] = "z elevation elev ele amsl msl asl gpsaltitude",
    [COLUMN_ABOVE] = "hag relalt relativealt relativealtitude relativeheight",
    [COLUMN_HEADING] = "rotation rot rotz angle bearing direction orientation course hdg qw",
    [COLUMN_PITCH] = "tilt lean rotx",
    [COLUMN_ROLL] = "bank roty",
    [COLUMN_SCALE] = "size scaling",
    [COLUMN_TIME] = "timestamp datetime date seconds secs sec elapsed epoch stamp utc",
};

/* Whether any word of the field, which punctuation or a capital sets apart, is in the list. */
static bool has_word_of(const char *field, const char *list) {
    while (*field) {
        plain_name word = {0};
        bool ended = false;
        for (; !ended && isalpha((unsigned char)*field) && word.size < MAX_NAME_SIZE; field++) {
            word.letters[word.size++] = (char)tolower((unsigned char)*field);
            ended = islower((unsigned char)field[0]) && isupper((unsigned char)field[1]);
        }
        if (word.size == 0)
            field++;
        else if (word.size > 1 && is_word_of(list, word.letters, word.size))
            return true;
    }
    return false;
}

static bool resembles(const char *field, column wanted) {
    if (column_named(field).named == wanted || has_word_of(field, column_spellings(wanted)))
        return true;
    const char *words = synonyms[wanted];
    if (words && (name_is_one_of(field, words) || has_word_of(field, words)))
        return true;
    const char *name = column_name(wanted);
    plain_name typed = plain_name_of(field);
    return strlen(name) >= MIN_NAME_TO_MISSPELL && edit_distance(typed.letters, name) <= 1;
}

static void warn(const trl_table *table, const char *field, const char *advice) {
    host_log(&table->host, TRL_LOG_WARNING, "%s: its column \"%.60s\" is not used%s", table->name,
             field, advice);
}

/* Why a column that the table has no need of is passed over, or NULL if nobody would ask. */
static const char *reason_to_pass_over(const trl_table *table, const char *field) {
    column named = column_named(field).named;
    bool has_pose = set_has(table->present, COLUMN_QW);
    if (table->kind == TRL_TABLE_INSTANCES && name_is_one_of(field, "height heightm heightft"))
        return ", since it may be the prop's own height; to place props by it, name it alt or "
               "above";
    if (set_has(table->present, COLUMN_ALT) && name_is_one_of(field, "altitudemode"))
        return "; alt is over the body, and heights over the ground go in a column named above";
    if (table->kind == TRL_TABLE_RAYS && named == COLUMN_ABOVE)
        return "; a ray starts at alt, over the body";
    if (table->kind == TRL_TABLE_TRACK && has_pose && set_has(AIM_COLUMNS | SET_OF(ROLL), named))
        return "; the quaternion turns the model";
    if (table->kind != TRL_TABLE_PATH)
        return NULL;
    if (has_word_of(field, "fov hfov vfov zoom focal"))
        return "; a path has one lens, which --fov sets";
    if (has_pose && set_has(AIM_COLUMNS | SET_OF(ROLL), named))
        return "; the quaternion turns the camera";
    return NULL;
}

static const char *unit_of(column c) {
    if (set_has(HEIGHT_COLUMNS, c))
        return "in metres";
    if (c == COLUMN_TIME)
        return "in seconds";
    return c == COLUMN_SCALE ? "as a factor" : "in degrees";
}

static void check_column(const trl_table *table, const char *field, column_set absent) {
    const char *reason = reason_to_pass_over(table, field);
    if (reason) {
        warn(table, field, reason);
        return;
    }
    /* "Altitude (m AGL)" resembles both. */
    if (resembles(field, COLUMN_ABOVE) && !has_word_of(field, "sea msl"))
        absent &= ~SET_OF(ALT);
    for (column c = 0; c < COLUMN_COUNT; c++) {
        if (!set_has(absent, c) || !resembles(field, c))
            continue;
        char advice[128];
        snprintf(advice, sizeof advice,
                 "; if it is the %s, %s, give that name to it and to no other", column_name(c),
                 unit_of(c));
        warn(table, field, advice);
        return;
    }
}

static void check_percentages(const trl_table *table) {
    for (column c = COLUMN_HEADING; c <= COLUMN_SCALE; c++)
        if (set_has(table->present, c) && strchr(table_field(table, c) + 1, '%'))
            host_log(&table->host, TRL_LOG_WARNING,
                     "%s: its column \"%.60s\" is read %s, and not as a percentage", table->name,
                     table_field(table, c), unit_of(c));
}

void unused_check_header(const trl_table *table, column_set optional) {
    check_percentages(table);
    column_set absent = optional & ~table->present;
    if (table->present & HEIGHT_COLUMNS)
        absent &= ~HEIGHT_COLUMNS;
    if (set_has(table->present, COLUMN_QW))
        absent &= ~SET_OF(ROLL);
    if (table->kind == TRL_TABLE_PATH && !(table->present & SUN_COLUMNS)) {
        absent &= ~SUN_COLUMNS;
        for (size_t k = 0; k < table->lines.fields.count; k++) {
            const char *field = lines_field(&table->lines, k);
            if (has_word_of(field, "sun"))
                warn(table, field, "; a path moves the sun by sun_x, sun_y and sun_z");
        }
    }
    for (size_t k = 0; k < table->lines.fields.count; k++)
        if (!table_uses_field(table, k))
            check_column(table, lines_field(&table->lines, k), absent);
}

void unused_check_row(trl_table *table) {
    const line_reader *lines = &table->lines;
    if (lines->fields.count <= table->checked_width)
        return;
    table->checked_width = lines->fields.count;
    for (size_t k = table->named_width; k < lines->fields.count && !table->warned_of_fields; k++) {
        const char *field = lines_field(lines, k);
        angle parsed;
        /* A label is plainly not for us. */
        if (!angle_parse(field, &parsed) && !hemisphere_named(field))
            continue;
        table->warned_of_fields = true;
        host_log(&table->host, TRL_LOG_WARNING,
                 "%s: line %zu: its field %zu, \"%.60s\", is not used, and the row is read as "
                 "starting with %.60s and %.60s; add a header that names every column",
                 table->name, lines->line, k + 1, field, lines_field(lines, 0),
                 lines_field(lines, 1));
    }
}

void unused_drop_column(trl_table *table, column c) {
    host_log(&table->host, TRL_LOG_WARNING,
             "%s: line %zu: %s is \"%.60s\", so that column is not used; %s", table->name,
             table->lines.line, column_name(c), table_field(table, c),
             c == COLUMN_TIME ? TIME_ADVICE : "tables are in metres and degrees");
    table->present &= ~set_with(0, c);
    table->required &= ~set_with(0, c);
}

void unused_skip_value(trl_table *table, column c) {
    if (!set_has(table->warned_of_values, c))
        host_log(&table->host, TRL_LOG_WARNING,
                 "%s: line %zu: %s is \"%.60s\", which is not used, nor are later ones like it; "
                 "write a plain number, %s",
                 table->name, table->lines.line, column_name(c), table_field(table, c), unit_of(c));
    table->warned_of_values = set_with(table->warned_of_values, c);
}
