/* The door to Linux. Kills, full disks and closed pipes are in io/output_test.c. */
#include "support/scratch.h"

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- Whole files ---- */

static trl_status write_text(const char *name, whole_file_kind kind, const char *text,
                             trl_error *error) {
    whole_file file;
    TRY(whole_file_open(&file, name, kind, error));
    fputs(text, file.stream);
    return whole_file_close(&file, TRL_OK, error);
}

/* The type and permissions of the entry itself, even if it is a link. */
static mode_t mode_of(const char *name) {
    struct stat info;
    assert_int_equal(lstat(name, &info), 0);
    return info.st_mode;
}

TEST(a_file_is_replaced_only_when_it_is_finished) {
    assert_int_equal(mkdir("replaced", 0700), 0);
    for (whole_file_kind kind = WHOLE_FILE_OUTPUT; kind <= WHOLE_FILE_CACHE; kind++) {
        scratch_text("replaced/a", "earlier");
        whole_file file;
        OK(whole_file_open(&file, "replaced/a", kind, &error));
        fputs("abandoned", file.stream);
        assert_int_equal(whole_file_close(&file, TRL_ERROR_MEMORY, NULL), TRL_ERROR_MEMORY);

        OK(whole_file_open(&file, "replaced/a", kind, &error));
        fputs("later", file.stream);
        assert_int_equal(fflush(file.stream), 0);
        assert_string_equal(scratch_read("replaced/a"), "earlier");
        OK(whole_file_close(&file, TRL_OK, &error));
        assert_string_equal(scratch_read("replaced/a"), "later");
        assert_int_equal(scratch_count("replaced"), 1);
    }
}

TEST(an_output_keeps_links_and_permissions) {
    mode_t usual_mask = umask(022);
    OK(write_text("output", WHOLE_FILE_OUTPUT, "earlier", &error));
    umask(usual_mask);
    assert_int_equal(mode_of("output"), S_IFREG | 0644);
    assert_int_equal(chmod("output", 0640), 0);
    assert_int_equal(symlink("output", "output-link"), 0);
    OK(write_text("output-link", WHOLE_FILE_OUTPUT, "later", &error));
    assert_true(S_ISLNK(mode_of("output-link")));
    assert_string_equal(scratch_read("output"), "later");
    assert_int_equal(mode_of("output"), S_IFREG | 0640);
}

TEST(an_output_goes_straight_into_a_pipe) {
    assert_int_equal(mkfifo("output-pipe", 0600), 0);
    int reader = open("output-pipe", O_RDONLY | O_NONBLOCK);
    OK(write_text("output-pipe", WHOLE_FILE_OUTPUT, "through", &error));
    char text[16] = "";
    assert_int_equal(read(reader, text, sizeof text - 1), strlen("through"));
    close(reader);
    assert_string_equal(text, "through");
    assert_true(S_ISFIFO(mode_of("output-pipe")));
}

TEST(a_cache_file_is_private_and_replaces_a_link_or_a_pipe) {
    scratch_text("precious", "earlier");
    assert_int_equal(symlink("precious", "cache-link"), 0);
    assert_int_equal(mkfifo("cache-pipe", 0666), 0);
    OK(write_text("cache-link", WHOLE_FILE_CACHE, "later", &error));
    OK(write_text("cache-pipe", WHOLE_FILE_CACHE, "later", &error));
    assert_int_equal(mode_of("cache-link"), S_IFREG | 0600);
    assert_int_equal(mode_of("cache-pipe"), S_IFREG | 0600);
    assert_string_equal(scratch_read("precious"), "earlier");
}

TEST(a_committed_file_can_be_read_even_if_it_gets_no_name) {
    assert_int_equal(mkdir("committed", 0700), 0);
    assert_int_equal(mkdir("committed/folder", 0700), 0);
    static const char *const names[] = {"committed/file", "committed/folder"};
    static const int causes[] = {0, EISDIR};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        whole_file file;
        OK(whole_file_open(&file, names[k], WHOLE_FILE_CACHE, &error));
        assert_int_equal(file_write_at(file.stream, 3, "def", 3), 0);
        assert_int_equal(file_write_at(file.stream, 0, "abc", 3), 0);
        assert_int_equal(whole_file_commit(&file, NULL), causes[k] ? TRL_ERROR_FILE : TRL_OK);
        assert_int_equal(file.cause, causes[k]);
        char text[4] = "";
        assert_int_equal(file_read_at(file.stream, 2, text, 3), 0);
        assert_string_equal(text, "cde");
        assert_int_equal(file_read_at(file.stream, 4, text, 3), EIO);
        fclose(file.stream);
    }
    assert_string_equal(scratch_read("committed/file"), "abcdef");
    assert_int_equal(scratch_count("committed"), 2);
}

/* Two at once, one kept and one abandoned. Gives 0, or the number of the step that went wrong. */
static int write_hidden_files(void) {
    scratch_refuse_call(SYS_openat, 2, O_TMPFILE | O_RDWR | O_CLOEXEC, EOPNOTSUPP);
    whole_file kept;
    whole_file abandoned;
    if (whole_file_open(&kept, "hidden/kept", WHOLE_FILE_CACHE, NULL) != TRL_OK ||
        whole_file_open(&abandoned, "hidden/abandoned", WHOLE_FILE_CACHE, NULL) != TRL_OK)
        return 1;
    if (scratch_count("hidden") != 2 || access("hidden/kept", F_OK) == 0)
        return 2;
    fputs("whole", kept.stream);
    whole_file_close(&abandoned, TRL_ERROR_MEMORY, NULL);
    return whole_file_commit(&kept, NULL) == TRL_OK ? 0 : 3;
}

TEST(without_unnamed_files_each_has_a_hidden_name_meanwhile) {
    assert_int_equal(mkdir("hidden", 0700), 0);
    pid_t child = fork();
    if (child == 0)
        _exit(write_hidden_files());
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    CHECK(WIFEXITED(status), "the child was killed");
    assert_int_equal(WEXITSTATUS(status), 0);
    assert_string_equal(scratch_read("hidden/kept"), "whole");
    assert_int_equal(scratch_count("hidden"), 1);
}

TEST(a_file_that_cannot_be_written_is_named_with_the_cause) {
    FAILS(write_text("absent/a", WHOLE_FILE_OUTPUT, "", &error), TRL_ERROR_FILE,
          "cannot write absent/a: No such file");
    FAILS(write_text(".", WHOLE_FILE_OUTPUT, "", &error), TRL_ERROR_FILE, "Is a directory");
    FAILS(write_text("", WHOLE_FILE_OUTPUT, "", &error), TRL_ERROR_ARGUMENT, "name is empty");
    char name[PATH_SIZE + 1] = "";
    memset(name, 'a', PATH_SIZE);
    FAILS(write_text(name, WHOLE_FILE_OUTPUT, "", &error), TRL_ERROR_LIMIT, "longer than 4095");
}

TEST(only_a_regular_file_is_opened_for_reading) {
    scratch_text("regular", "seven b");
    uint64_t size = 0;
    FILE *file = regular_file_open("regular", &size);
    CHECK(file, "it was not opened");
    assert_int_equal(size, 7);
    assert_int_equal(fgetc(file), 's');
    fclose(file);
    assert_int_equal(mkfifo("pipe-with-no-writer", 0600), 0);
    assert_null(regular_file_open("pipe-with-no-writer", &size));
    assert_null(regular_file_open(".", &size));
    assert_null(regular_file_open("absent", &size));
}

/* ---- The cache folder ---- */

TEST(the_cache_folder_is_where_the_environment_says) {
    char path[PATH_SIZE];
    assert_int_equal(mkdir("home", 0700), 0);
    setenv("HOME", "home", 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    assert_true(user_cache_folder(path));
    assert_string_equal(path, "home/.cache/terrella");
    assert_int_equal(mode_of("home/.cache/terrella"), S_IFDIR | 0700);
    assert_true(path_is_writable(path));

    char here[PATH_SIZE];
    CHECK(getcwd(here, sizeof here), "there is no working folder");
    setenv("XDG_CACHE_HOME", here, 1);
    assert_true(user_cache_folder(path));
    assert_memory_equal(path, here, strlen(here));
    assert_string_equal(path + strlen(here), "/terrella");
    assert_true(S_ISDIR(mode_of("terrella")));

    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", "absent", 1);
    assert_true(user_cache_folder(path));
    assert_false(path_is_writable(path));

    char too_long[PATH_SIZE] = "";
    memset(too_long, 'a', PATH_SIZE - strlen("/.cache/terrella"));
    setenv("HOME", too_long, 1);
    assert_false(user_cache_folder(path));
    unsetenv("HOME");
    assert_false(user_cache_folder(path));
}

/* ---- Shared libraries ---- */

#define MATHS_FUNCTIONS(F) F(cos) F(sqrt)

TEST(a_library_is_found_by_its_soname_and_its_functions_by_name) {
    struct {
        MATHS_FUNCTIONS(LIBRARY_POINTER)
    } maths = {0};
    static const char *const names[] = {MATHS_FUNCTIONS(LIBRARY_NAME) NULL};
    shared_library library = {
        .file = "/absent/libm.so.6", .function_names = names, .functions = &maths};
    OK(library_load(&library, &error));
    CHECK(maths.cos && maths.cos(0) == 1, "it is not the cosine");
    CHECK(maths.sqrt && maths.sqrt(9) == 3, "it is not the root");
    double (*cube_root)(double) = (double (*)(double))library_find(&library, "cbrt");
    CHECK(cube_root && cube_root(8) == 2, "it is not the cube root");
    assert_true(library_find(&library, "absent") == NULL);
}

static trl_status load(const char *file, const char *purpose, const char *function_name,
                       trl_error *error) {
    library_function function;
    shared_library library = {.file = file,
                              .purpose = purpose,
                              .function_names = (const char *const[]){function_name, NULL},
                              .functions = &function};
    return library_load(&library, error);
}

TEST(a_library_that_is_not_on_the_search_path_is_found_by_its_path) {
    assert_int_equal(
        scratch_run("ln -s $(grep -om1 '/.*/libm.so.6' /proc/%d/maps) libaside.so.1", (int)getpid())
            .status,
        0);
    FAILS(load("libaside.so.1", "cosines", "cos", &error), TRL_ERROR_FILE, "cannot be loaded");
    OK(load("./libaside.so.1", "cosines", "cos", &error));
}

TEST(a_missing_library_or_function_is_named) {
    FAILS(load("/absent/libabsent.so.7", "cosines", "cos", &error), TRL_ERROR_FILE,
          "cosines need libabsent.so.7, which cannot be loaded: libabsent.so.7: cannot open");
    FAILS(load("libm.so.6", "cosines", "absent", &error), TRL_ERROR_FILE,
          "cosines need libm.so.6, which lacks absent");
    FAILS(load("libm.so.6", NULL, "absent", &error), TRL_ERROR_FILE, "undefined symbol: absent");
}

/* ---- Threads and locks ---- */

TEST(zeros_are_the_systems_own_initialisers) {
    static const char zeros[sizeof(system_mutex) + sizeof(system_condition)];
    static const pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static const pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    static const pthread_once_t once = PTHREAD_ONCE_INIT;
    assert_memory_equal(&mutex, zeros, sizeof mutex);
    assert_memory_equal(&condition, zeros, sizeof condition);
    assert_memory_equal(&once, zeros, sizeof once);
}

typedef struct thread_report {
    system_semaphore made;
    sigset_t blocked;
    int policy;
} thread_report;

static void report_as_worker(void *argument) {
    thread_report *report = argument;
    thread_set_worker_priority();
    report->policy = sched_getscheduler(0);
    pthread_sigmask(SIG_BLOCK, NULL, &report->blocked);
    semaphore_post(&report->made);
}

TEST(a_threads_signals_and_priority_are_its_own) {
    int own_policy = sched_getscheduler(0);
    thread_report report = {.policy = -1};
    semaphore_init(&report.made);
    system_thread thread;
    assert_true(thread_start_without_signals(&thread, report_as_worker, &report));
    semaphore_wait(&report.made);
    thread_report seen = {.blocked = report.blocked, .policy = report.policy};
    thread_join(&thread);
    semaphore_destroy(&report.made);
    assert_true(sigismember(&seen.blocked, SIGINT));
    assert_false(sigismember(&seen.blocked, SIGSEGV));
    assert_int_equal(seen.policy, own_policy == SCHED_OTHER ? SCHED_BATCH : own_policy);

    sigset_t own_blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &own_blocked);
    assert_false(sigismember(&own_blocked, SIGINT));
    assert_int_equal(sched_getscheduler(0), own_policy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_only_when_it_is_finished),
        cmocka_unit_test(an_output_keeps_links_and_permissions),
        cmocka_unit_test(an_output_goes_straight_into_a_pipe),
        cmocka_unit_test(a_cache_file_is_private_and_replaces_a_link_or_a_pipe),
        cmocka_unit_test(a_committed_file_can_be_read_even_if_it_gets_no_name),
        cmocka_unit_test(without_unnamed_files_each_has_a_hidden_name_meanwhile),
        cmocka_unit_test(a_file_that_cannot_be_written_is_named_with_the_cause),
        cmocka_unit_test(only_a_regular_file_is_opened_for_reading),
        cmocka_unit_test(the_cache_folder_is_where_the_environment_says),
        cmocka_unit_test(a_library_is_found_by_its_soname_and_its_functions_by_name),
        cmocka_unit_test(a_library_that_is_not_on_the_search_path_is_found_by_its_path),
        cmocka_unit_test(a_missing_library_or_function_is_named),
        cmocka_unit_test(zeros_are_the_systems_own_initialisers),
        cmocka_unit_test(a_threads_signals_and_priority_are_its_own),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
