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

const char *data_file(const char *name) {
    static char paths[4][4096];
    static unsigned next;
    char *path = paths[next++ % 4];
    snprintf(path, sizeof *paths, "%s/%s", TEST_DATA, name);
    if (access(path, R_OK) != 0)
        skip();
    return path;
}
