/* Deciding in which of a model's LODs each mesh is drawn.
 *
 * The numbers hold across the whole file, so "Card_LOD2" appears when "Trunk_LOD2" does. A mesh
 * stays until its family has a coarser one, or until a LOD that has only new families, such as a
 * billboard. A mesh with no number is in every LOD. */
#include "io/models/node_names.h"
#include "io/models/nodes.h"

#include <string.h>

/* Bit n is set if there is a LOD numbered n. */
typedef uint64_t number_set;

typedef struct family_member {
    placement *place;
} family_member;

static int compare_families(const void *one, const void *other) {
    const lod_family *a = &((const family_member *)one)->place->family;
    const lod_family *b = &((const family_member *)other)->place->family;
    if (a->group || b->group)
        return COMPARE((uintptr_t)a->group, (uintptr_t)b->group);
    if (a->stem_size != b->stem_size)
        return COMPARE(a->stem_size, b->stem_size);
    return memcmp(a->stem, b->stem, a->stem_size);
}

static size_t family_size(const family_member *first, size_t most) {
    size_t size = 1;
    while (size < most && compare_families(first, first + size) == 0)
        size++;
    return size;
}

static number_set numbers_of(const family_member *members, size_t count) {
    number_set numbers = 0;
    for (size_t k = 0; k < count; k++)
        if (members[k].place->has_lod_number)
            numbers |= (number_set)1 << members[k].place->lod_number;
    return numbers;
}

static size_t count_below(number_set numbers, unsigned limit) {
    size_t count = 0;
    for (unsigned number = 0; number < limit; number++)
        count += numbers >> number & 1;
    return count;
}

/* "Tree" beside "Tree_LOD1" is LOD 0. */
static void number_bare_names(const family_member *family, size_t size) {
    number_set numbers = numbers_of(family, size);
    if (!numbers || numbers & 1 || !family->place->family.stem_size)
        return;
    for (size_t k = 0; k < size; k++)
        family[k].place->has_lod_number = true;
}

/* With no LOD 0 in the file, the numbers may be those of a city model, where "House_LOD2" stands on
 * "Ground_LOD1". So then each family starts at once. */
static void start_from_zero(const family_member *family, size_t size) {
    number_set numbers = numbers_of(family, size);
    for (size_t k = 0; k < size; k++)
        family[k].place->lod_number = (unsigned)count_below(numbers, family[k].place->lod_number);
}

static void set_ranges(const family_member *family, size_t size, number_set all,
                       number_set all_new) {
    number_set ends = numbers_of(family, size) | all_new;
    for (size_t k = 0; k < size; k++) {
        placement *place = family[k].place;
        if (!place->has_lod_number)
            continue;
        place->first_lod = count_below(all, place->lod_number);
        unsigned next = place->lod_number + 1;
        while (next <= MAX_LOD_NUMBER && !(ends >> next & 1))
            next++;
        if (next <= MAX_LOD_NUMBER)
            place->last_lod = count_below(all, next) - 1;
    }
}

static void for_each_family(const family_member *members, size_t count,
                            void (*change)(const family_member *family, size_t size)) {
    for (size_t start = 0; start < count;) {
        size_t size = family_size(members + start, count - start);
        change(members + start, size);
        start += size;
    }
}

/* Those at which some family has a coarser form of an earlier mesh. */
static number_set continued_numbers(const family_member *members, size_t count) {
    number_set continued = 0;
    for (size_t start = 0; start < count;) {
        size_t size = family_size(members + start, count - start);
        number_set own = numbers_of(members + start, size);
        number_set all_but_lowest = own & (own - 1);
        continued |= all_but_lowest;
        start += size;
    }
    return continued;
}

/* The members are sorted by family. Gives how many LODs there are. */
static size_t assign_sorted(const family_member *members, size_t count) {
    for_each_family(members, count, number_bare_names);
    if (!(numbers_of(members, count) & 1))
        for_each_family(members, count, start_from_zero);
    number_set all = numbers_of(members, count);
    number_set all_new = all & ~continued_numbers(members, count);
    for (size_t start = 0; start < count;) {
        size_t size = family_size(members + start, count - start);
        set_ranges(members + start, size, all, all_new);
        start += size;
    }
    return count_below(all, MAX_LOD_NUMBER + 1);
}

trl_status assign_lods(const trl_host *host, placement_list *placed, size_t *lod_count,
                       trl_error *error) {
    *lod_count = 1;
    bool has_numbers = false;
    for (size_t k = 0; k < placed->count; k++) {
        placed->items[k].first_lod = 0;
        placed->items[k].last_lod = SIZE_MAX;
        has_numbers |= placed->items[k].has_lod_number;
    }
    if (!has_numbers)
        return TRL_OK;
    family_member *members = NEW(host, family_member, placed->count);
    if (!members)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < placed->count; k++)
        members[k].place = &placed->items[k];
    sort(members, placed->count, sizeof *members, compare_families);
    *lod_count = assign_sorted(members, placed->count);
    host_free(host, members);
    return TRL_OK;
}
