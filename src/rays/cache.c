#include "rays/cache.h"

/* About what the allocator and the map take for each entry. */
#define BYTES_BESIDE_ENTRY 64
/* Scatter measures slopes this many metres beyond its square. */
#define SLOPE_REACH 1.0

typedef struct entry {
    atomic_uint_fast64_t revision; /* of the edits, at which it was last known to be true */
    _Alignas(8) unsigned char data[];
} entry;

static entry *entry_of(tile *held) {
    return (entry *)(void *)held->cells;
}

void ray_cache_init(ray_cache *cache, const trl_host *host, size_t bytes) {
    for (int k = 0; k < RAY_CACHE_SHARDS; k++)
        tile_cache_init(&cache->shards[k], host, bytes / RAY_CACHE_SHARDS);
}

void ray_cache_free(ray_cache *cache) {
    for (int k = 0; k < RAY_CACHE_SHARDS; k++)
        tile_cache_free(&cache->shards[k]);
    mutex_destroy(&cache->model_lock);
}

/* Two squares share a key once in 2^64 pairs. */
static uint64_t key_of(uint32_t kept, const lattice_square *s) {
    uint64_t kind = (uint64_t)kept << 32 | (uint32_t)(s->level * GLOBE_PLANES + s->plane);
    return hash64(hash64(kind * 0x9e3779b97f4a7c15u + (uint64_t)s->column) + (uint64_t)s->row);
}

static tile_cache *shard_of(const tracer *t, uint64_t key) {
    return &t->cache->shards[key / TRACER_ENTRIES % RAY_CACHE_SHARDS];
}

void tracer_open(tracer *t, ray_cache *cache, prop_set *props) {
    sampler_open(&t->s, props->ground);
    t->cache = cache;
    t->props = props;
    t->revision = props->ground->edits.revision;
    t->reads_props = false;
    t->visited = NULL;
    t->holds_visited = false;
    memset(t->occupied, 0, sizeof t->occupied);
}

static void leave_layer(tracer *t) {
    if (t->holds_visited)
        layer_let_go(tracer_host(t), t->visited);
    t->visited = NULL;
    t->holds_visited = false;
}

layer *tracer_visit_layer(tracer *t, trl_layer from) {
    leave_layer(t);
    tracer_lock_props(t);
    t->visited = layer_from(t->props, from);
    return t->visited;
}

trl_status tracer_close(tracer *t, trl_error *error) {
    leave_layer(t);
    tracer_unlock_props(t);
    for (size_t word = 0; word < COUNT_OF(t->occupied); word++)
        for (uint64_t rest = t->occupied[word]; rest; rest &= rest - 1) {
            tile *held = t->held[64 * word + (size_t)__builtin_ctzll(rest)];
            tile_cache_let_go(shard_of(t, held->key), held);
        }
    return sampler_close(&t->s, error);
}

void tracer_lock_props(tracer *t) {
    if (!t->reads_props)
        rw_lock_begin_read(&t->props->lock);
    t->reads_props = true;
}

void tracer_unlock_props(tracer *t) {
    if (t->visited && !t->holds_visited)
        t->holds_visited = layer_hold(t->visited) != NULL;
    if (t->reads_props)
        rw_lock_end_read(&t->props->lock);
    t->reads_props = false;
}

/* What it holds in a key's place, which may have another key; or NULL. */
static tile *held_for(const tracer *t, uint64_t key) {
    size_t place = key % TRACER_ENTRIES;
    return t->occupied[place / 64] >> place % 64 & 1 ? t->held[place] : NULL;
}

static const void *hold(tracer *t, tile *found) {
    tile *before = held_for(t, found->key);
    if (before)
        tile_cache_let_go(shard_of(t, before->key), before);
    size_t place = found->key % TRACER_ENTRIES;
    t->held[place] = found;
    t->occupied[place / 64] |= UINT64_C(1) << place % 64;
    return entry_of(found)->data;
}

static bool is_still_true(tracer *t, entry *e, const lattice_square *square) {
    edit_set *edits = &t->s.ground->edits;
    uint64_t now = edits->revision;
    uint64_t then = e->revision;
    if (then == now)
        return true;
    disc area = square_disc(tracer_body(t), square);
    area.radius += SLOPE_REACH;
    if (edits_reshaped_since(edits, then, area))
        return false;
    e->revision = now;
    return true;
}

const void *tracer_find(tracer *t, uint32_t kept, const lattice_square *square) {
    uint64_t key = key_of(kept, square);
    tile *found = held_for(t, key);
    if (found && found->key == key)
        return entry_of(found)->data;
    found = tile_cache_hold(shard_of(t, key), key);
    if (found && is_still_true(t, entry_of(found), square))
        return hold(t, found);
    if (found)
        tile_cache_drop(shard_of(t, key), found);
    tracer_unlock_props(t);
    return NULL;
}

const void *tracer_keep(tracer *t, uint32_t kept, const lattice_square *square, uint64_t revision,
                        const void *data, size_t bytes) {
    size_t size = sizeof(tile) + sizeof(entry) + bytes;
    uint64_t key = key_of(kept, square);
    /* Another thread may have added its own meanwhile, and from before an edit. */
    while (!tracer_failed(t)) {
        tile *made = host_resize(tracer_host(t), NULL, 1, size);
        tile *held = NULL;
        if (made) {
            *made = (tile){.key = key, .size = size + BYTES_BESIDE_ENTRY};
            atomic_init(&entry_of(made)->revision, revision);
            memcpy(entry_of(made)->data, data, bytes);
            held = tile_cache_add(shard_of(t, key), made);
        }
        if (!held)
            (void)FAIL_MEMORY(&t->s.reader.error);
        else if (entry_of(held)->revision >= revision)
            return hold(t, held);
        else
            tile_cache_drop(shard_of(t, key), held);
    }
    return NULL;
}
