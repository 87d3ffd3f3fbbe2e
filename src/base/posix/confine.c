/* Keeping a thread off the network, with Linux's seccomp filters. */
#include "base/host.h"
#include "base/system.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* Two steps of a seccomp filter: if the system call is this one, it fails; if not, go on. */
#define REFUSE(call)                                                                               \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),                                               \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)

/* This holds libraries back from what a file asks of them. It is no defence against hostile machine
 * code, so it looks only at the native numbers of system calls. */
bool thread_forbid_sockets_and_programs(void) {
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
