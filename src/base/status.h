/* Making errors, and passing them up. */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

#include <terrella/base.h>

/* To GCC on Windows, `printf` is Microsoft's old one, and MinGW's own is the one that is used. */
#if defined(_WIN32) && !defined(__clang__)
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

void error_set(trl_error *error, trl_status status, const char *format, ...) PRINTF_LIKE(3);

/* Puts "prefix: " before the message that `error` already holds. */
void error_prefix(trl_error *error, const char *format, ...) PRINTF_LIKE(2);

/* A macro, so that static analysis sees which status comes back. */
#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), (status))
#define FAIL_MEMORY(error) FAIL(error, TRL_ERROR_MEMORY, "out of memory")

#define TRY(call)                                                                                  \
    do {                                                                                           \
        trl_status tried = (call);                                                                 \
        if (tried != TRL_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Hands on an error that was made elsewhere, such as on a worker. */
static inline trl_status error_copy(trl_error *error, const trl_error *from) {
    if (error)
        *error = *from;
    return from->status;
}

/* Copies a struct that begins with its size, and zeroes the fields that its writer did not know.
 * NULL gives all zeros. If it fails over a field that it does not know, it has still copied the
 * rest. */
trl_status desc_read(void *to, size_t size, const void *from, const char *type, trl_error *error);
#define DESC_READ(type, to, from, error) desc_read(to, sizeof(type), from, #type, error)

/* The elements of an array of such structs must all state one size. These say how many do, from the
 * first, and fail unless all do. */
size_t desc_sound_count(const void *array, size_t count);
trl_status desc_check_array(const void *array, size_t count, const char *type, trl_error *error);

/* Element `index` of such an array. */
const void *desc_at(const void *array, size_t index);

/* Fills in as much of such a struct as its owner knows of. */
void desc_write(void *to, const void *from, size_t size);

/* Fails unless a struct's spare words are zeros, since a later release may give them a meaning. */
trl_status spare_check(const void *words, size_t size, const char *type, trl_error *error);
#define SPARE_CHECK(type, of, error) spare_check(&(of)->_spare, sizeof((of)->_spare), #type, error)

#endif
