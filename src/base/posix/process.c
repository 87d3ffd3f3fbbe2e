/* This process, and those that it starts. */
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void process_begin(int *count, char ***words) {
    (void)count;
    (void)words;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void environment_set_default(const char *name, const char *value) {
    setenv(name, value, 0);
}

uint32_t process_id(void) {
    return (uint32_t)getpid();
}

uint64_t process_peak_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

size_t process_open_file_limit(void) {
    long limit = sysconf(_SC_OPEN_MAX);
    return limit > 0 ? (size_t)limit : SIZE_MAX;
}

trl_status run_own_program(const char *const *words, trl_error *error) {
    pid_t child;
    int cause = posix_spawn(&child, "/proc/self/exe", NULL, NULL, (char *const *)words, environ);
    int outcome = 0;
    if (!cause && waitpid(child, &outcome, 0) < 0)
        cause = errno;
    if (cause)
        return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
    return outcome ? FAIL(error, TRL_ERROR_FILE, "%s failed", words[0]) : TRL_OK;
}

/* Gives 0, or why it failed. */
static int spawn_between(const char *const *words, int input, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

trl_status program_start(const char *const *words, FILE *output, system_program *program,
                         trl_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(errno));
    FILE *input = fdopen(ends[1], "wb");
    pid_t child = 0;
    int cause = input ? spawn_between(words, ends[0], fileno(output), &child) : ENOMEM;
    close(ends[0]);
    if (!cause) {
        *program = (system_program){input, words[0], child};
        return TRL_OK;
    }
    if (input)
        fclose(input);
    else
        close(ends[1]);
    return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
}

trl_status program_finish(system_program *program, trl_error *error) {
    bool was_fed = !ferror(program->input);
    was_fed &= fclose(program->input) == 0;
    program->input = NULL;
    int outcome = 0;
    if (waitpid((pid_t)program->process, &outcome, 0) < 0 || outcome || !was_fed)
        return FAIL(error, TRL_ERROR_FILE, "%s failed", program->name);
    return TRL_OK;
}
