#include "io/models/ply.h"

#include "io/common/text.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define TRUNCATED "it is truncated: it has fewer numbers than its header says"

static const ply_type *find_type(const char *name) {
    static const ply_type types[] = {
        {"char int8", 1, PLY_SIGNED},   {"uchar uint8", 1, PLY_UNSIGNED},
        {"short int16", 2, PLY_SIGNED}, {"ushort uint16", 2, PLY_UNSIGNED},
        {"int int32", 4, PLY_SIGNED},   {"uint uint32", 4, PLY_UNSIGNED},
        {"int64", 8, PLY_SIGNED},       {"uint64", 8, PLY_UNSIGNED},
        {"float float32", 4, PLY_REAL}, {"double float64", 8, PLY_REAL}};
    for (size_t k = 0; k < COUNT_OF(types); k++)
        if (name[0] && is_word_of(types[k].names, name, strlen(name)))
            return &types[k];
    return NULL;
}

/* Ends the next word with a NUL, and moves past it. "" at the end of the line. */
static const char *take_word(char **line) {
    char *word = *line + strspn(*line, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    *line = end + strspn(end, BLANKS);
    *end = 0;
    return word;
}

static void read_format(ply_file *ply, const char *name) {
    if (strcmp(name, "ascii") == 0)
        ply->format = PLY_TEXT;
    else if (strcmp(name, "binary_little_endian") == 0)
        ply->format = PLY_LITTLE_ENDIAN;
    else if (strcmp(name, "binary_big_endian") == 0)
        ply->format = PLY_BIG_ENDIAN;
}

static trl_status read_element(const trl_host *host, ply_file *ply, char *line, trl_error *error) {
    ply_element element = {.name = take_word(&line), .first_property = ply->properties.count};
    element.count = strtoul(line, NULL, 10);
    return ARRAY_PUSH(host, &ply->elements, element) ? TRL_OK : FAIL_MEMORY(error);
}

static trl_status read_property(const trl_host *host, ply_file *ply, char *line, trl_error *error) {
    ply_property property = {0};
    const char *type = take_word(&line);
    bool is_list = strcmp(type, "list") == 0;
    if (is_list) {
        property.count_type = find_type(take_word(&line));
        type = take_word(&line);
    }
    property.type = find_type(type);
    property.name = take_word(&line);
    if (!property.type || (is_list && !property.count_type) || !ply->elements.count)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "its property \"%.60s\" has no element, or an unknown type", property.name);
    ply->elements.items[ply->elements.count - 1].property_count++;
    return ARRAY_PUSH(host, &ply->properties, property) ? TRL_OK : FAIL_MEMORY(error);
}

static void read_comment(ply_file *ply, char *line) {
    if (strcasecmp(take_word(&line), "TextureFile") != 0 || !line[0])
        return;
    if (!ply->texture)
        ply->texture = line;
    ply->texture_count++;
}

/* Ends the next line with a NUL in place of any blanks. NULL if there is no whole line. */
static char *take_line(ply_file *ply) {
    char *line = (char *)ply->next;
    char *end = memchr(line, '\n', (size_t)(ply->end - ply->next));
    if (!end)
        return NULL;
    ply->next = (uint8_t *)end + 1;
    while (end > line && strchr(WHITE_SPACE, end[-1]))
        end--;
    *end = 0;
    return line;
}

trl_status ply_read_header(const trl_host *host, file_bytes contents, ply_file *ply,
                           trl_error *error) {
    ply->next = contents.bytes;
    ply->end = contents.bytes + contents.size;
    if (starts_with((char *)contents.bytes, BYTE_ORDER_MARK))
        ply->next += BYTE_ORDER_MARK_SIZE;
    const char *magic = take_line(ply);
    if (!magic || strcasecmp(magic, "ply") != 0)
        return FAIL(error, TRL_ERROR_FORMAT, "it is not PLY");
    for (char *line = take_line(ply); line; line = take_line(ply)) {
        const char *keyword = take_word(&line);
        if (strcmp(keyword, "format") == 0)
            read_format(ply, take_word(&line));
        else if (strcmp(keyword, "element") == 0)
            TRY(read_element(host, ply, line, error));
        else if (strcmp(keyword, "property") == 0)
            TRY(read_property(host, ply, line, error));
        else if (strcmp(keyword, "comment") == 0)
            read_comment(ply, line);
        else if (strcmp(keyword, "end_header") == 0 && ply->format != PLY_NO_FORMAT)
            return TRL_OK;
    }
    return FAIL(error, TRL_ERROR_FORMAT, "its header is truncated, or names no known format");
}

void ply_free(const trl_host *host, ply_file *ply) {
    ARRAY_FREE(host, &ply->elements);
    ARRAY_FREE(host, &ply->properties);
}

static trl_status read_text(ply_file *ply, double *number, trl_error *error) {
    const char *text = (const char *)ply->next;
    text += strspn(text, WHITE_SPACE);
    if (!*text)
        return FAIL(error, TRL_ERROR_FORMAT, TRUNCATED);
    char *end;
    *number = strtod(text, &end);
    if (end == text)
        return FAIL(error, TRL_ERROR_FORMAT, "it has \"%.12s\" where a number should be", text);
    ply->next = (const uint8_t *)end;
    return TRL_OK;
}

static double number_of_bits(uint64_t bits, const ply_type *type) {
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double real;
    } wide = {bits};
    if (type->kind == PLY_REAL)
        return type->size == sizeof(float) ? narrow.real : wide.real;
    double range = ldexp(1, CHAR_BIT * (int)type->size);
    bool is_negative = type->kind == PLY_SIGNED && (double)bits >= range / 2;
    if (!is_negative)
        return (double)bits;
    return type->size == sizeof(int64_t) ? (double)(int64_t)bits : (double)bits - range;
}

trl_status ply_read_number(ply_file *ply, const ply_type *type, double *number, trl_error *error) {
    if (ply->format == PLY_TEXT)
        return read_text(ply, number, error);
    if ((size_t)(ply->end - ply->next) < type->size)
        return FAIL(error, TRL_ERROR_FORMAT, TRUNCATED);
    uint64_t bits = 0;
    for (size_t k = 0; k < type->size; k++)
        bits = bits << CHAR_BIT | ply->next[ply->format == PLY_BIG_ENDIAN ? k : type->size - 1 - k];
    ply->next += type->size;
    *number = number_of_bits(bits, type);
    return TRL_OK;
}
