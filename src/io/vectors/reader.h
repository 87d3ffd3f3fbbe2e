/* Reading a file's lines and areas as features, some at a time. */
#ifndef IO_VECTORS_READER_H
#define IO_VECTORS_READER_H

#include "base/maths.h"
#include "io/vectors/areas.h"
#include "io/vectors/meaning.h"

/* Buildings must be added after all that shapes the ground. So many are kept until then, and a file
 * with more is read again for the rest, so many at a time. */
#define BUILDINGS_AT_ONCE 100000

/* A box around some places, in world axes. Zeroed, it is empty. */
typedef struct extent {
    size_t count;
    box around;
} extent;

/* Sets the place in its middle, and gives how far it reaches from there. */
double extent_measure(const trl_body *body, const extent *places, double middle[2]);

typedef struct vector_tally {
    size_t kinds[TRL_MAP_LAND + 1]; /* how many of each were made */
    size_t features;                /* that the file gave */
    size_t mended, skipped, off_globe;
    size_t guessed; /* heights of buildings */
    extent all, built;
} vector_tally;

typedef struct vector_reader {
    const trl_host *host;
    vector_looks looks;
    vector_file file;
    vector_tally tally;
    feature_batch *ground;   /* gets all but buildings */
    feature_batch buildings; /* and bridges */
    bool has_more;           /* buildings than those */
    vector_use guessed_use;  /* by a layer's name; or AS_TAGGED */

    /* Its own. */
    bool is_rereading;
    size_t built_seen, built_taken;
    OGRLayerH layer;
    layer_fields fields;
    area_maker areas;
    outline shape;
} vector_reader;

/* Reads the whole file once. The reader must be freed either way, and must not move. */
trl_status reader_start(vector_reader *reader, const trl_host *host, const vector_choice *choice,
                        const vector_looks *looks, feature_batch *ground, trl_error *error);

/* While it has more: replaces its buildings by the next. */
trl_status reader_next_buildings(vector_reader *reader, trl_error *error);

/* Once all has been read: tells the log what was mended and guessed, or fails if nothing was a
 * place. */
trl_status reader_finish(const vector_reader *reader, trl_error *error);

void reader_free(vector_reader *reader);

#endif
