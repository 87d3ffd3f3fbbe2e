/* A hash map from 64-bit keys to pointers, with linear probing. Zeroed, it is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/host.h"

typedef struct map_entry {
    uint64_t key;
    void *value; /* NULL in an empty entry */
} map_entry;

typedef struct map {
    map_entry *entries;
    size_t count, capacity;
} map;

/* For a map whose values are numbers other than 0. */
static inline void *number_as_pointer(uint32_t number) {
    return (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
}

void *map_get(const map *table, uint64_t key);

/* False when out of memory, which replacing a value never is. */
bool map_put(const trl_host *host, map *table, uint64_t key, void *value);

/* May move a later entry into the place of the one removed. */
void map_remove(map *table, uint64_t key);
void map_free(const trl_host *host, map *table);

#endif
