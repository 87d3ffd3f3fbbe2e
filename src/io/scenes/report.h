/* The lines that trl_describe gives. */
#ifndef IO_SCENES_REPORT_H
#define IO_SCENES_REPORT_H

#include "base/host.h"

typedef struct report {
    void (*line)(void *user, const char *text);
    void *user;
    const trl_host *host;
} report;

void say(const report *to, const char *format, ...) PRINTF_LIKE(2);

/* describe_model.c */
trl_status describe_model(const report *to, const char *name, trl_error *error);

#endif
