/* Deciding in which of a model's LODs each mesh is drawn.
 *
 * The numbers hold across the whole file, so "Card_LOD2" appears when "Trunk_LOD2" does. A mesh
 * stays until its family has a coarser one, or until a LOD that has only stand-ins, such as a
 * billboard. A mesh with no number is in every LOD. */
#include "io/models/node_names.h"
#include "io/models/nodes.h"

#include <string.h>

/* A stand-in's radius is within this factor of the radius of what it replaces. */
#define MAX_STAND_IN_RATIO 2

/* Their centres are no further apart than this fraction of the latter. */
#define MAX_STAND_IN_OFFSET 0.3

/* Families are one object, and not a scene, if one has this fraction of the radius of them all. */
#define MIN_MAIN_FAMILY_SHARE 0.3

/* Bit n is set if there is a LOD numbered n. */
typedef uint64_t number_set;

typedef struct family_member {
    placement *place;
} family_member;

/* The families that have LOD 0 and a coarser form, which are what a stand-in may replace. */
typedef struct levelled_object {
    box bounds;
    double largest_radius; /* of one family; 0 if there is none */
} levelled_object;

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

static void start_from_zero(const family_member *family, size_t size) {
    number_set numbers = numbers_of(family, size);
    for (size_t k = 0; k < size; k++)
        family[k].place->lod_number = (unsigned)count_below(numbers, family[k].place->lod_number);
}

static box bounds_of(const family_member *family, size_t size) {
    box bounds = box_empty();
    for (size_t k = 0; k < size; k++) {
        box_include(&bounds, family[k].place->bounds.low);
        box_include(&bounds, family[k].place->bounds.high);
    }
    return bounds;
}

static levelled_object find_levelled(const family_member *members, size_t count) {
    levelled_object object = {.bounds = box_empty()};
    for (size_t start = 0; start < count;) {
        size_t size = family_size(members + start, count - start);
        number_set numbers = numbers_of(members + start, size);
        if (numbers & 1 && numbers > 1) {
            box bounds = bounds_of(members + start, size);
            box_include(&object.bounds, bounds.low);
            box_include(&object.bounds, bounds.high);
            object.largest_radius = greater(object.largest_radius, box_radius(&bounds));
        }
        start += size;
    }
    return object;
}

/* Whether it is not much larger, and its centre is within `offset` times the object's radius. */
static bool lies_at(const box *bounds, const levelled_object *object, double offset) {
    double radius = box_radius(&object->bounds);
    return object->largest_radius > 0 && box_radius(bounds) <= MAX_STAND_IN_RATIO * radius &&
           distance(box_centre(bounds), box_centre(&object->bounds)) <= offset * radius;
}

/* Spheres are compared, and not boxes, since a billboard is flat. */
static bool stands_in(const box *bounds, const levelled_object *object) {
    double radius = box_radius(&object->bounds);
    return lies_at(bounds, object, MAX_STAND_IN_OFFSET) &&
           MAX_STAND_IN_RATIO * box_radius(bounds) >= radius &&
           object->largest_radius >= MIN_MAIN_FAMILY_SHARE * radius;
}

/* The numbers may be those of a city model, where "House_LOD2" stands on "Ground_LOD0". So a family
 * with no LOD 0 starts at once, unless it is a stand-in. Gives the name of one that does, or NULL.
 */
static const char *start_other_objects(const family_member *members, size_t count,
                                       const levelled_object *object) {
    const char *started = NULL;
    for (size_t start = 0; start < count;) {
        size_t size = family_size(members + start, count - start);
        number_set numbers = numbers_of(members + start, size);
        box bounds = bounds_of(members + start, size);
        if (numbers && !(numbers & 1) && !stands_in(&bounds, object)) {
            start_from_zero(members + start, size);
            started = members[start].place->name;
        }
        start += size;
    }
    return started;
}

static void set_ranges(const family_member *family, size_t size, number_set all,
                       number_set replaced_at) {
    number_set ends = numbers_of(family, size) | replaced_at;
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
static size_t assign_sorted(const model_file *model, const family_member *members, size_t count) {
    for (size_t start = 0; start < count;) {
        size_t size = family_size(members + start, count - start);
        number_bare_names(members + start, size);
        start += size;
    }
    bool has_lod_0 = numbers_of(members, count) & 1;
    levelled_object object = find_levelled(members, count);
    const char *started = start_other_objects(members, count, &object);
    if (started && has_lod_0)
        host_log(model->host, TRL_LOG_NOTE,
                 "%s: node \"%.100s\" is taken as an object of its own, and not as a LOD of "
                 "another; a LOD needs the name of its LOD 0, but for the number",
                 model->name, started);
    number_set all = numbers_of(members, count);
    number_set all_new = all & ~continued_numbers(members, count);
    for (size_t start = 0; start < count;) {
        size_t size = family_size(members + start, count - start);
        box bounds = bounds_of(members + start, size);
        set_ranges(members + start, size, all, lies_at(&bounds, &object, 1) ? all_new : 0);
        start += size;
    }
    return count_below(all, MAX_LOD_NUMBER + 1);
}

trl_status assign_lods(const model_file *model, placement_list *placed, size_t *lod_count,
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
    family_member *members = NEW(model->host, family_member, placed->count);
    if (!members)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < placed->count; k++)
        members[k].place = &placed->items[k];
    sort(members, placed->count, sizeof *members, compare_families);
    *lod_count = assign_sorted(model, members, placed->count);
    host_free(model->host, members);
    return TRL_OK;
}
