/* Calling GDAL without letting it print. */
#ifndef IO_GDAL_SCOPE_H
#define IO_GDAL_SCOPE_H

#include "base/host.h"
#include "io/gdal/functions.h"

/* From enter to leave, GDAL's first error on this thread is kept here. */
typedef struct gdal_scope {
    bool failed;
    bool names_file; /* the message says which file of a mosaic failed */
    char message[600];
} gdal_scope;

/* GDAL must have been loaded. To open or read a user's file, use gdal_run instead. */
void gdal_enter(gdal_scope *scope);
void gdal_leave(void);

/* What GDAL said, or else `fallback`. */
static inline const char *gdal_reason(const gdal_scope *scope, const char *fallback) {
    return scope->failed ? scope->message : fallback;
}

#endif
