/* Saying where an error arose, as it is passed up. */
#ifndef IO_COMMON_CONTEXT_H
#define IO_COMMON_CONTEXT_H

#include "base/status.h"

/* Both give `status` back. If it is a failure, they put a file's name or a key before its message:
 * "name: " or "name[index]: ". */
static inline trl_status under_name(trl_status status, const char *name, trl_error *error) {
    if (status != TRL_OK)
        error_prefix(error, "%s", name);
    return status;
}

static inline trl_status under_item(trl_status status, const char *name, size_t index,
                                    trl_error *error) {
    if (status != TRL_OK)
        error_prefix(error, "%s[%zu]", name, index);
    return status;
}

#endif
