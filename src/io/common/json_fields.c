#include "io/common/json_fields.h"

#include "base/maths.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_KEY 40

/* Levenshtein's distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_KEY + 1], size = MIN(strlen(b), LONGEST_KEY);
    for (size_t k = 0; k <= size; k++)
        row[k] = k;
    for (size_t i = 0; a[i] && i < LONGEST_KEY; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= size; k++) {
            size_t swapped = diagonal + (tolower((unsigned char)a[i]) != b[k - 1]);
            diagonal = row[k];
            row[k] = MIN(swapped, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[size];
}

static const char *nearest_key(const char *key, const field *fields, size_t count) {
    const char *nearest = fields->key;
    for (const field *f = fields; f < fields + count; f++)
        if (edit_distance(key, f->key) < edit_distance(key, nearest))
            nearest = f->key;
    return nearest;
}

static bool read_numbers(const json_t *value, size_t count, double *to) {
    if (json_array_size(value) != count)
        return false;
    for (size_t k = 0; k < count; k++) {
        if (!json_is_number(json_array_get(value, k)))
            return false;
        to[k] = json_number_value(json_array_get(value, k));
    }
    return true;
}

static bool store(json_t *value, const field *f) {
    double number = json_number_value(value), *numbers = f->to;
    switch (f->type) {
    case FIELD_NUMBER:
        return *numbers = number, json_is_number(value);
    case FIELD_WHOLE:
        return *(uint32_t *)f->to = (uint32_t)clamp(number, 0, UINT32_MAX),
                          json_is_number(value) && *(uint32_t *)f->to == number;
    case FIELD_FLAG:
        return *(bool *)f->to = json_is_true(value), json_is_boolean(value);
    case FIELD_TEXT:
        return (*(const char **)f->to = json_string_value(value)) != NULL;
    case FIELD_PAIR:
        return read_numbers(value, 2, numbers);
    case FIELD_TRIPLE:
        return numbers[0] = numbers[1] = numbers[2] = number,
               json_is_number(value) || read_numbers(value, 3, numbers);
    default:
        return *(json_t **)f->to = value,
                        f->type == FIELD_ANY ||
                            (f->type == FIELD_LIST ? json_is_array(value) : json_is_object(value));
    }
}

trl_status read_field(json_t *value, const field *f, trl_error *error) {
    static const char *const kinds[] = {"a number",
                                        "a whole number from 0 to 4294967295",
                                        "true or false",
                                        "a string",
                                        "a list of two numbers",
                                        "a number, or a list of three",
                                        "a list",
                                        "an object"};
    if (!value || json_is_null(value))
        return f->required ? FAIL(error, TRL_ERROR_FORMAT, "\"%s\" is missing", f->key) : TRL_OK;
    return store(value, f) ? TRL_OK
                           : FAIL(error, TRL_ERROR_FORMAT, "\"%s\" must be %s%s", f->key,
                                  kinds[MIN(f->type, FIELD_OBJECT)],
                                  json_is_string(value) ? ", not text in quotes" : "");
}

trl_status read_fields(json_t *object, const field *fields, size_t count, trl_error *error) {
    if (!json_is_object(object))
        return FAIL(error, TRL_ERROR_FORMAT, "it must be an object, in braces");
    for (void *item = json_object_iter(object); item; item = json_object_iter_next(object, item)) {
        const char *key = json_object_iter_key(item);
        size_t k = 0;
        while (k < count && strcmp(key, fields[k].key) != 0)
            k++;
        if (k == count)
            return FAIL(error, TRL_ERROR_FORMAT, "unknown key \"%.80s\"; did you mean \"%s\"?", key,
                        nearest_key(key, fields, count));
    }
    for (const field *f = fields; f < fields + count; f++)
        TRY(read_field(json_object_get(object, f->key), f, error));
    return TRL_OK;
}

trl_status read_choice(const char *key, const char *text, const char *const *choices,
                       unsigned *chosen, trl_error *error) {
    char all[256] = "";
    const char *word = text + strspn(text, " ");
    for (*chosen = 0; choices[*chosen]; ++*chosen) {
        size_t size = strlen(choices[*chosen]);
        if (strncasecmp(word, choices[*chosen], size) == 0 &&
            !word[size + strspn(word + size, " ")])
            return TRL_OK;
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s",
                 !*chosen               ? ""
                 : choices[*chosen + 1] ? ", "
                                        : " or ",
                 choices[*chosen]);
    }
    return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" is \"%.80s\"; it must be %s", key, text, all);
}

trl_status check_length(const char *key, size_t length, size_t most, trl_error *error) {
    return length <= most ? TRL_OK
                          : FAIL(error, TRL_ERROR_LIMIT, "\"%s\" has %zu entries; the limit is %zu",
                                 key, length, most);
}

trl_status under_key(trl_status status, const char *key, trl_error *error) {
    if (status != TRL_OK)
        error_prefix(error, "%s", key);
    return status;
}

trl_status under_item(trl_status status, const char *key, size_t index, trl_error *error) {
    if (status != TRL_OK)
        error_prefix(error, "%s[%zu]", key, index);
    return status;
}
