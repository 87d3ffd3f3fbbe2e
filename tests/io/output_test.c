/* Whatever stops a write, the earlier file stays and nothing else is left. */
#include "support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIDE 256
#define EXPORT "export ground.json --near 0,0 --within 60 --spacing 1 -o "

static const char *const files[] = {"kept/a.png", "kept/a.jpg", "kept/a.tif", "kept/a.json"};
static uint32_t noise[SIDE * SIDE];

static int enter(void **state) {
    for (size_t k = 0; k < COUNT_OF(noise); k++)
        noise[k] = (uint32_t)hash_pair(1, k);
    if (scratch_enter(state) != 0 || gdal_load(NULL) != TRL_OK || mkdir("kept", 0700) != 0)
        return -1;
    for (size_t k = 0; k < COUNT_OF(files); k++)
        scratch_text(files[k], "earlier");
    scratch_json("ground.json", "{'version': 1, 'radius': 0, 'relief': {'kind': 'island'}}");
    return 0;
}

static trl_status write_noise(const char *file, trl_error *error) {
    return has_ending(file, ".tif") ? trl_write_words(file, SIDE, SIDE, 1, noise, error)
           : has_ending(file, ".json")
               ? trl_write_file(file, noise, sizeof noise, error)
               : trl_write_image(file, &(trl_image){(uint8_t *)noise, SIDE, SIDE}, error);
}

static void kill_self(int number) {
    (void)number;
    raise(SIGKILL);
}

/* In a child that can write only `room` bytes, and then gets a signal. Gives how it ended: 1 is an
 * error that names the file and the cause. */
static int write_in_child(const char *file, rlim_t room, void (*handler)(int), bool unnamed_files) {
    pid_t child = fork();
    if (child == 0) {
        if (!unnamed_files)
            scratch_refuse_call(SYS_openat, 2, O_TMPFILE | O_WRONLY | O_CLOEXEC, EOPNOTSUPP);
        signal(SIGXFSZ, handler);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
        trl_error error;
        _exit(write_noise(file, &error) == TRL_OK                                 ? 0
              : strstr(error.message, file) && strstr(error.message, "too large") ? 1
                                                                                  : 2);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static void check_untouched(void) {
    for (size_t k = 0; k < COUNT_OF(files); k++)
        assert_string_equal(scratch_read(files[k]), "earlier");
    assert_int_equal(scratch_count("kept"), COUNT_OF(files));
}

TEST(a_write_that_fails_half_way_leaves_nothing) {
    for (size_t k = 0; k < 2 * COUNT_OF(files); k++)
        assert_int_equal(write_in_child(files[k / 2], 9000, SIG_IGN, k % 2), 1);
    check_untouched();
}

TEST(nor_does_a_kill) {
    int probe = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (probe < 0)
        skip();
    close(probe);
    for (size_t k = 0; k < COUNT_OF(files); k++)
        assert_int_equal(write_in_child(files[k], 9000, kill_self, true), -SIGKILL);
    assert_int_equal(write_in_child("kept/new.png", 9000, kill_self, true), -SIGKILL);
    check_untouched();
}

TEST(without_unnamed_files_a_kill_leaves_only_a_hidden_one) {
    assert_int_equal(write_in_child(files[0], 9000, kill_self, false), -SIGKILL);
    assert_int_equal(scratch_run("rm kept/.terrella-*.part").status, 0);
    check_untouched();
}

TEST(a_finished_file_replaces_the_earlier_one_and_keeps_its_links_and_mode) {
    for (int unnamed = 0; unnamed < 2; unnamed++) {
        scratch_run("rm -rf new; mkdir new; echo 1 > new/a; chmod 640 new/a; ln -s a new/b.json");
        assert_int_equal(write_in_child("new/b.json", 1 << 20, SIG_IGN, unnamed), 0);
        struct stat info;
        assert_true(lstat("new/a", &info) == 0 && info.st_size == sizeof noise &&
                    (info.st_mode & 0777) == 0640);
        assert_int_equal(scratch_count("new"), 2);
    }
}

/* The disk is a small one in memory, which only this shell and its children see. */
TEST(a_full_disk_is_an_error_that_keeps_the_earlier_file) {
    if (scratch_run("mkdir disk && unshare -rm mount -t tmpfs none disk").status != 0)
        skip();
    outcome o = scratch_run(
        "unshare -rm sh -c 'mount -t tmpfs -o size=32k none disk; for f in a.glb a.obj a.tif; do "
        "echo earlier > disk/$f; \"$0\" " EXPORT
        "disk/$f; echo $? $(cat disk/$f); done; ls -A disk' "
        "'%s'",
        TEST_COMMAND);
    assert_string_equal(o.out, "1 earlier\n1 earlier\n1 earlier\na.glb\na.obj\na.tif\n");
    SAYS(o.err, "cannot write disk/a.tif: No space left");
}

TEST(a_closed_pipe_is_an_error_and_no_signal) {
    outcome o = scratch_run("mkfifo pipe.obj; head -c 9 pipe.obj & terrella " EXPORT "pipe.obj");
    assert_int_equal(o.status, 1);
    SAYS(o.err, "cannot write pipe.obj: Broken pipe");
    o = scratch_run("yes 1,2 | (terrella height ground.json; echo status $? >&2) | head -n 1");
    SAYS(o.err, "cannot write standard output: Broken pipe\nstatus 1");
}

TEST(a_png_holds_its_pixels) {
    static uint8_t pixels[SIDE * SIDE][4];
    OK(write_noise("noise.png", &error));
    GDALDatasetH png = GDALOpen("noise.png", GA_ReadOnly);
    assert_int_equal(GDALDatasetRasterIO(png, GF_Read, 0, 0, SIDE, SIDE, pixels, SIDE, SIDE,
                                         GDT_Byte, 3, NULL, 4, 0, 1),
                     CE_None);
    GDALClose(png);
    for (size_t k = 0; k < COUNT_OF(noise); k++)
        assert_memory_equal(pixels[k], &noise[k], 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_that_fails_half_way_leaves_nothing),
        cmocka_unit_test(nor_does_a_kill),
        cmocka_unit_test(without_unnamed_files_a_kill_leaves_only_a_hidden_one),
        cmocka_unit_test(a_finished_file_replaces_the_earlier_one_and_keeps_its_links_and_mode),
        cmocka_unit_test(a_full_disk_is_an_error_that_keeps_the_earlier_file),
        cmocka_unit_test(a_closed_pipe_is_an_error_and_no_signal),
        cmocka_unit_test(a_png_holds_its_pixels)};
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
