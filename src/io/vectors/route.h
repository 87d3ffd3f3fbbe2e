/* The way that a GPX or KML file records. */
#ifndef IO_VECTORS_ROUTE_H
#define IO_VECTORS_ROUTE_H

#include "io/vectors/file.h"

#define MAX_ROUTE_POINTS 2000000

typedef struct route_point {
    double at[2];
    double height; /* or NaN */
    double date;   /* seconds since 1970; or NaN */
} route_point;

/* Zeroed, it is empty. */
typedef struct route {
    ARRAY(route_point) points;
    bool is_above_ground; /* its heights are, and not above the sea */
} route;

/* All of a GPX file's tracks in turn, or else its routes; or a KML file's longest line. It has at
 * least two points, which must be freed either way. */
trl_status route_read(const trl_host *host, const char *name, const trl_body *body, route *way,
                      trl_error *error);

/* Planned routes often have one time for all their points, or none. */
bool route_has_times(const route *way);

#endif
