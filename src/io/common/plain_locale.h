/* Reading and writing numbers with a decimal point, whatever the host's locale is. */
#ifndef IO_COMMON_PLAIN_LOCALE_H
#define IO_COMMON_PLAIN_LOCALE_H

typedef struct plain_locale {
    void *own, *before;
} plain_locale;

/* From enter to leave, the calling thread has the C locale. Other threads are untouched. */
plain_locale locale_enter(void);
void locale_leave(plain_locale held);

#endif
