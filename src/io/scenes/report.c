#include "io/scenes/report.h"

#include "base/system.h"
#include "base/urls.h"

#include <terrella/io.h>

#include <stdarg.h>

void say(const report *to, const char *format, ...) {
    char text[PATH_SIZE + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    redact_urls(text);
    to->line(to->user, text);
}
