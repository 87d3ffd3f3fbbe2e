/* The command's estimate of the time that is left. */
#include "support/scratch.h"

#include "common/console.h"

#include <unistd.h>

/* A hundredth takes at least 0.55 s, so the last 49 take at least 27. Counting the half that was
 * done before the first report would give one second. */
TEST(the_rate_is_measured_from_the_first_report) {
    int kept = dup(STDERR_FILENO);
    FILE *log = fopen("log", "w");
    CHECK(kept >= 0 && log, "standard error cannot be redirected");
    dup2(fileno(log), STDERR_FILENO);
    host_progress(console_host(), "frames", 0.5);
    usleep(550000);
    host_progress(console_host(), "frames", 0.51);
    dup2(kept, STDERR_FILENO);
    close(kept);
    fclose(log);

    const char *line = scratch_read("log");
    SAYS(line, "frames:  51%, ");
    char *colon;
    long minutes = strtol(strchr(line, ',') + 1, &colon, 10);
    CHECK(60 * minutes + strtol(colon + 1, NULL, 10) >= 27, "too little is left: %s", line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rate_is_measured_from_the_first_report)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
