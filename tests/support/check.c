#include "support/check.h"

#include <unistd.h>

void check_failed(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double value, double wanted, double tolerance, const char *what, const char *file,
                int line) {
    if (!(fabs(value - wanted) <= tolerance))
        check_failed(file, line, "%s is %.12g, not within %g of %.12g", what, value, tolerance,
                     wanted);
}

static bool data_is_required(void) {
    const char *ci = getenv("CI");
    return ci && strcmp(ci, "true") == 0 && access(TEST_DATA, F_OK) == 0;
}

const char *data_file(const char *name) {
    static char paths[4][4096];
    static unsigned next;
    char *path = paths[next++ % 4];
    snprintf(path, sizeof *paths, "%s/%s", TEST_DATA, name);
    if (access(path, R_OK) != 0) {
        CHECK(!data_is_required(), "%s cannot be read, and under CI=true no data test is skipped",
              path);
        skip();
    }
    return path;
}
