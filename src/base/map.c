#include "base/map.h"

#include "base/maths.h"

static size_t find(const map *table, uint64_t key) {
    size_t mask = table->capacity - 1, k = hash64(key) & mask;
    while (table->entries[k].value && table->entries[k].key != key)
        k = (k + 1) & mask;
    return k;
}

void *map_get(const map *table, uint64_t key) {
    return table->count ? table->entries[find(table, key)].value : NULL;
}

static bool grow(const trl_host *host, map *table) {
    map grown = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 16};
    grown.entries = NEW(host, map_entry, grown.capacity);
    if (!grown.entries)
        return false;
    for (size_t k = 0; k < table->capacity; k++)
        if (table->entries[k].value)
            grown.entries[find(&grown, table->entries[k].key)] = table->entries[k];
    host_free(host, table->entries);
    *table = grown;
    return true;
}

bool map_put(const trl_host *host, map *table, uint64_t key, void *value) {
    if (!map_get(table, key)) {
        if (table->count * 2 >= table->capacity && !grow(host, table))
            return false;
        table->count++;
    }
    table->entries[find(table, key)] = (map_entry){key, value};
    return true;
}

void map_remove(map *table, uint64_t key) {
    if (!map_get(table, key))
        return;
    size_t mask = table->capacity - 1, gap = find(table, key);
    for (size_t k = (gap + 1) & mask; table->entries[k].value; k = (k + 1) & mask) {
        size_t home = hash64(table->entries[k].key) & mask;
        if (((k - home) & mask) >= ((k - gap) & mask)) {
            table->entries[gap] = table->entries[k];
            gap = k;
        }
    }
    table->entries[gap].value = NULL;
    table->count--;
}

void map_free(const trl_host *host, map *table) {
    host_free(host, table->entries);
    *table = (map){0};
}
