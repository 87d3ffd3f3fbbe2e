#include "io/gdal/scope.h"

#include <stdio.h>
#include <string.h>

static void CPL_STDCALL keep_error(CPLErr kind, CPLErrorNum number, const char *message) {
    (void)number;
    gdal_scope *scope = gdal.CPLGetErrorHandlerUserData();
    if (kind < CE_Failure)
        return;
    /* A driver's own complaint comes first, but only the next says which file of a mosaic it is. */
    bool names_file = strstr(message, ": IReadBlock failed") && strstr(message, ", band ");
    if (!scope->failed) {
        snprintf(scope->message, sizeof scope->message, "%s", message);
    } else if (names_file && !scope->named) {
        size_t size = strlen(scope->message);
        snprintf(scope->message + size, sizeof scope->message - size, " (in %.*s)",
                 (int)(strstr(message, ", band ") - message), message);
    }
    scope->named = names_file || (scope->failed && scope->named);
    scope->failed = true;
}

void gdal_enter(gdal_scope *scope) {
    scope->failed = scope->named = false;
    gdal.CPLPushErrorHandlerEx(keep_error, scope);
}

void gdal_leave(void) {
    gdal.CPLPopErrorHandler();
}
