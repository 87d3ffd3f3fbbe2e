/* Asking a server for bytes, politely: with a name, with retries, and with pauses when it says so.
 */
#ifndef IO_TILES_WEB_H
#define IO_TILES_WEB_H

#include "io/tiles/store.h"

#include <stdatomic.h>

/* No more are open to one store's server at a time. */
#define CONNECTIONS 4

typedef struct web_client {
    const trl_host *host;
    system_mutex lock;
    void *idle[CONNECTIONS]; /* libcurl's handles, which keep their connections */
    size_t idle_count;
    double quiet_until; /* by clock_ms: no request goes out before that */
    atomic_bool is_interrupted;
} web_client;

typedef struct web_request {
    const char *url;
    uint64_t offset, size; /* of a range; with a size of 0, all of it */
    tile_taker to;
} web_request;

/* Loads libcurl. The client starts zeroed. */
trl_status web_open(web_client *client, const trl_host *host, trl_error *error);
void web_close(web_client *client);

/* For up to CONNECTIONS threads. It succeeds without calling the taker if the server has no such
 * file. Its errors hold no part of the URL but the host. */
trl_status web_get(web_client *client, const web_request *request, trl_error *error);

#endif
