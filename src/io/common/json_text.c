#include "io/common/json_text.h"

#include "io/common/text.h"

#include <string.h>

#define MAX_JSON_DEPTH 64

static size_t line_of(const char *text, const char *at) {
    size_t line = 1;
    for (; text < at; text++)
        if (*text == '\n')
            line++;
    return line;
}

/* Gives what follows the string that opens at `quote`, or the end of the text. */
static char *skip_string(char *quote) {
    char *c = quote + 1;
    while (*c && *c != '"') {
        bool escapes_next = c[0] == '\\' && c[1];
        c += escapes_next ? 2 : 1;
    }
    return *c ? c + 1 : c;
}

/* Gives what follows the comment that opens at `start`, or NULL if it is never closed. */
static char *skip_comment(char *start) {
    if (start[1] == '/')
        return start + strcspn(start, "\r\n");
    char *close = strstr(start + 2, "*/");
    return close ? close + 2 : NULL;
}

static void blank_out(char *from, const char *end) {
    for (; from < end; from++)
        if (*from != '\n')
            *from = ' ';
}

/* What is left keeps its lines and columns, for the parser's messages. */
static trl_status make_strict(char *text, trl_error *error) {
    int depth = 0;
    char previous = 0;  /* the last character that was not white space or in a comment */
    char *comma = NULL; /* where that is, if it is a comma after a value */
    char *c = text + strspn(text, WHITE_SPACE);
    for (; *c; c += strspn(c, WHITE_SPACE)) {
        if (c[0] == '/' && (c[1] == '/' || c[1] == '*')) {
            char *end = skip_comment(c);
            if (!end)
                return FAIL(error, TRL_ERROR_FORMAT, "line %zu: a comment is never closed",
                            line_of(text, c));
            blank_out(c, end);
            c = end;
            continue;
        }
        if (*c == '[' || *c == '{') {
            depth++;
            if (depth > MAX_JSON_DEPTH)
                return FAIL(error, TRL_ERROR_LIMIT,
                            "line %zu: it nests deeper than the limit of %d", line_of(text, c),
                            MAX_JSON_DEPTH);
        } else if (*c == ']' || *c == '}') {
            depth--;
            if (comma)
                *comma = ' ';
        }
        comma = *c == ',' && previous != '[' && previous != '{' ? c : NULL;
        previous = *c;
        c = *c == '"' ? skip_string(c) : c + 1;
    }
    return TRL_OK;
}

static const char *advice_for(const json_error_t *why) {
    static const struct {
        const char *symptom, *advice;
    } cases[] = {
        {"escape", "; write a path with / or with \\\\"},
        {"near '\xe2\x80", "; use straight quotes"},
        {"near '''", "; use double quotes"},
        {"near '`", "; remove the fence around it"},
        {"near '#", "; a comment begins with //"},
        {"unable to decode", "; save it as UTF-8"},
        {"' expected near '\"", "; a comma or a colon may be missing"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        if (strstr(why->text, cases[k].symptom))
            return cases[k].advice;
    return "";
}

trl_status json_parse_typed(const file_bytes *contents, json_t **root, trl_error *error) {
    char *text = (char *)contents->bytes;
    if (strlen(text) != contents->size)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    if (starts_with(text, BYTE_ORDER_MARK))
        text += BYTE_ORDER_MARK_SIZE;
    TRY(make_strict(text, error));
    if (!text[strspn(text, WHITE_SPACE)])
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty");

    json_error_t why;
    *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &why);
    if (!*root)
        return FAIL(error, TRL_ERROR_FORMAT, "line %d, column %d: %s%s", why.line, why.column,
                    why.text, advice_for(&why));
    return TRL_OK;
}
