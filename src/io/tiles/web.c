#include "io/tiles/web.h"

#include "base/maths.h"

#include <curl/curl.h>
#include <string.h>

#define USER_AGENT "Terrella/" TERRELLA_VERSION
#define ATTEMPTS 5
#define FIRST_PAUSE_MS 200.0 /* it doubles with each attempt */
#define LONGEST_PAUSE_SECONDS 120
#define PAUSE_STEP_MS 20.0
#define CONNECT_SECONDS 15L
#define SILENT_SECONDS 30L
#define LONGEST_SECONDS 300L
#define MOST_REDIRECTS 5L

enum {
    HTTP_OK = 200,
    HTTP_NO_CONTENT = 204,
    HTTP_PARTIAL = 206,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMEOUT = 408,
    HTTP_GONE = 410,
    HTTP_TOO_MANY = 429,
    HTTP_SERVER_ERRORS = 500
};

#define CURL_FUNCTIONS(F)                                                                          \
    F(curl_global_init)                                                                            \
    F(curl_easy_init)                                                                              \
    F(curl_easy_cleanup)                                                                           \
    F(curl_easy_setopt) F(curl_easy_perform) F(curl_easy_getinfo) F(curl_easy_strerror)

/* These two are macros too, which check the types of their arguments. */
#undef curl_easy_setopt
#undef curl_easy_getinfo

static struct { CURL_FUNCTIONS(LIBRARY_POINTER) } curl;
static const char *const function_names[] = {CURL_FUNCTIONS(LIBRARY_NAME) NULL};
static shared_library library = {.file = CURL_LIBRARY,
                                 .purpose = "tiles from servers",
                                 .remedy = "libcurl (on Debian, libcurl4)",
                                 .function_names = function_names,
                                 .functions = &curl};

static void start_curl(void) {
    curl.curl_global_init(CURL_GLOBAL_DEFAULT);
}

trl_status web_open(web_client *client, const trl_host *host, trl_error *error) {
    static system_once started;
    client->host = host;
    TRY(library_load(&library, error));
    run_once(&started, start_curl);
    return TRL_OK;
}

void web_close(web_client *client) {
    while (client->idle_count)
        curl.curl_easy_cleanup(client->idle[--client->idle_count]);
    mutex_destroy(&client->lock);
}

typedef struct reply {
    web_client *client;
    ARRAY(uint8_t) body;
    bool is_too_long;
    long code;
    curl_off_t retry_after; /* seconds */
} reply;

static size_t take_bytes(const char *bytes, size_t size, size_t count, void *user) {
    reply *r = user;
    size *= count;
    r->is_too_long = r->body.count + size > MAX_TILE_BYTES;
    if (r->is_too_long || !ARRAY_RESERVE(r->client->host, &r->body, r->body.count + size + 1))
        return 0;
    memcpy(r->body.items + r->body.count, bytes, size);
    r->body.count += size;
    r->body.items[r->body.count] = 0;
    return size;
}

static int should_stop(void *user, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent) {
    (void)to_get;
    (void)got;
    (void)to_send;
    (void)sent;
    return ((web_client *)user)->is_interrupted;
}

static CURL *new_handle(web_client *client) {
    CURL *handle = curl.curl_easy_init();
    if (!handle)
        return NULL;
    curl.curl_easy_setopt(handle, CURLOPT_USERAGENT, USER_AGENT);
    curl.curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl.curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_MAXREDIRS, MOST_REDIRECTS);
    curl.curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl.curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, SILENT_SECONDS);
    curl.curl_easy_setopt(handle, CURLOPT_TIMEOUT, LONGEST_SECONDS);
    curl.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_bytes);
    curl.curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    curl.curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, should_stop);
    curl.curl_easy_setopt(handle, CURLOPT_XFERINFODATA, client);
    return handle;
}

static CURLcode perform(CURL *handle, const web_request *request, reply *r) {
    char range[48];
    snprintf(range, sizeof range, "%llu-%llu", (unsigned long long)request->offset,
             (unsigned long long)(request->offset + request->size - 1));
    curl.curl_easy_setopt(handle, CURLOPT_URL, request->url);
    curl.curl_easy_setopt(handle, CURLOPT_RANGE, request->size ? range : NULL);
    curl.curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, request->size ? NULL : "");
    curl.curl_easy_setopt(handle, CURLOPT_WRITEDATA, r);
    CURLcode outcome = curl.curl_easy_perform(handle);
    curl.curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &r->code);
    curl.curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &r->retry_after);
    return outcome;
}

/* `may_pass` says whether a failure is worth another attempt. */
static trl_status judge(const web_request *request, CURLcode outcome, const reply *r,
                        bool *may_pass, trl_error *error) {
    if (request->size && r->code == HTTP_OK)
        return FAIL(error, TRL_ERROR_FILE,
                    "the server does not give ranges of a file; download it");
    if (r->is_too_long)
        return FAIL(error, TRL_ERROR_LIMIT, "the server sent over %zu MiB",
                    MAX_TILE_BYTES / MEBIBYTE);
    *may_pass = outcome != CURLE_UNSUPPORTED_PROTOCOL && outcome != CURLE_URL_MALFORMAT &&
                outcome != CURLE_OPERATION_TIMEDOUT;
    if (outcome != CURLE_OK)
        return FAIL(error, TRL_ERROR_FILE, "it cannot be fetched: %s",
                    curl.curl_easy_strerror(outcome));
    if (r->code == HTTP_NOT_FOUND || r->code == HTTP_GONE || r->code == HTTP_NO_CONTENT)
        return TRL_OK;
    if (r->code == HTTP_OK || r->code == HTTP_PARTIAL)
        return request->to.take(request->to.user, &(file_bytes){r->body.items, r->body.count},
                                error);
    *may_pass =
        r->code == HTTP_TOO_MANY || r->code == HTTP_TIMEOUT || r->code >= HTTP_SERVER_ERRORS;
    if (r->retry_after <= LONGEST_PAUSE_SECONDS)
        return FAIL(error, TRL_ERROR_FILE, "the server answered with HTTP status %ld%s", r->code,
                    *may_pass || request->size ? ""
                                               : "; check the key, or set a lower \"max_zoom\"");
    *may_pass = false;
    return FAIL(error, TRL_ERROR_FILE,
                "the server answered with HTTP status %ld, and asks for a pause of %lld s", r->code,
                (long long)r->retry_after);
}

/* Waits until `until`, and until the server wants to be asked again. */
static trl_status wait_for_turn(web_client *client, double until, trl_error *error) {
    while (!client->is_interrupted) {
        mutex_lock(&client->lock);
        double left = greater(until, client->quiet_until) - clock_ms();
        mutex_unlock(&client->lock);
        if (left > LONGEST_PAUSE_SECONDS * 1000.0)
            return FAIL(error, TRL_ERROR_FILE, "the server has asked for a pause of another %.0f s",
                        left / 1000);
        if (left <= 0)
            return TRL_OK;
        sleep_ms(lesser(left, PAUSE_STEP_MS));
    }
    return FAIL(error, TRL_ERROR_FILE, "it is no longer wanted");
}

static trl_status attempt_often(web_client *client, CURL *handle, const web_request *request,
                                trl_error *error) {
    double next = 0;
    for (int attempt = 0;; attempt++) {
        TRY(wait_for_turn(client, next, error));
        reply r = {.client = client};
        bool may_pass = false;
        CURLcode outcome = perform(handle, request, &r);
        trl_status status = judge(request, outcome, &r, &may_pass, error);
        ARRAY_FREE(client->host, &r.body);
        next = clock_ms() + ldexp(FIRST_PAUSE_MS, attempt);
        /* Those hold for all of its connections. */
        if (status != TRL_OK && (r.code == HTTP_TOO_MANY || r.retry_after > 0)) {
            next = greater(next, clock_ms() + 1000 * (double)r.retry_after);
            mutex_lock(&client->lock);
            client->quiet_until = greater(client->quiet_until, next);
            mutex_unlock(&client->lock);
        }
        if (status == TRL_OK || !may_pass || attempt + 1 == ATTEMPTS)
            return status;
    }
}

trl_status web_get(web_client *client, const web_request *request, trl_error *error) {
    mutex_lock(&client->lock);
    CURL *handle = client->idle_count ? client->idle[--client->idle_count] : new_handle(client);
    mutex_unlock(&client->lock);
    if (!handle)
        return FAIL_MEMORY(error);
    trl_status status = attempt_often(client, handle, request, error);
    mutex_lock(&client->lock);
    client->idle[client->idle_count++] = handle;
    mutex_unlock(&client->lock);
    return status;
}
