#include "io/common/number.h"

#include "io/common/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LONGEST 400

/* Leaves ASCII, with a space for any separator of thousands but a point or a comma. */
static bool simplify(const char *text, char *plain) {
    static const char *const swaps[][2] = {
        {"\xe2\x88\x92", "-"}, {"\xe2\x80\x93", "-"}, {"\xc2\xa0", " "}, {"\xe2\x80\xaf", " "},
        {"\xc2\xb0", ""},      {"\xb0", ""},          {"\xa0", " "},     {"'", " "}};
    size_t size = 0;
    while (*text && size < LONGEST) {
        size_t k = *text < 0 || *text == '\'' ? 0 : sizeof swaps / sizeof *swaps;
        while (k < sizeof swaps / sizeof *swaps &&
               strncmp(text, swaps[k][0], strlen(swaps[k][0])) != 0)
            k++;
        bool swapped = k < sizeof swaps / sizeof *swaps;
        const char *from = swapped ? swaps[k][1] : text;
        text += swapped ? strlen(swaps[k][0]) : 1;
        if (*from && (*from != ' ' || size))
            plain[size++] = *from;
    }
    while (size && plain[size - 1] == ' ')
        size--;
    plain[size] = 0;
    return size && !*text;
}

static char take_hemisphere(char *plain) {
    size_t size = strlen(plain);
    char letter = plain[size - 1];
    if (!strchr("NSEW", letter) || !strchr(DIGITS, plain[0]))
        return 0;
    do
        plain[--size] = 0;
    while (plain[size - 1] == ' ');
    return letter;
}

bool number_parse(const char *text, number *parsed) {
    char plain[LONGEST + 1] = "", digits[LONGEST + 1];
    if (!simplify(text, plain))
        return false;
    *parsed = (number){.hemisphere = take_hemisphere(plain)};
    const char *start = plain + (*plain == '-' || *plain == '+'),
               *end = start + strspn(start, DIGITS "., "), *mark = NULL;
    for (const char *c = start; c < end; c++)
        mark = *c == '.' || *c == ',' ? c : mark;
    if (mark && strchr(start, *mark) != mark)
        mark = NULL;
    size_t size = 0;
    for (const char *c = plain; *c; c++) {
        bool groups = c >= start && c < end && c != mark && !strchr(DIGITS, *c);
        if (groups && (c == start || (mark && c > mark) || strspn(c + 1, DIGITS) != 3))
            return false;
        if (!groups)
            digits[size++] = (char)(c == mark ? '.' : *c);
    }
    digits[size] = 0;
    if (mark) {
        size_t before = strspn(start, DIGITS);
        parsed->mark = *mark;
        parsed->ambiguous = start + before == mark && before >= 1 && before <= 3 && *start != '0' &&
                            end == mark + 4 && !*end;
    }
    char *rest;
    plain_locale held = locale_enter();
    parsed->value = strtod(digits, &rest);
    locale_leave(held);
    if (parsed->hemisphere == 'S' || parsed->hemisphere == 'W')
        parsed->value = -parsed->value;
    return !*rest && rest != digits && isfinite(parsed->value) &&
           strspn(digits, DIGITS "+-.eE") == size;
}
