#include "io/gdal/confine.h"

#include "base/host.h"
#include "io/gdal/addresses.h"
#include "io/gdal/functions.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define NETWORK_TIMEOUT_SECONDS "60"

/* Two steps of a seccomp filter: if the system call is this one, it fails; if not, go on. */
#define REFUSE(call)                                                                               \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),                                               \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)

/* This holds libraries back from what a file asks of them. It is no defence against hostile machine
 * code, so it looks only at the native numbers of system calls. */
static bool refuse_sockets_and_programs(void) {
    /* Local sockets go too, since a name server or a database can be reached through one. */
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        REFUSE(SYS_socket),
#ifdef SYS_socketcall
        REFUSE(SYS_socketcall),
#endif
        REFUSE(SYS_execve),
        REFUSE(SYS_execveat),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog program = {COUNT_OF(rules), rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program) == 0;
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc write,
                                   void *write_user, void *user) {
    (void)options;
    (void)progress;
    (void)progress_user;
    (void)write;
    (void)write_user;
    (void)user;
    gdal.CPLError(CE_Failure, CPLE_AppDefined, "%s was not fetched", url);
    CPLHTTPResult *result = gdal.CPLCalloc(1, sizeof *result);
    result->nStatus = 1; /* anything but 0 is a failure */
    return result;
}

static void set_unless_chosen(const char *option, const char *value) {
    if (!gdal.CPLGetConfigOption(option, NULL))
        gdal.CPLSetThreadLocalConfigOption(option, value);
}

bool gdal_confine_begin(bool allow_network) {
    gdal.CPLSetThreadLocalConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    gdal_refuse_addresses();
    if (allow_network) {
        /* Otherwise a server that has fallen silent is waited for without end. */
        set_unless_chosen("GDAL_HTTP_CONNECTTIMEOUT", NETWORK_TIMEOUT_SECONDS);
        set_unless_chosen("GDAL_HTTP_LOW_SPEED_TIME", NETWORK_TIMEOUT_SECONDS);
        return false;
    }
    /* GDAL's workers are shared with the host, and any that began here would be confined. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_NUM_THREADS", "1");
    /* These refuse at once, and keep GDAL from remembering a URL as one that is not there. */
    gdal.CPLSetThreadLocalConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    gdal.CPLHTTPPushFetchCallback(refuse_fetch, NULL);
    return refuse_sockets_and_programs();
}

void gdal_confine_end(bool allow_network) {
    if (!allow_network)
        gdal.CPLHTTPPopFetchCallback();
}
