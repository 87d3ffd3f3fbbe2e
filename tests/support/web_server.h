/* A web server on loopback for the working folder's files, which counts what it is asked for. */
#ifndef TESTS_WEB_SERVER_H
#define TESTS_WEB_SERVER_H

#include <stdbool.h>
#include <stddef.h>

/* Gives its port, or -1. It ignores a path's folders, so one file can have many URLs. */
int web_server_start(void);
void web_server_stop(void);

/* The next so many requests get this reply, whole and as it is. */
void web_server_misbehave(int requests, const char *reply);

/* While it is held, no request is answered. */
void web_server_hold(bool is_held);

/* The text of the last one. */
const char *web_server_last_request(void);

typedef struct traffic {
    size_t connections; /* each carries one request */
    size_t bytes;       /* of files */
} traffic;

/* What there has been since the last call. */
traffic web_server_traffic(void);

#endif
