#include "io/common/number.h"

#include "base/host.h"
#include "base/system.h"
#include "io/common/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NUMBER_SIZE 400 /* characters */
#define GROUP_SIZE 3        /* digits between separators of thousands */

typedef struct substitute {
    const char *typed;
    char plain; /* 0: it is dropped, and must be last */
} substitute;

static const substitute substitutes[] = {
    {MINUS_SIGN, '-'},
    {EN_DASH, '-'},
    {NO_BREAK_SPACE, ' '},
    {NARROW_NO_BREAK_SPACE, ' '},
    {LATIN_1_NO_BREAK_SPACE, ' '},
    {"'", ' '},      /* the Swiss separator of thousands */
    {"\xc2\xb0", 0}, /* degree sign */
    {"\xb0", 0},     /* degree sign in Latin-1 */
};

/* The part of a number between its sign and any exponent. */
typedef struct mantissa {
    const char *start, *end;
    const char *mark; /* its decimal mark, or NULL */
} mantissa;

static const substitute *substitute_at(const char *text) {
    /* Nearly every character is a digit, so those skip the search. */
    if (isdigit((unsigned char)*text))
        return NULL;
    for (size_t k = 0; k < COUNT_OF(substitutes); k++)
        if (*text == substitutes[k].typed[0] && starts_with(text, substitutes[k].typed))
            return &substitutes[k];
    return NULL;
}

/* Copies the text with its substitutes made and its ends trimmed. False if nothing is left, or if
 * it is too long. */
static bool simplify(const char *text, char plain[MAX_NUMBER_SIZE + 1]) {
    size_t size = 0;
    while (*text && size < MAX_NUMBER_SIZE) {
        char character = *text;
        const substitute *found = substitute_at(text);
        if (found)
            character = found->plain;
        text += found ? strlen(found->typed) : 1;
        if (!character && *text)
            return false;
        bool leading_space = character == ' ' && size == 0;
        if (character && !leading_space)
            plain[size++] = character;
    }
    while (size && plain[size - 1] == ' ')
        size--;
    plain[size] = 0;
    return size && !*text;
}

/* 120' is feet or minutes, but '120' is only quoted. */
static bool ends_in_prime(const char *text) {
    return *text && *text != '\'' && text[strlen(text) - 1] == '\'';
}

/* The last point or comma is the decimal mark, unless it occurs twice. */
static mantissa find_mantissa(const char *plain) {
    bool has_sign = *plain == '-' || *plain == '+';
    mantissa found = {.start = has_sign ? plain + 1 : plain};
    found.end = found.start + strspn(found.start, DIGITS "., ");
    for (const char *c = found.start; c < found.end; c++)
        if (*c == '.' || *c == ',')
            found.mark = c;
    if (found.mark && strchr(found.start, *found.mark) != found.mark)
        found.mark = NULL;
    return found;
}

/* Copies the number as C would write it. False if a separator of thousands is out of place. */
static bool drop_separators(const char *plain, const mantissa *part, char *c_style) {
    for (const char *c = plain; *c; c++) {
        bool in_mantissa = c >= part->start && c < part->end;
        if (c == part->mark) {
            *c_style++ = '.';
        } else if (!in_mantissa || isdigit((unsigned char)*c)) {
            *c_style++ = *c;
        } else {
            bool in_fraction = part->mark && c > part->mark;
            if (c == part->start || in_fraction || strspn(c + 1, DIGITS) != GROUP_SIZE)
                return false;
        }
    }
    *c_style = 0;
    return true;
}

static bool mark_could_group_thousands(const mantissa *part) {
    size_t leading_digits = strspn(part->start, DIGITS);
    bool group_before = part->start + leading_digits == part->mark && leading_digits >= 1 &&
                        leading_digits <= GROUP_SIZE && *part->start != '0';
    bool group_after = part->end - part->mark == 1 + GROUP_SIZE && !*part->end;
    return group_before && group_after;
}

static bool parse_c_style(const char *text, double *value) {
    char *rest;
    plain_locale held = locale_enter();
    *value = strtod(text, &rest);
    locale_leave(held);
    /* strtod would also take hexadecimal. */
    bool decimal = !text[strspn(text, DIGITS "+-.eE")];
    return decimal && rest != text && !*rest && isfinite(*value);
}

bool number_parse(const char *text, number *parsed) {
    char plain[MAX_NUMBER_SIZE + 1] = "";
    if (ends_in_prime(text) || !simplify(text, plain))
        return false;
    *parsed = (number){0};

    mantissa part = find_mantissa(plain);
    char c_style[MAX_NUMBER_SIZE + 1];
    if (!drop_separators(plain, &part, c_style) || !parse_c_style(c_style, &parsed->value))
        return false;
    if (part.mark) {
        parsed->mark = *part.mark;
        parsed->ambiguous = mark_could_group_thousands(&part);
    }
    return true;
}
