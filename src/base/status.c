#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(trl_error *error, trl_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    /* Messages quote other libraries and users' files, and must stay one line. */
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
}

void error_prefix(trl_error *error, const char *format, ...) {
    if (!error)
        return;
    trl_error inner = *error;
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_set(error, inner.status, "%s: %s", prefix, inner.message);
}

static size_t stated_size(const void *desc) {
    size_t size;
    memcpy(&size, desc, sizeof size);
    return size;
}

static bool size_is_sound(size_t size) {
    return size >= sizeof size && size <= 4096;
}

trl_status desc_read(void *to, size_t size, const void *from, const char *type, trl_error *error) {
    size_t given = from ? stated_size(from) : 0;
    memset(to, 0, size);
    if (from && !size_is_sound(given))
        return FAIL(error, TRL_ERROR_ARGUMENT, "%s.struct_size is %zu; start from TRL_INIT(%s)",
                    type, given, type);
    if (from)
        memcpy(to, from, given < size ? given : size);
    memcpy(to, &size, sizeof size);
    for (size_t k = size; k < given; k++)
        if (((const char *)from)[k])
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "%s uses a field that this version of Terrella does not have", type);
    return TRL_OK;
}

size_t desc_sound_count(const void *array, size_t count) {
    size_t size = count ? stated_size(array) : 0, sound = 0;
    while (sound < count && size_is_sound(size) && size % sizeof size == 0 &&
           stated_size(desc_at(array, sound)) == size)
        sound++;
    return sound;
}

trl_status desc_check_array(const void *array, size_t count, const char *type, trl_error *error) {
    size_t sound = desc_sound_count(array, count);
    return sound == count ? TRL_OK
                          : FAIL(error, TRL_ERROR_ARGUMENT,
                                 "%s %zu has a struct_size of %zu; start each from TRL_INIT(%s)",
                                 type, sound, stated_size(desc_at(array, sound)), type);
}

const void *desc_at(const void *array, size_t index) {
    return (const char *)array + index * stated_size(array);
}

void desc_write(void *to, const void *from, size_t size) {
    size_t given = stated_size(to), shared = given < size ? given : size;
    if (shared > sizeof given)
        memcpy((char *)to + sizeof given, (const char *)from + sizeof given, shared - sizeof given);
}

trl_status spare_check(const void *words, size_t size, const char *type, trl_error *error) {
    const unsigned char *bytes = words;
    unsigned char any = 0;
    for (size_t k = 0; k < size; k++)
        any |= bytes[k];
    if (any)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a %s must start from zeros, but its spare words are not", type);
    return TRL_OK;
}
