#include "io/tables/columns.h"

#include "io/common/text.h"

#include <ctype.h>

#define MAX_NAME_SIZE 40
#define OWN_UNITS "m metres meters deg degrees dd s sec seconds wgs84"
#define FOREIGN_UNITS "ft feet km rad radians ms"

/* A shorter name with a unit after it, such as "t" and "s", is more likely some other word. */
#define MIN_NAME_BEFORE_UNIT 3

static const struct {
    const char *name;
    const char *spellings; /* in lower case, with no punctuation */
} columns[COLUMN_COUNT] = {
    [COLUMN_LAT] = {"lat", "lat latitude"},
    [COLUMN_LON] = {"lon", "lon longitude lng long"},
    [COLUMN_ALT] = {"alt", "alt altitude"},
    [COLUMN_ABOVE] = {"above", "above agl"},
    [COLUMN_HEADING] = {"heading", "heading yaw azimuth"},
    [COLUMN_PITCH] = {"pitch", "pitch"},
    [COLUMN_ROLL] = {"roll", "roll"},
    [COLUMN_SCALE] = {"scale", "scale"},
    [COLUMN_TIME] = {"time", "time t"},
    [COLUMN_X] = {"x", "x easting"},
    [COLUMN_Y] = {"y", "y northing"},
    [COLUMN_Z] = {"z", "z"},
    [COLUMN_QW] = {"qw", "qw"},
    [COLUMN_QX] = {"qx", "qx"},
    [COLUMN_QY] = {"qy", "qy"},
    [COLUMN_QZ] = {"qz", "qz"},
    [COLUMN_SUN_X] = {"sun_x", "sunx"},
    [COLUMN_SUN_Y] = {"sun_y", "suny"},
    [COLUMN_SUN_Z] = {"sun_z", "sunz"},
};

const char *column_name(column named) {
    return columns[named].name;
}

/* Its letters and digits, in lower case and with no NUL. Gives how many. */
static size_t letters_of(const char *field, char letters[MAX_NAME_SIZE]) {
    size_t size = 0;
    for (; *field && size < MAX_NAME_SIZE; field++)
        if (isalnum((unsigned char)*field))
            letters[size++] = (char)tolower((unsigned char)*field);
    return size;
}

static unit_kind unit_spelt(const char *letters, size_t size) {
    if (size == 0)
        return UNIT_ABSENT;
    if (is_word_of(FOREIGN_UNITS, letters, size))
        return UNIT_FOREIGN;
    return is_word_of(OWN_UNITS, letters, size) ? UNIT_OWN : UNIT_UNKNOWN;
}

static column column_spelt(const char *letters, size_t size) {
    for (column c = 0; c < COLUMN_COUNT; c++)
        if (is_word_of(columns[c].spellings, letters, size))
            return c;
    return NO_COLUMN;
}

column column_named(const char *field, bool *has_foreign_unit) {
    char letters[MAX_NAME_SIZE];
    size_t size = letters_of(field, letters);
    bool is_axis_in_metres = size == 2 && letters[1] == 'm'; /* such as "x (m)" */
    *has_foreign_unit = false;

    /* Tries each way to cut it into a name and a unit, with the longest name first. */
    for (size_t name_size = size; name_size > 0; name_size--) {
        unit_kind unit = unit_spelt(letters + name_size, size - name_size);
        bool may_have_unit = name_size >= MIN_NAME_BEFORE_UNIT || is_axis_in_metres;
        if (unit == UNIT_UNKNOWN || (unit != UNIT_ABSENT && !may_have_unit))
            continue;
        column found = column_spelt(letters, name_size);
        if (found != NO_COLUMN) {
            *has_foreign_unit = unit == UNIT_FOREIGN;
            return found;
        }
    }
    return NO_COLUMN;
}

unit_kind unit_named(const char *field) {
    char letters[MAX_NAME_SIZE];
    size_t size = letters_of(field, letters);
    return unit_spelt(letters, size);
}
