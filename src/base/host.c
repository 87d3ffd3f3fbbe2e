#include "base/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *host_resize(const trl_host *host, void *block, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    bytes = bytes ? bytes : 1;
    return host->reallocate ? host->reallocate(host->user, block, bytes) : realloc(block, bytes);
}

void *host_new(const trl_host *host, size_t count, size_t size) {
    void *block = host_resize(host, NULL, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void host_free(const trl_host *host, const void *block) {
    if (block && host->reallocate)
        host->reallocate(host->user, (void *)block, 0);
    else
        free((void *)block);
}

char *host_string(const trl_host *host, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = NEW_RAW(host, char, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void host_log(const trl_host *host, trl_log_level level, const char *format, ...) {
    if (!host->log)
        return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    host->log(host->user, level, message);
}

void host_progress(const trl_host *host, const char *task, double fraction) {
    if (host->progress)
        host->progress(host->user, task, fraction);
}

bool array_grow(const trl_host *host, void *items, size_t *capacity, size_t wanted, size_t size) {
    size_t grown = *capacity + *capacity / 2 + 4;
    grown = grown > wanted ? grown : wanted;
    void *block;
    memcpy(&block, items, sizeof block);
    block = host_resize(host, block, grown, size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

void sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}
