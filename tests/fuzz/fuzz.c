#include "fuzz.h"

#include "io/common/files.h"

#include <ftw.h>
#include <jansson.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static char folder[PATH_SIZE / 2];

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_file(const char *name, const void *bytes, size_t size) {
    static char path[PATH_SIZE];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/terrella-fuzz-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(folder) && setenv("XDG_CACHE_HOME", folder, 1) == 0);
        atexit(remove_folder);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    /* Some file systems flush a file that is cut short and written again. */
    remove(path);
    FILE *stream = fopen(path, "wb");
    REQUIRE(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
    return path;
}

bool could_leave_folder(const uint8_t *bytes, size_t size) {
    static const char *const signs[] = {"\\\\", "\\u", "%2", "..", ":/", "\"/", "\\/"};
    for (size_t k = 0; k < COUNT_OF(signs); k++)
        if (memmem(bytes, size, signs[k], strlen(signs[k])))
            return true;
    return false;
}

static size_t pick(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

/* An element of a list, or a member of an object. */
typedef struct spot {
    json_t *parent, *value;
    const char *key;
    size_t index;
} spot;

static void sample(json_t *parent, unsigned *seed, size_t *seen, spot *chosen) {
    void *member = json_object_iter(parent);
    for (size_t k = 0; member || k < json_array_size(parent); k++) {
        spot here = {parent, member ? json_object_iter_value(member) : json_array_get(parent, k),
                     member ? json_object_iter_key(member) : NULL, k};
        if (pick(seed, ++*seen) == 0)
            *chosen = here;
        sample(here.value, seed, seen, chosen);
        member = member ? json_object_iter_next(parent, member) : NULL;
    }
}

static spot any_spot(json_t *root, unsigned *seed) {
    spot chosen = {0};
    sample(root, seed, &(size_t){0}, &chosen);
    return chosen;
}

static json_t *new_value(const spot *old, const spot *other, unsigned *seed) {
    static const char *const edges[] = {"0",          "-1",         "1",
                                        "2",          "3",          "90",
                                        "180",        "5121",       "5123",
                                        "65536",      "2147483647", "2147483648",
                                        "4294967296", "0.5",        "1e-30",
                                        "1e-300",     "1e9",        "1e30",
                                        "1e308",      "-1e308",     "null",
                                        "true",       "\"\"",       "[]",
                                        "{}",         "[[]]",       "9223372036854775807"};
    size_t way = pick(seed, 4);
    if (way == 0)
        return json_deep_copy(other->value);
    if (way == 1 && json_is_number(old->value))
        return json_real(json_number_value(old->value) * ((double)pick(seed, 400) - 100) / 10);
    return json_loads(edges[pick(seed, COUNT_OF(edges))], JSON_DECODE_ANY, NULL);
}

static void change(const spot *at, const spot *other, unsigned *seed) {
    size_t way = pick(seed, 6);
    json_t *value = way > 1 ? new_value(at, other, seed) : NULL;
    if (way == 0 && at->key)
        json_object_del(at->parent, at->key);
    else if (way == 0)
        json_array_remove(at->parent, at->index);
    else if (way == 1 && at->key)
        json_object_set_new(at->parent, other->key, json_deep_copy(other->value));
    else if (way == 1)
        json_array_append_new(at->parent, json_deep_copy(at->value));
    else if (at->key)
        json_object_set_new(at->parent, at->key, value);
    else
        json_array_set_new(at->parent, at->index, value);
}

size_t mutate_json(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    json_t *root = pick(&seed, 5) ? json_loadb((const char *)bytes, size, 0, NULL) : NULL;
    spot at = any_spot(root, &seed), other = any_spot(root, &seed);
    char *text = NULL;
    if (at.parent && other.parent) {
        change(&at, &other, &seed);
        text = json_dumps(root, JSON_COMPACT);
    }
    json_decref(root);
    if (text && strlen(text) < room)
        size = (size_t)snprintf((char *)bytes, room, "%s", text);
    else
        size = LLVMFuzzerMutate(bytes, size, room);
    free(text);
    return size;
}
