#include "io/tables/columns.h"

#include "io/common/text.h"

#include <ctype.h>

#define OWN_UNITS "m metres meters deg degrees dd s sec seconds wgs84"
#define FOREIGN_UNITS "ft feet km rad radians ms"

/* These are second choices, as the spellings below are. */
#define UNITS_OF_PLACES                                                                            \
    "d dms ddm decimal decimaldegrees n degn degreesn degreesnorth north e dege degreese "         \
    "degreeseast east degs degreess degreessouth south w degw degreesw degreeswest west"
#define UNITS_OF_TIME "utc gmt iso iso8601"
#define RARE_OWN_UNITS UNITS_OF_PLACES " " UNITS_OF_TIME
#define RARE_FOREIGN_UNITS "foot usft ftus cm mm us ns"

/* A shorter name with a unit after it, such as "t" and "s", is more likely some other word. */
#define MIN_NAME_BEFORE_UNIT 3
#define UNITS_OF_AXES "m ft km"

static const struct {
    const char *name;
    const char *spellings; /* in lower case, with no punctuation */
    const char *second_choices;
} columns[COLUMN_COUNT] = {
    [COLUMN_LAT] = {"lat", "lat latitude",
                    "gpslatitude exifgpslatitude decimallatitude latitudens"},
    [COLUMN_LON] = {"lon", "lon longitude lng long",
                    "gpslongitude exifgpslongitude decimallongitude longitudeew"},
    [COLUMN_ALT] = {"alt", "alt altitude", ""},
    [COLUMN_ABOVE] = {"above", "above agl", "altagl altitudeagl heightagl"},
    [COLUMN_HEADING] = {"heading", "heading yaw azimuth", ""},
    [COLUMN_PITCH] = {"pitch", "pitch", ""},
    [COLUMN_ROLL] = {"roll", "roll", ""},
    [COLUMN_SCALE] = {"scale", "scale", ""},
    [COLUMN_TIME] = {"time", "time t", "timestamp datetime utc"},
    [COLUMN_X] = {"x", "x easting", "tx ox originx"},
    [COLUMN_Y] = {"y", "y northing", "ty oy originy"},
    [COLUMN_Z] = {"z", "z", "tz oz originz"},
    [COLUMN_QW] = {"qw", "qw", ""},
    [COLUMN_QX] = {"qx", "qx", ""},
    [COLUMN_QY] = {"qy", "qy", ""},
    [COLUMN_QZ] = {"qz", "qz", ""},
    [COLUMN_SUN_X] = {"sun_x", "sunx", ""},
    [COLUMN_SUN_Y] = {"sun_y", "suny", ""},
    [COLUMN_SUN_Z] = {"sun_z", "sunz", ""},
    [COLUMN_DX] = {"dx", "dx dirx directionx", ""},
    [COLUMN_DY] = {"dy", "dy diry directiony", ""},
    [COLUMN_DZ] = {"dz", "dz dirz directionz", ""},
};

const char *column_name(column named) {
    return columns[named].name;
}

const char *column_spellings(column named) {
    return columns[named].spellings;
}

plain_name plain_name_of(const char *field) {
    plain_name name = {0};
    for (; *field && name.size < MAX_NAME_SIZE; field++)
        if (isalnum((unsigned char)*field))
            name.letters[name.size++] = (char)tolower((unsigned char)*field);
    return name;
}

bool name_is_one_of(const char *field, const char *list) {
    plain_name name = plain_name_of(field);
    return is_word_of(list, name.letters, name.size);
}

static unit_kind unit_spelt(const char *letters, size_t size) {
    if (size == 0)
        return UNIT_ABSENT;
    if (is_word_of(FOREIGN_UNITS " " RARE_FOREIGN_UNITS, letters, size))
        return UNIT_FOREIGN;
    return is_word_of(OWN_UNITS " " RARE_OWN_UNITS, letters, size) ? UNIT_OWN : UNIT_UNKNOWN;
}

static column_match column_spelt(const char *letters, size_t size) {
    for (column c = 0; c < COLUMN_COUNT; c++) {
        bool is_second_choice = is_word_of(columns[c].second_choices, letters, size);
        if (is_second_choice || is_word_of(columns[c].spellings, letters, size))
            return (column_match){.named = c, .is_second_choice = is_second_choice};
    }
    return (column_match){.named = NO_COLUMN};
}

column_match column_named(const char *field) {
    plain_name name = plain_name_of(field);
    /* Tries each way to cut it into a name and a unit, with the longest name first. */
    for (size_t name_size = name.size; name_size > 0; name_size--) {
        const char *after = name.letters + name_size;
        size_t after_size = name.size - name_size;
        unit_kind unit = unit_spelt(after, after_size);
        bool is_axis = name_size == 1 && is_word_of(UNITS_OF_AXES, after, after_size);
        bool may_have_unit = name_size >= MIN_NAME_BEFORE_UNIT || is_axis;
        if (unit == UNIT_UNKNOWN || (unit != UNIT_ABSENT && !may_have_unit))
            continue;
        column_match match = column_spelt(name.letters, name_size);
        if (match.named == NO_COLUMN ||
            (match.named > COLUMN_LON && is_word_of(UNITS_OF_PLACES, after, after_size)))
            continue;
        match.has_foreign_unit = unit == UNIT_FOREIGN;
        match.is_second_choice |=
            is_word_of(RARE_OWN_UNITS " " RARE_FOREIGN_UNITS, after, after_size) ||
            (is_axis && match.has_foreign_unit);
        return match;
    }
    return (column_match){.named = NO_COLUMN};
}

unit_kind unit_named(const char *field) {
    plain_name name = plain_name_of(field);
    return unit_spelt(name.letters, name.size);
}
