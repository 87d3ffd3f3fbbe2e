/* Reading a JSON object by a table of its keys:
 *
 *     const field fields[] = {REQUIRED("file", TEXT, &file), OPTIONAL("size", NUMBER, &size)};
 *     TRY(read_fields(object, fields, COUNT_OF(fields), error));
 */
#ifndef IO_COMMON_JSON_FIELDS_H
#define IO_COMMON_JSON_FIELDS_H

#include "base/host.h"

#include <jansson.h>

/* Beside each is what a field of that type is stored in. */
typedef enum field_type {
    FIELD_NUMBER, /* double */
    FIELD_WHOLE,  /* uint32_t */
    FIELD_FLAG,   /* bool */
    FIELD_TEXT,   /* const char *, which the JSON owns */
    FIELD_PAIR,   /* double[2] */
    FIELD_TRIPLE, /* double[3]; one number stands for all three */
    FIELD_LIST,   /* json_t *, an array */
    FIELD_OBJECT, /* json_t * */
    FIELD_ANY     /* json_t * */
} field_type;

typedef struct field {
    const char *key;
    field_type type;
    void *to; /* left as it is if the key is absent or null */
    bool required;
} field;

#define OPTIONAL(key, type, to) ((field){key, FIELD_##type, to, false})
#define REQUIRED(key, type, to) ((field){key, FIELD_##type, to, true})

/* An unknown key is an error that suggests the nearest known one. */
trl_status read_fields(json_t *object, const field *fields, size_t count, trl_error *error);

/* Reads one value, which may be NULL. The key only names it in a message. */
trl_status read_field(json_t *value, field wanted, trl_error *error);

/* Reads each item of a list, which may be NULL, as a number. */
trl_status read_number_list(json_t *list, const char *key, double *numbers, trl_error *error);

/* Which of `choices`, a list that ends in NULL, the text is, in any case. */
trl_status read_choice(const char *key, const char *text, const char *const *choices,
                       unsigned *chosen, trl_error *error);

/* Fails if the list under `key` has more than `most` entries. */
trl_status check_length(const char *key, size_t length, size_t most, trl_error *error);

#endif
