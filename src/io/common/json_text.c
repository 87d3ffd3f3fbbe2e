#include "io/common/json_text.h"

#include <string.h>

static size_t line_of(const char *text, const char *at) {
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* Both give their last character. */
static char *skip_string(char *c) {
    while (c[1] && *++c != '"')
        c += *c == '\\' && c[1];
    return c;
}

static char *blank(char *from, char *end) {
    for (; from < end; from++)
        *from = *from == '\n' ? '\n' : ' ';
    return end - 1;
}

/* What is left keeps its lines and columns, for the parser's messages. */
static trl_status make_strict(char *text, trl_error *error) {
    int depth = 0;
    char *comma = NULL, before = 0;
    for (char *c = text; *c; c++) {
        if (c[0] == '/' && c[1] == '/') {
            c = blank(c, c + strcspn(c, "\r\n"));
        } else if (c[0] == '/' && c[1] == '*') {
            char *end = strstr(c + 2, "*/");
            if (!end)
                return FAIL(error, TRL_ERROR_FORMAT, "line %zu: a comment is never closed",
                            line_of(text, c));
            c = blank(c, end + 2);
        } else if (!strchr(" \t\r\n", *c)) {
            bool closes = *c == ']' || *c == '}';
            depth += (*c == '[' || *c == '{') - closes;
            if (depth > MAX_JSON_DEPTH)
                return FAIL(error, TRL_ERROR_LIMIT,
                            "line %zu: it nests deeper than the limit of %d", line_of(text, c),
                            MAX_JSON_DEPTH);
            if (closes && comma)
                *comma = ' ';
            comma = *c == ',' && before != '[' && before != '{' ? c : NULL;
            before = *c;
            c = *c == '"' ? skip_string(c) : c;
        }
    }
    return TRL_OK;
}

static const char *advice_for(const json_error_t *why) {
    static const char *const advice[][2] = {
        {"escape", "; write a path with / or with \\\\"},
        {"near '\xe2\x80", "; use straight quotes"},
        {"near '''", "; use double quotes"},
        {"near '`", "; remove the fence around it"},
        {"near '#", "; a comment begins with //"},
        {"unable to decode", "; save it as UTF-8"},
        {"' expected near '\"", "; a comma or a colon may be missing"}};
    for (size_t k = 0; k < COUNT_OF(advice); k++)
        if (strstr(why->text, advice[k][0]))
            return advice[k][1];
    return "";
}

trl_status json_parse_typed(const file_bytes *contents, json_t **root, trl_error *error) {
    char *text = (char *)contents->bytes;
    if (strlen(text) != contents->size)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    text += strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    TRY(make_strict(text, error));
    if (!text[strspn(text, " \t\r\n")])
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty");
    json_error_t why;
    *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &why);
    return *root ? TRL_OK
                 : FAIL(error, TRL_ERROR_FORMAT, "line %d, column %d: %s%s", why.line, why.column,
                        why.text, advice_for(&why));
}
