/* The persistent tree of chunks. It is also the cache: every node in it has a slot in the vertex
 * pool or is being loaded, and the least recently used leaves are evicted.
 *
 * cache.c loads, admits and evicts. selection.h says what a camera takes of it. */
#ifndef TERRAIN_TREE_H
#define TERRAIN_TREE_H

#include "base/jobs.h"
#include "base/system.h"
#include "terrain/need.h"

_Static_assert(CHUNK_RES == TRL_CHUNK_RES, "hosts size their pools by it");

typedef struct terrain_node {
    struct terrain_quad *children;
    uint64_t requested; /* the last update that asked for its children */
    uint32_t slot;
    chunk_measures measures;
    trl_chunk chunk;
} terrain_node;

/* Four siblings, which come and go together. */
typedef struct terrain_quad {
    list recent;
    terrain_node *parent; /* NULL for roots */
    struct terrain_load *load;
    uint64_t used, admitted; /* updates */
    uint64_t plan;           /* the last that had it among its new chunks */
    float priority;
    uint8_t count;
    uint8_t stale;      /* a bit for each node that the ground has changed under */
    uint8_t splittable; /* and for each that can have children */
    bool resident;
    /* These repeat what the nodes say, since a walk would wait for each node's memory. */
    uint8_t holes;              /* a bit for each node that has some */
    uint8_t resident_children;  /* and for each whose children are resident */
    uint32_t samples;           /* a byte for each */
    struct terrain_quad *above; /* which holds the parent */
    sibling_measures measures;
    terrain_node nodes[4];
} terrain_quad;

/* Asks for its memory, as far as its first node's slot. */
static inline void terrain_quad_prefetch(const terrain_quad *quad) {
    for (size_t at = 0; at < offsetof(terrain_quad, nodes[0].measures); at += 64)
        __builtin_prefetch((const char *)quad + at);
}

typedef struct terrain_request {
    terrain_node *parent;
    terrain_quad *quad; /* NULL if it has yet to be made */
    float priority;
} terrain_request;

typedef struct terrain_upload {
    const uint32_t *words; /* a chunk_job */
    size_t count;
} terrain_upload;

typedef struct terrain {
    const trl_host *host;
    surface *ground;
    const face_set *faces;
    job_pool *jobs;
    uint32_t capacity, budget; /* in quads */
    terrain_quad roots[TRL_GLOBE_FACES / 4];
    uint8_t across[TRL_GLOBE_FACES][3][2]; /* the face and edge beyond each edge; 255 for none */

    list recent, spare_quads;
    list starting; /* loads that have yet to be submitted */
    ARRAY(uint32_t) free_slots;
    uint32_t next_slot;
    ARRAY(struct terrain_load *) loading, delivered, spare_loads;
    system_mutex scratch_lock;
    ARRAY(survey_scratch *) scratch;
    uint64_t update, plan, changes_seen;
    bool undelivered;  /* the new chunks have been in no plan yet, so the next update keeps them */
    bool broken;       /* the roots failed to load */
    bool is_impatient; /* the loads that are being started wait for no slow source */
    bool bounded;      /* not even a settled frame's slots run past the capacity */
    uint64_t round_began;    /* an update */
    uint32_t quads_of_round; /* that have been used since then */
    double coarsening;
    uint32_t caster_halvings; /* of the detail that only shadows need */

    /* The results of the last update. */
    ARRAY(terrain_request) requests;
    ARRAY(trl_chunk_gpu) new_chunks;
    ARRAY(terrain_upload) uploads;
    uint32_t quads_used, missing;
    bool full;         /* something was ready, and had no slot */
    bool renewed;      /* some of the new chunks were in their slots before */
    bool carried_over; /* some were admitted before the update, so its walk could choose them */
    bool out_of_memory;
} terrain;

/* `t` starts zeroed, and needs terrain_free even if this fails. */
trl_status terrain_init(terrain *t, surface *ground, const face_set *faces, job_pool *jobs,
                        uint32_t slots, uint32_t chunks_per_update, trl_error *error);
void terrain_free(terrain *t);

/* Forgets every chunk, and takes a new number of slots. */
trl_status terrain_reset(terrain *t, uint32_t slots, trl_error *error);

/* An update is: begin, each camera's walk and claim, and load. */
void terrain_begin(terrain *t);

/* Starts what the walks asked for, and admits what is ready and has room. Sets t->full. */
trl_status terrain_load(terrain *t, trl_error *error);

/* The same, but waits for a batch of it, and lets slots run past the capacity unless `bounded`. */
trl_status terrain_load_waiting(terrain *t, trl_error *error);

/* Whether another round of walking and loading can add its new chunks to the same plan. One that
 * was renewed may have to be evicted, which it cannot be until the next. */
static inline bool terrain_can_go_on(const terrain *t) {
    return t->delivered.count < t->budget && !t->renewed && !t->full;
}

static inline bool terrain_overflowed(const terrain *t) {
    return t->next_slot > 4 * t->capacity;
}

static inline terrain_node *terrain_root(terrain *t, uint32_t face) {
    return &t->roots[face / 4].nodes[face % 4];
}

#endif
