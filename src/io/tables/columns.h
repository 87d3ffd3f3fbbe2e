/* The columns that a table can have, and the names and units that people give them. */
#ifndef IO_TABLES_COLUMNS_H
#define IO_TABLES_COLUMNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In the order of the numbers of a trl_row. */
typedef enum column {
    COLUMN_LAT,
    COLUMN_LON,
    COLUMN_ALT,
    COLUMN_ABOVE,
    COLUMN_HEADING,
    COLUMN_PITCH,
    COLUMN_ROLL,
    COLUMN_SCALE,
    COLUMN_TIME,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_QW,
    COLUMN_QX,
    COLUMN_QY,
    COLUMN_QZ,
    COLUMN_SUN_X,
    COLUMN_SUN_Y,
    COLUMN_SUN_Z,
    COLUMN_DX,
    COLUMN_DY,
    COLUMN_DZ,
    COLUMN_COUNT,
    NO_COLUMN = COLUMN_COUNT
} column;

/* A bit for each column. SET_OF(ALT) has COLUMN_ALT alone. */
typedef uint32_t column_set;
#define SET_OF(name) ((column_set)1 << COLUMN_##name)

#define PLACE_COLUMNS (SET_OF(LAT) | SET_OF(LON))
#define HEIGHT_COLUMNS (SET_OF(ALT) | SET_OF(ABOVE))
#define AIM_COLUMNS (SET_OF(HEADING) | SET_OF(PITCH))
#define SUN_COLUMNS (SET_OF(SUN_X) | SET_OF(SUN_Y) | SET_OF(SUN_Z))
#define DIRECTION_COLUMNS (SET_OF(DX) | SET_OF(DY) | SET_OF(DZ))
#define CARTESIAN_RAY_COLUMNS (SET_OF(X) | SET_OF(Y) | SET_OF(Z) | DIRECTION_COLUMNS)
#define POSE_COLUMNS                                                                               \
    (SET_OF(X) | SET_OF(Y) | SET_OF(Z) | SET_OF(QW) | SET_OF(QX) | SET_OF(QY) | SET_OF(QZ))

static inline column_set set_with(column_set set, column added) {
    return set | (column_set)1 << added;
}

static inline bool set_has(column_set set, column wanted) {
    return (set >> wanted & 1) != 0;
}

static inline unsigned set_size(column_set set) {
    return (unsigned)__builtin_popcount(set);
}

/* The set must not be empty. */
static inline column set_first(column_set set) {
    return (column)__builtin_ctz(set);
}

/* What messages call it. */
const char *column_name(column named);

/* Its usual names, with spaces between. */
const char *column_spellings(column named);

/* A name's letters and digits, in lower case. */
#define MAX_NAME_SIZE 40
typedef struct plain_name {
    char letters[MAX_NAME_SIZE + 1];
    size_t size;
} plain_name;

plain_name plain_name_of(const char *field);

/* Whether the field's plain name is a word of the list, which spaces separate. */
bool name_is_one_of(const char *field, const char *list);

typedef struct column_match {
    column named; /* or NO_COLUMN */
    bool has_foreign_unit;
    bool is_second_choice; /* it yields to another field with a more usual name */
} column_match;

/* The column that a header's field names. It ignores case, punctuation and a unit after the name.
 */
column_match column_named(const char *field);

typedef enum unit_kind {
    UNIT_ABSENT,  /* there is no letter or digit */
    UNIT_OWN,     /* metres, degrees or seconds, which tables are in */
    UNIT_FOREIGN, /* such as feet or radians */
    UNIT_UNKNOWN  /* it is not a unit */
} unit_kind;

/* Ignores case and punctuation. */
unit_kind unit_named(const char *field);

#endif
