/* What every test includes. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "base/host.h"
#include "base/maths.h"

#include <terrella/terrella.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Unlike cmocka's own, this is known not to return, which static analysis needs. */
_Noreturn void check_failed(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
#define CHECK(condition, ...)                                                                      \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, __VA_ARGS__))

/* Calls under these pass `&error`: OK(trl_world_create(&desc, &world, &error)). */
#define OK(call)                                                                                   \
    do {                                                                                           \
        trl_error error = {0};                                                                     \
        trl_status got = (call);                                                                   \
        CHECK(got == TRL_OK, "status %d: %s", got, error.message);                                 \
    } while (0)
#define FAILS(call, wanted, words)                                                                 \
    do {                                                                                           \
        trl_error error = {0};                                                                     \
        trl_status got = (call);                                                                   \
        CHECK(got == (wanted) && strstr(error.message, words), "status %d: %s", got,               \
              error.message);                                                                      \
    } while (0)

void check_near(double value, double wanted, double tolerance, const char *what, const char *file,
                int line);
#define NEAR(value, wanted, tolerance)                                                             \
    check_near(value, wanted, tolerance, #value, __FILE__, __LINE__)

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* A file of the real data, valid until the fourth call after. If it is absent the test is skipped;
 * or, with CI=true and the data's folder present, fails. */
const char *data_file(const char *name);

#endif
