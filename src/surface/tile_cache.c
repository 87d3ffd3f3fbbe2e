#include "surface/tile_cache.h"

void tile_cache_init(tile_cache *cache, const trl_host *host, size_t limit) {
    *cache = (tile_cache){.host = host, .limit = limit};
    list_clear(&cache->unused);
}

void tile_cache_free(tile_cache *cache) {
    for (size_t k = 0; k < cache->tiles.capacity; k++)
        host_free(cache->host, cache->tiles.entries[k].value);
    map_free(cache->host, &cache->tiles);
    mutex_destroy(&cache->lock);
}

static tile *hold(tile_cache *cache, uint64_t key) {
    tile *found = map_get(&cache->tiles, key);
    if (found) {
        list_remove(&found->unused);
        found->holders++;
    }
    return found;
}

tile *tile_cache_hold(tile_cache *cache, uint64_t key) {
    mutex_lock(&cache->lock);
    tile *found = hold(cache, key);
    mutex_unlock(&cache->lock);
    return found;
}

static void evict(tile_cache *cache) {
    tile *oldest = CONTAINER_OF(cache->unused.next, tile, unused);
    list_remove(&oldest->unused);
    map_remove(&cache->tiles, oldest->key);
    cache->size -= oldest->size;
    host_free(cache->host, oldest);
}

tile *tile_cache_add(tile_cache *cache, tile *made) {
    mutex_lock(&cache->lock);
    bool added =
        !map_get(&cache->tiles, made->key) && map_put(cache->host, &cache->tiles, made->key, made);
    cache->size += added ? made->size : 0;
    tile *held = hold(cache, made->key);
    while (cache->size > cache->limit && !list_empty(&cache->unused))
        evict(cache);
    mutex_unlock(&cache->lock);
    if (!added)
        host_free(cache->host, made);
    return held;
}

static void let_go(tile_cache *cache, tile *held) {
    if (--held->holders)
        return;
    if (held->dropped)
        host_free(cache->host, held);
    else
        list_move_last(&cache->unused, &held->unused);
}

void tile_cache_let_go(tile_cache *cache, tile *held) {
    mutex_lock(&cache->lock);
    let_go(cache, held);
    mutex_unlock(&cache->lock);
}

void tile_cache_drop(tile_cache *cache, tile *held) {
    mutex_lock(&cache->lock);
    if (!held->dropped) {
        map_remove(&cache->tiles, held->key);
        cache->size -= held->size;
    }
    held->dropped = true;
    let_go(cache, held);
    mutex_unlock(&cache->lock);
}
