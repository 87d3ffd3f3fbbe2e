/* Memory, growing arrays and the log, all through the host's callbacks. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include "base/status.h"

#define MEBIBYTE ((size_t)1 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Both give NULL on failure or overflow. host_new zeroes; host_resize does not. */
void *host_new(const trl_host *host, size_t count, size_t size);
void *host_resize(const trl_host *host, void *block, size_t count, size_t size);
void host_free(const trl_host *host, const void *block);
char *host_string(const trl_host *host, const char *text);

#define NEW(host, type, count) ((type *)host_new(host, count, sizeof(type)))
#define NEW_RAW(host, type, count) ((type *)host_resize(host, NULL, count, sizeof(type)))

void host_log(const trl_host *host, trl_log_level level, const char *format, ...) PRINTF_LIKE(3);
void host_progress(const trl_host *host, const char *task, double fraction);

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    } /* NOLINT(bugprone-macro-parentheses) */

/* `items` is the address of the array's pointer. */
bool array_grow(const trl_host *host, void *items, size_t *capacity, size_t wanted, size_t size);

/* Both are false when out of memory, and leave the array as it was. */
#define ARRAY_RESERVE(host, array, wanted)                                                         \
    ((wanted) <= (array)->capacity ||                                                              \
     array_grow(host, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))
#define ARRAY_PUSH(host, array, ...)                                                               \
    (ARRAY_RESERVE(host, array, (array)->count + 1) &&                                             \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))
#define ARRAY_FREE(host, array)                                                                    \
    (host_free(host, (array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* qsort, which may not be given NULL. */
void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
#define ARRAY_SORT(array, compare)                                                                 \
    sort((array)->items, (array)->count, sizeof *(array)->items, compare)
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
