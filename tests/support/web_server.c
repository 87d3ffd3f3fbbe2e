#include "support/web_server.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static int listener;
static pthread_t thread;
static atomic_size_t connections, bytes;

static atomic_int bad_replies;
static const char *_Atomic bad_reply;
static atomic_bool held;
static char last_request[8192];
static pthread_mutex_t request_lock = PTHREAD_MUTEX_INITIALIZER;

static void send_file(int client, const char *request, int file, long size) {
    const char *range = strcasestr(request, "\nRange: bytes=");
    char *rest = NULL;
    long first = range ? strtol(strchr(range, '=') + 1, &rest, 10) : 0,
         last = range ? strtol(rest + 1, NULL, 10) : size;
    last = last < size ? last : size - 1;
    dprintf(client, "HTTP/1.1 %s\r\nConnection: close\r\nAccept-Ranges: bytes\r\n",
            range ? "206 Partial Content" : "200 OK");
    if (range)
        dprintf(client, "Content-Range: bytes %ld-%ld/%ld\r\n", first, last, size);
    dprintf(client, "Content-Length: %ld\r\n\r\n", last + 1 - first);
    if (strncmp(request, "GET", 3) != 0 || first > last)
        return;
    bytes += (size_t)(last + 1 - first);
    for (off_t at = first;
         at <= last && sendfile(client, file, &at, (size_t)(last + 1 - at)) > 0;) {
    }
}

static void answer(int client) {
    char request[8192] = "", path[1024] = "";
    size_t size = 0;
    ssize_t got;
    do
        got = read(client, request + size, sizeof request - 1 - size);
    while (got > 0 && (size += (size_t)got) == strlen(request) && !strstr(request, "\r\n\r\n"));
    pthread_mutex_lock(&request_lock);
    memcpy(last_request, request, sizeof last_request);
    pthread_mutex_unlock(&request_lock);
    while (held)
        usleep(1000);
    if (bad_replies > 0) {
        bad_replies--;
        dprintf(client, "%s", bad_reply);
        return;
    }
    bool named = sscanf(request, "%*s %1023[^ ?]", path) == 1 && strrchr(path, '/');
    int file = named ? open(strrchr(path, '/') + 1, O_RDONLY | O_CLOEXEC) : -1;
    struct stat info;
    if (file >= 0 && fstat(file, &info) == 0)
        send_file(client, request, file, info.st_size);
    else
        dprintf(client, "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
    if (file >= 0)
        close(file);
}

static void *serve(void *unused) {
    for (int client; (client = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(client)) {
        connections++;
        answer(client);
    }
    return unused;
}

int web_server_start(void) {
    signal(SIGPIPE, SIG_IGN);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool started = bind(listener, (struct sockaddr *)&address, size) == 0 &&
                   getsockname(listener, (struct sockaddr *)&address, &size) == 0 &&
                   listen(listener, 64) == 0 && pthread_create(&thread, NULL, serve, NULL) == 0;
    return started ? ntohs(address.sin_port) : -1;
}

void web_server_stop(void) {
    shutdown(listener, SHUT_RDWR);
    pthread_join(thread, NULL);
    close(listener);
}

traffic web_server_traffic(void) {
    return (traffic){atomic_exchange(&connections, 0), atomic_exchange(&bytes, 0)};
}

void web_server_misbehave(int requests, const char *reply) {
    bad_reply = reply;
    bad_replies = requests;
}

void web_server_hold(bool is_held) {
    held = is_held;
}

const char *web_server_last_request(void) {
    static char copy[sizeof last_request];
    pthread_mutex_lock(&request_lock);
    memcpy(copy, last_request, sizeof copy);
    pthread_mutex_unlock(&request_lock);
    return copy;
}
