#include "io/tiles/shelf.h"

#include "io/pictures/texture.h"

#define MOST_BYTES (96 * MEBIBYTE)
/* Past this many, the orders that are oldest are dropped: the camera has moved on. */
#define MOST_QUEUED 256
#define FAILURE_LASTS_MS 10000.0

static uint64_t key_of(tile_address at) {
    return (uint64_t)at.z << 56 | (uint64_t)at.x << 28 | at.y;
}

static size_t bytes_of(const shelved_tile *t) {
    return sizeof(trl_error) + (size_t)4 * t->image.width * t->image.height;
}

/* From here on, the lock is held unless it says otherwise. */
static void drop(shelf *s, shelved_tile *t) {
    s->queued -= t->state == TILE_WAITS;
    s->bytes -= t->state == TILE_SETTLED ? bytes_of(t) : 0;
    list_remove(&t->link);
    map_remove(&s->tiles, key_of(t->at));
    host_free(s->store->host, t->image.pixels);
    host_free(s->store->host, t->failure);
    host_free(s->store->host, t);
}

static void drop_oldest(shelf *s, list *from, const size_t *amount, size_t most) {
    for (list *link = from->next; link != from && *amount > most;) {
        shelved_tile *t = CONTAINER_OF(link, shelved_tile, link);
        link = link->next;
        if (!t->holders)
            drop(s, t);
    }
}

typedef struct decoded {
    const trl_host *host;
    trl_image image;
} decoded;

static trl_status decode(void *user, const file_bytes *contents, trl_error *error) {
    decoded *to = user;
    return tile_decode(to->host, contents, MAX_TILE_SIDE, &to->image, error);
}

/* It lets go of the lock while it works. */
static void load(shelf *s, shelved_tile *t) {
    t->state = TILE_LOADS;
    list_remove(&t->link);
    s->queued--;
    mutex_unlock(&s->lock);
    decoded made = {.host = s->store->host};
    trl_status status = s->store->fetch(s->store, t->at, (tile_taker){decode, &made}, t->failure);
    if (status != TRL_OK)
        error_prefix(t->failure, "tile %u/%u/%u", t->at.z, t->at.x, t->at.y);
    mutex_lock(&s->lock);
    if (status == TRL_OK) {
        host_free(s->store->host, t->failure);
        t->failure = NULL;
    }
    t->image = made.image;
    t->failed_at = clock_ms();
    t->state = TILE_SETTLED;
    drop_oldest(s, &s->settled, &s->bytes, MOST_BYTES);
    list_move_last(&s->settled, &t->link);
    s->bytes += bytes_of(t);
    condition_wake_all(&s->changed);
}

static void fetch_queued(void *user) {
    shelf *s = user;
    mutex_lock(&s->lock);
    while (!s->is_closing) {
        if (list_empty(&s->queue))
            condition_wait(&s->changed, &s->lock);
        else
            load(s, CONTAINER_OF(s->queue.previous, shelved_tile, link));
    }
    mutex_unlock(&s->lock);
}

/* Finds it, or else queues it. NULL when out of memory. */
static shelved_tile *want(shelf *s, tile_address at) {
    const trl_host *host = s->store->host;
    shelved_tile *t = map_get(&s->tiles, key_of(at));
    if (t && t->state == TILE_SETTLED && t->failure && !t->holders &&
        clock_ms() > t->failed_at + FAILURE_LASTS_MS) {
        drop(s, t);
        t = NULL;
    }
    if (t) {
        if (t->state != TILE_LOADS)
            list_move_last(t->state == TILE_WAITS ? &s->queue : &s->settled, &t->link);
        return t;
    }
    drop_oldest(s, &s->queue, &s->queued, MOST_QUEUED);
    t = NEW(host, shelved_tile, 1);
    trl_error *failure = NEW(host, trl_error, 1);
    if (!t || !failure || !map_put(host, &s->tiles, key_of(at), t)) {
        host_free(host, t);
        host_free(host, failure);
        return NULL;
    }
    t->at = at;
    t->failure = failure;
    list_move_last(&s->queue, &t->link);
    s->queued++;
    condition_wake_all(&s->changed);
    return t;
}

/* The rest take the lock themselves. */

trl_status shelf_hold(shelf *s, tile_address at, shelved_tile **held, trl_error *error) {
    mutex_lock(&s->lock);
    shelved_tile *t = want(s, at);
    if (!t) {
        mutex_unlock(&s->lock);
        return FAIL_MEMORY(error);
    }
    t->holders++;
    if (t->state == TILE_WAITS && !s->fetcher_count)
        load(s, t);
    while (t->state != TILE_SETTLED)
        condition_wait(&s->changed, &s->lock);
    trl_status status = t->failure ? error_copy(error, t->failure) : TRL_OK;
    t->holders -= status != TRL_OK;
    mutex_unlock(&s->lock);
    *held = t;
    return status;
}

void shelf_let_go(shelf *s, shelved_tile *held) {
    mutex_lock(&s->lock);
    held->holders--;
    mutex_unlock(&s->lock);
}

tile_news shelf_order(shelf *s, tile_address at) {
    mutex_lock(&s->lock);
    const shelved_tile *t = want(s, at);
    tile_news news = TILE_HAS_COME;
    if (t && t->state != TILE_SETTLED)
        news = TILE_IS_COMING;
    else if (t && !t->failure && !t->image.pixels)
        news = TILE_IS_ABSENT;
    mutex_unlock(&s->lock);
    return news;
}

trl_status shelf_open(shelf *s, const tile_store *store, trl_error *error) {
    s->store = store;
    list_clear(&s->queue);
    list_clear(&s->settled);
    for (; store->is_remote && s->fetcher_count < CONNECTIONS; s->fetcher_count++)
        if (!thread_start_without_signals(&s->fetchers[s->fetcher_count], fetch_queued, s))
            return FAIL(error, TRL_ERROR_MEMORY, "no thread could be started to fetch tiles");
    return TRL_OK;
}

void shelf_close(shelf *s) {
    if (!s->store)
        return;
    if (s->store->interrupt)
        s->store->interrupt(s->store);
    mutex_lock(&s->lock);
    s->is_closing = true;
    condition_wake_all(&s->changed);
    mutex_unlock(&s->lock);
    for (size_t k = 0; k < s->fetcher_count; k++)
        thread_join(&s->fetchers[k]);
    drop_oldest(s, &s->queue, &s->queued, 0);
    drop_oldest(s, &s->settled, &s->bytes, 0);
    map_free(s->store->host, &s->tiles);
    mutex_destroy(&s->lock);
    condition_destroy(&s->changed);
}
