/* Tiles from a server, and those that are kept of them on disk. */
#include "base/cache_folder.h"
#include "base/maths.h"
#include "io/tiles/web.h"

#include <time.h>

#define CACHE_SHARE 0.25 /* of the cache folder's limit */
#define FRESH_SECONDS (7 * 24 * 60 * 60)
#define BYTES_BETWEEN_PRUNINGS (32 * MEBIBYTE)

typedef struct server {
    web_client client;
    char pattern[PATH_SIZE];
    char folder[PATH_SIZE]; /* empty if nothing can be kept */
    atomic_size_t unpruned_bytes;
} server;

/* A tile on its way to its taker. Only one that is taken is kept. */
typedef struct arrival {
    server *from;
    char path[PATH_SIZE]; /* in the cache; or empty */
    tile_taker to;
} arrival;

static void prune(server *s) {
    s->unpruned_bytes = 0;
    cache_folder_prune_to_share(s->client.host, s->folder, CACHE_SHARE);
}

static trl_status take_and_keep(void *user, const file_bytes *contents, trl_error *error) {
    arrival *a = user;
    TRY(a->to.take(a->to.user, contents, error));
    whole_file file;
    if (!*a->path || whole_file_open(&file, a->path, WHOLE_FILE_CACHE, NULL) != TRL_OK)
        return TRL_OK;
    fwrite(contents->bytes, 1, contents->size, file.stream);
    whole_file_close(&file, TRL_OK, NULL);
    if (atomic_fetch_add(&a->from->unpruned_bytes, contents->size) > BYTES_BETWEEN_PRUNINGS)
        prune(a->from);
    return TRL_OK;
}

/* False if it is absent, old or damaged. */
static bool take_kept(const arrival *a) {
    const trl_host *host = a->from->client.host;
    file_facts facts;
    file_bytes contents;
    if (!file_facts_of(a->path, &facts) ||
        (double)time(NULL) - (double)facts.modified * 1e-9 > FRESH_SECONDS ||
        file_read(host, a->path, MAX_TILE_BYTES, &contents, NULL) != TRL_OK)
        return false;
    bool is_taken = a->to.take(a->to.user, &contents, NULL) == TRL_OK;
    host_free(host, contents.bytes);
    return is_taken;
}

static trl_status fetch(const tile_store *store, tile_address at, tile_taker to, trl_error *error) {
    server *s = store->own;
    if (at.z < store->min_zoom)
        return TRL_OK;
    char url[PATH_SIZE];
    pattern_fill(s->pattern, at, url);
    arrival a = {.from = s, .to = to};
    if (!*s->folder || snprintf(a.path, sizeof a.path, "%s/%016llx.tile", s->folder,
                                (unsigned long long)hash_text(0, url)) >= PATH_SIZE)
        *a.path = 0;
    if (take_kept(&a))
        return TRL_OK;
    return web_get(&s->client, &(web_request){.url = url, .to = {take_and_keep, &a}}, error);
}

static void interrupt(const tile_store *store) {
    ((server *)store->own)->client.is_interrupted = true;
}

static void close_server(tile_store *store) {
    server *s = store->own;
    if (s->unpruned_bytes)
        prune(s);
    web_close(&s->client);
    host_free(store->host, s);
}

trl_status server_open(tile_store *store, const char *pattern, trl_error *error) {
    TRY(pattern_check(pattern, error));
    server *s = NEW(store->host, server, 1);
    if (!s)
        return FAIL_MEMORY(error);
    *store = (tile_store){.host = store->host,
                          .format = "tiles from a server",
                          .max_zoom = MAX_ZOOM,
                          .is_remote = true,
                          .area = WHOLE_MAP,
                          .finest = WHOLE_MAP,
                          .own = s,
                          .fetch = fetch,
                          .interrupt = interrupt,
                          .close = close_server};
    snprintf(s->pattern, sizeof s->pattern, "%s", pattern);
    char cache[PATH_SIZE];
    if (user_cache_folder(cache) &&
        snprintf(s->folder, sizeof s->folder, "%s/tiles", cache) < PATH_SIZE)
        folder_make(s->folder);
    else
        *s->folder = 0;
    return web_open(&s->client, store->host, error);
}
