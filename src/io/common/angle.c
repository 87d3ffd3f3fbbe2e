#include "io/common/angle.h"

#include "base/host.h"
#include "io/common/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define MAX_PART_SIZE 40 /* characters */
#define PARTS_IN_WHOLE 60
#define PACKED_PART_DIGITS 2

typedef enum angle_unit { DEGREES, MINUTES, SECONDS, UNIT_COUNT } angle_unit;

/* A mark comes before any other that it starts with. */
static const struct {
    const char *text;
    angle_unit unit;
} marks[] = {
    {"\xc2\xb0", DEGREES}, /* degree sign */
    {"\xc2\xba", DEGREES}, /* masculine ordinal */
    {"\xcb\x9a", DEGREES}, /* ring above */
    {"\xb0", DEGREES},     /* degree sign in Latin-1 */
    {"\xba", DEGREES},     /* masculine ordinal in Latin-1 */
    {"*", DEGREES},
    {"degrees", DEGREES},
    {"deg", DEGREES},
    {"d", DEGREES},
    {"\"", SECONDS},
    {"''", SECONDS},
    {"\xe2\x80\xb3", SECONDS},             /* double prime */
    {"\xe2\x80\x9d", SECONDS},             /* right double quote */
    {"\xe2\x80\x9c", SECONDS},             /* left double quote */
    {"\xe2\x80\xb2\xe2\x80\xb2", SECONDS}, /* two primes */
    {"\xe2\x80\x99\xe2\x80\x99", SECONDS}, /* two right quotes */
    {"\xc2\xb4\xc2\xb4", SECONDS},         /* two acute accents */
    {"seconds", SECONDS},
    {"sec", SECONDS},
    {"'", MINUTES},
    {"\xe2\x80\xb2", MINUTES}, /* prime */
    {"\xe2\x80\x99", MINUTES}, /* right quote */
    {"\xe2\x80\x98", MINUTES}, /* left quote */
    {"\xc2\xb4", MINUTES},     /* acute accent */
    {"`", MINUTES},
    {"minutes", MINUTES},
    {"min", MINUTES},
    {"m", MINUTES},
};

/* An angle as it is read from left to right. */
typedef struct angle_reader {
    const char *next;
    char parts[UNIT_COUNT][MAX_PART_SIZE + 1];
    size_t part_count;
    bool marked[UNIT_COUNT];
    bool marks_are_letters; /* as in 45d30m15s, where the s is not south */
    bool has_dashes;
    char sign, hemisphere; /* or 0 */
} angle_reader;

static bool take(angle_reader *reader, const char *text) {
    if (*reader->next != *text || !starts_with(reader->next, text))
        return false;
    reader->next += strlen(text);
    return true;
}

static void skip_spaces(angle_reader *reader) {
    if (isalnum((unsigned char)*reader->next) || !*reader->next)
        return;
    while (take(reader, " ") || take(reader, NO_BREAK_SPACE) ||
           take(reader, NARROW_NO_BREAK_SPACE) || take(reader, LATIN_1_NO_BREAK_SPACE)) {
        /* There may be more. */
    }
}

static char hemisphere_spelt(const char *text, size_t size) {
    static const char *const words[] = {"North",    "South",    "East",    "West",
                                        "Northern", "Southern", "Eastern", "Western"};
    char letter = (char)toupper((unsigned char)*text);
    if (!is_north_or_south(letter) && !is_east_or_west(letter))
        return 0;
    bool is_whole = size == 1;
    for (size_t k = 0; k < COUNT_OF(words) && !is_whole; k++)
        is_whole = size == strlen(words[k]) && strncasecmp(text, words[k], size) == 0;
    if (!is_whole)
        return 0;
    return letter;
}

char hemisphere_named(const char *text) {
    return hemisphere_spelt(text, strlen(text));
}

static void take_hemisphere(angle_reader *reader) {
    size_t size = 0;
    while (isalpha((unsigned char)reader->next[size]))
        size++;
    if (!size)
        return;
    reader->hemisphere = hemisphere_spelt(reader->next, size);
    if (reader->hemisphere)
        reader->next += size;
    skip_spaces(reader);
}

static void take_sign(angle_reader *reader) {
    if (take(reader, "-") || take(reader, MINUS_SIGN) || take(reader, EN_DASH))
        reader->sign = '-';
    else if (take(reader, "+"))
        reader->sign = '+';
}

/* False if a mark is there that belongs to another unit. */
static bool take_mark(angle_reader *reader, angle_unit unit) {
    /* No mark is a capital, so a hemisphere skips the search. */
    if (isupper((unsigned char)*reader->next))
        return true;
    for (size_t k = 0; k < COUNT_OF(marks); k++) {
        if (take(reader, marks[k].text)) {
            reader->marked[unit] = true;
            reader->marks_are_letters = isalpha((unsigned char)marks[k].text[0]);
            return marks[k].unit == unit;
        }
    }
    if (unit == SECONDS && reader->marks_are_letters)
        reader->marked[unit] = take(reader, "s");
    return true;
}

/* Reads a number, its mark, and whatever parts it from the next. */
static bool take_part(angle_reader *reader) {
    size_t size = strspn(reader->next, DIGITS ".,");
    if (size > MAX_PART_SIZE || reader->part_count == UNIT_COUNT)
        return false;
    angle_unit unit = (angle_unit)reader->part_count;
    memcpy(reader->parts[unit], reader->next, size);
    reader->part_count++;
    reader->next += size;
    skip_spaces(reader);
    if (!take_mark(reader, unit))
        return false;
    skip_spaces(reader);
    char separator = *reader->next;
    if ((separator == ':' || separator == '-') && isdigit((unsigned char)reader->next[1])) {
        reader->has_dashes |= separator == '-';
        reader->next++;
    }
    return true;
}

/* NMEA and aviation write 45 degrees 30.25 minutes as 4530.25 N, or as 453015 N. */
static void unpack_parts(angle_reader *reader) {
    size_t degree_digits = is_north_or_south(reader->hemisphere) ? 2 : 3;
    size_t digits = strspn(reader->parts[DEGREES], DIGITS);
    bool has_minutes = digits == degree_digits + PACKED_PART_DIGITS;
    bool has_seconds = digits == degree_digits + PACKED_PART_DIGITS + PACKED_PART_DIGITS;
    if (!has_minutes && !has_seconds)
        return;
    char *rest = reader->parts[DEGREES] + degree_digits;
    memcpy(reader->parts[MINUTES], rest, strlen(rest));
    *rest = 0;
    reader->part_count++;
    if (has_minutes)
        return;
    rest = reader->parts[MINUTES] + PACKED_PART_DIGITS;
    memcpy(reader->parts[SECONDS], rest, strlen(rest));
    *rest = 0;
    reader->part_count++;
}

/* Only the last part may have a fraction. */
static bool add_up(const angle_reader *reader, number *sum) {
    *sum = (number){0};
    double per_degree = 1;
    for (size_t unit = 0; unit < reader->part_count; unit++) {
        number part;
        if (sum->mark || !number_parse(reader->parts[unit], &part))
            return false;
        /* Programs round 59.999 seconds up to 60. */
        bool too_many =
            unit == MINUTES ? part.value >= PARTS_IN_WHOLE : part.value > PARTS_IN_WHOLE;
        if (unit != DEGREES && too_many)
            return false;
        sum->value += part.value / per_degree;
        sum->mark = part.mark;
        per_degree *= PARTS_IN_WHOLE;
    }
    return true;
}

static bool parse_parts(const char *text, angle *parsed) {
    angle_reader reader = {.next = text};
    /* A spreadsheet marks text with an apostrophe. */
    take(&reader, "'");
    skip_spaces(&reader);
    take_hemisphere(&reader);
    if (!reader.hemisphere)
        take_sign(&reader);
    while (isdigit((unsigned char)*reader.next))
        if (!take_part(&reader))
            return false;
    if (!reader.hemisphere && !reader.sign)
        take_hemisphere(&reader);
    if (*reader.next || !reader.part_count || (reader.has_dashes && !reader.hemisphere))
        return false;

    size_t parts_as_written = reader.part_count;
    if (reader.hemisphere && reader.part_count == 1 && !reader.marked[DEGREES])
        unpack_parts(&reader);
    *parsed = (angle){.hemisphere = reader.hemisphere,
                      .first_marked = reader.marked[DEGREES],
                      .is_packed = reader.part_count > parts_as_written,
                      .part_count = reader.part_count};
    if (!add_up(&reader, &parsed->degrees))
        return false;
    if (reader.sign == '-' || reader.hemisphere == 'S' || reader.hemisphere == 'W')
        parsed->degrees.value = -parsed->degrees.value;
    return true;
}

bool angle_parse(const char *text, angle *parsed) {
    /* Nearly every angle is a plain number, and those skip the search for parts. */
    bool is_plain = !text[strspn(text, DIGITS "+-.,")];
    if (!is_plain && parse_parts(text, parsed))
        return true;
    *parsed = (angle){.part_count = 1};
    /* A space in an angle never groups thousands. */
    return (is_plain || !strchr(text, ' ')) && number_parse(text, &parsed->degrees);
}
