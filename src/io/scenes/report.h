/* The lines that trl_describe gives. */
#ifndef IO_SCENES_REPORT_H
#define IO_SCENES_REPORT_H

#include "base/host.h"

#include <terrella/io.h>

typedef struct report {
    void (*line)(void *user, const char *text);
    void *user;
    const trl_host *host;
} report;

void say(const report *to, const char *format, ...) PRINTF_LIKE(2);

/* describe_model.c */
trl_status describe_model(const report *to, const char *name, trl_error *error);

/* describe_map.c */
trl_status describe_tiles(const report *to, const trl_scene_desc *desc, trl_error *error);
trl_status describe_vectors(const report *to, const trl_scene_desc *desc, trl_error *error);

/* Several files, as the text of a scene file. */
trl_status describe_list(const report *to, const trl_scene_desc *desc, trl_error *error);

#endif
