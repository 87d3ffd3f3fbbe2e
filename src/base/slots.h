/* The table behind handles: an index, and a generation that makes a stale one an error. */
#ifndef BASE_SLOTS_H
#define BASE_SLOTS_H

#include "base/host.h"

typedef struct slot_entry {
    void *value; /* NULL when free */
    uint32_t generation, next_free;
} slot_entry;

typedef struct slot_table {
    ARRAY(slot_entry) entries;
    uint32_t first_free; /* an index plus 1, or 0 */
} slot_table;

/* Generations start at 1, so a zeroed handle names nothing. False when out of memory. */
static inline bool slots_add(const trl_host *host, slot_table *table, void *value, uint32_t *index,
                             uint32_t *generation) {
    if (!table->first_free) {
        if (!ARRAY_PUSH(host, &table->entries, (slot_entry){0}))
            return false;
        table->first_free = (uint32_t)table->entries.count;
    }
    *index = table->first_free - 1;
    slot_entry *entry = &table->entries.items[*index];
    table->first_free = entry->next_free;
    entry->value = value;
    *generation = ++entry->generation;
    return true;
}

static inline void *slots_get(const slot_table *table, uint32_t index, uint32_t generation) {
    bool live =
        index < table->entries.count && table->entries.items[index].generation == generation;
    return live ? table->entries.items[index].value : NULL;
}

static inline void slots_remove(slot_table *table, uint32_t index) {
    table->entries.items[index].value = NULL;
    table->entries.items[index].next_free = table->first_free;
    table->first_free = index + 1;
}

#endif
