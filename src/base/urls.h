/* Keeping the keys in URLs out of messages and labels. */
#ifndef BASE_URLS_H
#define BASE_URLS_H

/* Hides what may be a key in the URLs of a text: a user and password, a query, and the path around
 * a tile's numbers. The text gets no longer. */
void redact_urls(char *text);

#endif
