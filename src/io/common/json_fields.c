#include "io/common/json_fields.h"

#include "base/maths.h"
#include "io/common/spelling.h"

#include <stdio.h>
#include <string.h>

/* A key is close to another if it has at most one slip for this many letters, or one in all. */
#define LETTERS_PER_SLIP 3
#define MAX_SLIPS 3

/* NULL if none is close. */
static const char *nearest_key(const char *key, const field *fields, size_t count) {
    const char *nearest = NULL;
    size_t fewest_slips = SIZE_MAX;
    for (size_t k = 0; k < count; k++) {
        size_t slips = edit_distance(key, fields[k].key);
        size_t letters = MAX(strlen(key), strlen(fields[k].key));
        if (slips < fewest_slips && slips <= MAX(1, MIN(letters / LETTERS_PER_SLIP, MAX_SLIPS))) {
            nearest = fields[k].key;
            fewest_slips = slips;
        }
    }
    return nearest;
}

static trl_status refuse_key(const char *key, const field *fields, size_t count, trl_error *error) {
    const char *nearest = nearest_key(key, fields, count);
    if (!nearest)
        return FAIL(error, TRL_ERROR_FORMAT, "unknown key \"%.80s\"", key);
    return FAIL(error, TRL_ERROR_FORMAT, "unknown key \"%.80s\"; did you mean \"%s\"?", key,
                nearest);
}

static bool is_known_key(const char *key, const field *fields, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (strcmp(key, fields[k].key) == 0)
            return true;
    return false;
}

static bool store_numbers(const json_t *list, size_t count, double *to) {
    if (json_array_size(list) != count)
        return false;
    for (size_t k = 0; k < count; k++) {
        const json_t *item = json_array_get(list, k);
        if (!json_is_number(item))
            return false;
        to[k] = json_number_value(item);
    }
    return true;
}

static bool store_triple(const json_t *value, double to[3]) {
    if (!json_is_number(value))
        return store_numbers(value, 3, to);
    for (int k = 0; k < 3; k++)
        to[k] = json_number_value(value);
    return true;
}

static bool store_whole(const json_t *value, uint32_t *to) {
    double given = json_number_value(value);
    *to = (uint32_t)clamp(given, 0, UINT32_MAX);
    return json_is_number(value) && *to == given;
}

/* False if the value is not of that type. */
static bool store(json_t *value, field_type type, void *to) {
    switch (type) {
    case FIELD_NUMBER:
        *(double *)to = json_number_value(value);
        return json_is_number(value);
    case FIELD_WHOLE:
        return store_whole(value, to);
    case FIELD_FLAG:
        *(bool *)to = json_is_true(value);
        return json_is_boolean(value);
    case FIELD_TEXT:
        *(const char **)to = json_string_value(value);
        return json_is_string(value);
    case FIELD_PAIR:
        return store_numbers(value, 2, to);
    case FIELD_TRIPLE:
        return store_triple(value, to);
    case FIELD_LIST:
        *(json_t **)to = value;
        return json_is_array(value);
    case FIELD_OBJECT:
        *(json_t **)to = value;
        return json_is_object(value);
    case FIELD_ANY:
        *(json_t **)to = value;
        break;
    }
    return true;
}

trl_status read_field(json_t *value, field wanted, trl_error *error) {
    static const char *const type_names[] = {
        [FIELD_NUMBER] = "a number",
        [FIELD_WHOLE] = "a whole number from 0 to 4294967295",
        [FIELD_FLAG] = "true or false",
        [FIELD_TEXT] = "a string",
        [FIELD_PAIR] = "a list of two numbers",
        [FIELD_TRIPLE] = "a number, or a list of three",
        [FIELD_LIST] = "a list",
        [FIELD_OBJECT] = "an object",
        [FIELD_ANY] = "a value",
    };
    bool absent = !value || json_is_null(value);
    if (absent && wanted.required)
        return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" is missing", wanted.key);
    if (!absent && !store(value, wanted.type, wanted.to))
        return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" must be %s%s", wanted.key,
                    type_names[wanted.type], json_is_string(value) ? ", not text in quotes" : "");
    return TRL_OK;
}

trl_status read_fields(json_t *object, const field *fields, size_t count, trl_error *error) {
    if (!json_is_object(object))
        return FAIL(error, TRL_ERROR_FORMAT, "it must be an object, in braces");
    for (void *item = json_object_iter(object); item; item = json_object_iter_next(object, item)) {
        const char *key = json_object_iter_key(item);
        if (!is_known_key(key, fields, count))
            return refuse_key(key, fields, count, error);
    }
    for (size_t k = 0; k < count; k++)
        TRY(read_field(json_object_get(object, fields[k].key), fields[k], error));
    return TRL_OK;
}

trl_status read_number_list(json_t *list, const char *key, double *numbers, trl_error *error) {
    for (size_t k = 0; k < json_array_size(list); k++)
        TRY(read_field(json_array_get(list, k), REQUIRED(key, NUMBER, &numbers[k]), error));
    return TRL_OK;
}

/* Ignores case, and spaces around the text. */
static bool is_choice(const char *text, const char *choice) {
    const char *word = text + strspn(text, " ");
    size_t size = strlen(choice);
    return strncasecmp(word, choice, size) == 0 && !word[size + strspn(word + size, " ")];
}

/* Writes "a, b or c". */
static void list_choices(const char *const *choices, char *text, size_t room) {
    snprintf(text, room, "%s", choices[0]);
    for (size_t k = 1; choices[k]; k++) {
        size_t size = strlen(text);
        snprintf(text + size, room - size, "%s%s", choices[k + 1] ? ", " : " or ", choices[k]);
    }
}

trl_status read_choice(const char *key, const char *text, const char *const *choices,
                       unsigned *chosen, trl_error *error) {
    for (unsigned k = 0; choices[k]; k++) {
        if (is_choice(text, choices[k])) {
            *chosen = k;
            return TRL_OK;
        }
    }
    char all[256];
    list_choices(choices, all, sizeof all);
    return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" is \"%.80s\"; it must be %s", key, text, all);
}

trl_status check_length(const char *key, size_t length, size_t most, trl_error *error) {
    if (length > most)
        return FAIL(error, TRL_ERROR_LIMIT, "\"%s\" has %zu entries; the limit is %zu", key, length,
                    most);
    return TRL_OK;
}
