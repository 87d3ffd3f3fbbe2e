/* What rays have touched, in a bounded cache that all threads share, and one thread's way into it.
 * No answer depends on what the cache happens to hold. */
#ifndef RAYS_CACHE_H
#define RAYS_CACHE_H

#include "props/layer.h"
#include "rays/lattice.h"

/* Each has its own lock, so that threads seldom wait for each other. */
#define RAY_CACHE_SHARDS 32

typedef struct ray_cache {
    tile_cache shards[RAY_CACHE_SHARDS];
    system_mutex model_lock; /* held while a model's tree is built, so that one thread does it */
} ray_cache;

void ray_cache_init(ray_cache *cache, const trl_host *host, size_t bytes);
void ray_cache_free(ray_cache *cache);

#define TRACER_ENTRIES 256

/* Failures stick in its sampler. */
typedef struct tracer {
    sampler s;
    ray_cache *cache;
    prop_set *props;
    uint64_t revision; /* of the edits, when it was opened; it may miss later ones */
    bool reads_props;  /* it holds their lock */
    layer *visited;    /* or NULL. It is held once the lock has been let go of */
    bool holds_visited;
    uint64_t occupied[TRACER_ENTRIES / 64];
    tile *held[TRACER_ENTRIES]; /* the last that it used, by their keys */
} tracer;

void tracer_open(tracer *t, ray_cache *cache, prop_set *props);
trl_status tracer_close(tracer *t, trl_error *error);

static inline bool tracer_failed(const tracer *t) {
    return reader_failed(&t->s.reader);
}
static inline const trl_body *tracer_body(const tracer *t) {
    return &t->s.ground->body;
}
static inline const trl_host *tracer_host(const tracer *t) {
    return t->s.ground->host;
}

/* Each does nothing if it has been done. While the lock is held, layers and models stay as they
 * are. It is let go of before anything slow, so a change never waits long. */
void tracer_lock_props(tracer *t);
void tracer_unlock_props(tracer *t);

/* Locks the props, and gives the first layer from that number on, or NULL. The layer lasts until
 * the next such call, though it may be removed whenever the lock is let go of. */
layer *tracer_visit_layer(tracer *t, trl_layer from);

/* What is kept for a square: the ground, or else a scatter layer's instances. */
#define KEPT_GROUND UINT32_MAX

/* NULL if it is not there, or an edit has changed its ground since. It lasts until the tracer's
 * next find or keep. If it gives NULL, it has let go of the props. */
const void *tracer_find(tracer *t, uint32_t kept, const lattice_square *square);

/* Takes a copy, and gives that as tracer_find does; NULL if the tracer has failed. `revision` is
 * that of the edits, from before it was made. */
const void *tracer_keep(tracer *t, uint32_t kept, const lattice_square *square, uint64_t revision,
                        const void *data, size_t bytes);

#endif
