#include "base/urls.h"

#include <string.h>

#define URL_ENDS " \t\r\n\"'<>"

/* Puts `with` in place of the text from one place to another, if it fits. */
static void replace(char *from, const char *to, const char *with) {
    size_t size = (size_t)(to - from) >= strlen(with) ? strlen(with) : 0;
    memmove(from + size, to, strlen(to) + 1);
    for (size_t k = 0; k < size; k++)
        from[k] = with[k];
}

/* `host` follows the "://". */
static void hide_in_url(char *host) {
    char *end = host + strcspn(host, URL_ENDS);
    char *query = host + strcspn(host, "?#");
    /* A colon or a comma after it belongs to the message. */
    if (query < end)
        replace(query, strchr(":,;", end[-1]) ? end - 1 : end, "");

    for (char *c = host + strcspn(host, "/" URL_ENDS); c-- > host;)
        if (*c == '@') {
            replace(host, c + 1, "");
            break;
        }

    char *path = host + strcspn(host, "/" URL_ENDS);
    char *brace = path + strcspn(path, "{" URL_ENDS);
    if (*brace != '{')
        return;
    while (*brace != '/')
        brace--;
    char *tail = brace + strcspn(brace, URL_ENDS);
    char *after = tail;
    while (after > brace && *after != '}')
        after--;
    after += strcspn(after, "/" URL_ENDS);
    if (after > brace && after < tail)
        replace(after, strchr(":,;", tail[-1]) ? tail - 1 : tail, "/...");
    replace(path, brace, "/...");
}

void redact_urls(char *text) {
    for (char *url = strstr(text, "://"); url; url = strstr(url + 1, "://"))
        hide_in_url(url + strlen("://"));
}
