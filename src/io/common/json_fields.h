/* Reading a JSON object by a table of its keys. */
#ifndef IO_COMMON_JSON_FIELDS_H
#define IO_COMMON_JSON_FIELDS_H

#include "base/host.h"

#include <jansson.h>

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

/* An unknown key is an error that suggests the nearest known one. */
trl_status read_fields(json_t *object, const field *fields, size_t count, trl_error *error);
#define READ_FIELDS(object, error, ...)                                                            \
    read_fields(object, (const field[]){__VA_ARGS__}, COUNT_OF(((const field[]){__VA_ARGS__})),    \
                error)
#define OPTIONAL(key, type, to)                                                                    \
    { key, FIELD_##type, to, false }
#define REQUIRED(key, type, to)                                                                    \
    { key, FIELD_##type, to, true }

trl_status read_field(json_t *value, const field *f, trl_error *error);

/* Which of `choices`, a list that ends in NULL, the text is, in any case. */
trl_status read_choice(const char *key, const char *text, const char *const *choices,
                       unsigned *chosen, trl_error *error);

trl_status check_length(const char *key, size_t length, size_t most, trl_error *error);

/* Passes on a status, saying where in the file it arose. */
trl_status under_key(trl_status status, const char *key, trl_error *error);
trl_status under_item(trl_status status, const char *key, size_t index, trl_error *error);

#endif
