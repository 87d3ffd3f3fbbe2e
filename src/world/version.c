#include <terrella/base.h>

const char *trl_version(void) {
    return TERRELLA_VERSION;
}

const char *trl_status_name(trl_status status) {
    static const char *const names[] = {
        "ok",           "bad argument", "out of memory", "file error",   "bad format",
        "past a limit", "stale handle", "over budget",   "device error", "device lost"};
    return status <= TRL_OK && status >= TRL_ERROR_DEVICE_LOST ? names[-status] : "unknown status";
}
