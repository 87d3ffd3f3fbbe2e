/* Calling GDAL without letting it print. */
#ifndef IO_GDAL_SCOPE_H
#define IO_GDAL_SCOPE_H

#include "base/host.h"
#include "io/gdal/functions.h"

#define MAX_GDAL_WARNINGS 8

/* From enter to leave, GDAL's first error on this thread is kept here, and its first few warnings
 * that may bear on heights, colours or places. */
typedef struct gdal_scope {
    bool failed;
    bool out_of_memory;
    bool names_file; /* the message says which file of a mosaic failed */
    char message[600];
    size_t warning_count;
    char warnings[MAX_GDAL_WARNINGS][500]; /* no two alike */
} gdal_scope;

/* GDAL must have been loaded. To open or read a user's file, use gdal_run instead. */
void gdal_enter(gdal_scope *scope);
void gdal_leave(void);

/* Room for `count` items from the host, not zeroed. If there is none, the scope fails. */
void *gdal_buffer(const trl_host *host, size_t count, size_t size);

/* What GDAL said, or else `fallback`. */
static inline const char *gdal_reason(const gdal_scope *scope, const char *fallback) {
    return scope->failed ? scope->message : fallback;
}

#endif
