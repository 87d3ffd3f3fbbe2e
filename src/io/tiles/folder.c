/* Tiles as files, such as tiles/{z}/{x}/{y}.png. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/tiles/store.h"

#include <stdlib.h>
#include <string.h>

#define MOST_DIGITS 8

/* A walk through the folders that match a pattern, a part of it at a time. */
typedef struct tile_search {
    tile_store *store;
    const char *pattern; /* the rest of it */
    char folder[PATH_SIZE];
    tile_address at;
    bool is_flipped;
} tile_search;

static void search_folder(const tile_search *s);

/* Whether a name matches the first part of the pattern. It takes its numbers, and moves past it. */
static bool match_part(tile_search *s, const char *name) {
    while (*s->pattern && !is_path_separator(*s->pattern)) {
        bool is_flipped = starts_with(s->pattern, "{-y}");
        uint32_t *number = starts_with(s->pattern, "{z}") ? &s->at.z : NULL;
        number = starts_with(s->pattern, "{x}") ? &s->at.x : number;
        number = is_flipped || starts_with(s->pattern, "{y}") ? &s->at.y : number;
        size_t digits = strspn(name, DIGITS);
        if (number && (!digits || digits > MOST_DIGITS))
            return false;
        if (number) {
            *number = (uint32_t)strtoul(name, NULL, 10);
            s->is_flipped |= is_flipped;
            s->pattern = strchr(s->pattern, '}') + 1;
            name += digits;
        } else if (*s->pattern++ != *name++) {
            return false;
        }
    }
    return !*name;
}

static void note_tile(tile_store *store, tile_address at, bool is_flipped) {
    if (at.z > MAX_ZOOM || MAX(at.x, at.y) >> at.z)
        return;
    at.y = is_flipped ? (1u << at.z) - 1 - at.y : at.y;
    if (at.z > store->max_zoom)
        store->finest = NO_AREA;
    if (at.z >= store->max_zoom) {
        /* The same one, in whatever order they are listed. */
        bool is_first = store->finest.low[0] > store->finest.high[0];
        if (is_first || at.x < store->one.x || (at.x == store->one.x && at.y < store->one.y))
            store->one = at;
        area_include(&store->finest, at);
    }
    store->min_zoom = MIN(store->min_zoom, at.z);
    store->max_zoom = MAX(store->max_zoom, at.z);
    area_include(&store->area, at);
}

static bool visit(void *user, const char *name) {
    tile_search s = *(const tile_search *)user;
    if (!match_part(&s, name))
        return true;
    if (!*s.pattern) {
        note_tile(s.store, s.at, s.is_flipped);
        return true;
    }
    size_t size = strlen(s.folder);
    snprintf(s.folder + size, sizeof s.folder - size, "%s/", name);
    s.pattern++;
    search_folder(&s);
    return true;
}

static void search_folder(const tile_search *s) {
    folder_visit(*s->folder ? s->folder : ".", visit, (void *)s);
}

static trl_status fetch(const tile_store *store, tile_address at, tile_taker to, trl_error *error) {
    char path[PATH_SIZE];
    pattern_fill(store->own, at, path);
    if (!path_exists(path))
        return TRL_OK;
    file_bytes contents;
    TRY(file_read(store->host, path, MAX_TILE_BYTES, &contents, error));
    trl_status status = to.take(to.user, &contents, error);
    host_free(store->host, contents.bytes);
    if (status != TRL_OK)
        error_prefix(error, "%s", path);
    return status;
}

static void close_folder(tile_store *store) {
    host_free(store->host, store->own);
}

trl_status folder_open(tile_store *store, const char *pattern, trl_error *error) {
    TRY(pattern_check(pattern, error));
    *store = (tile_store){.host = store->host,
                          .format = "a folder of tiles",
                          .min_zoom = MAX_ZOOM + 1,
                          .area = NO_AREA,
                          .finest = NO_AREA,
                          .own = host_string(store->host, pattern),
                          .fetch = fetch,
                          .close = close_folder};
    if (!store->own)
        return FAIL_MEMORY(error);
    size_t fixed = strcspn(pattern, "{");
    while (fixed && !is_path_separator(pattern[fixed - 1]))
        fixed--;
    tile_search search = {.store = store, .pattern = pattern + fixed};
    snprintf(search.folder, sizeof search.folder, "%.*s", (int)fixed, pattern);
    search_folder(&search);
    if (store->min_zoom > MAX_ZOOM)
        return FAIL(error, TRL_ERROR_FILE,
                    "no file has such a name; check the folder and the ending");
    return TRL_OK;
}
