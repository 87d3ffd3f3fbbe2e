#include "io/gdal/scope.h"

#include <stdio.h>
#include <string.h>

/* A driver's own complaint comes first, but only the next says which file of a mosaic it is, as
 * "FILE, band 1: IReadBlock failed". */
static void CPL_STDCALL keep_error(CPLErr kind, CPLErrorNum number, const char *message) {
    (void)number;
    if (kind < CE_Failure)
        return;
    gdal_scope *scope = gdal.CPLGetErrorHandlerUserData();
    const char *end_of_name =
        strstr(message, ": IReadBlock failed") ? strstr(message, ", band ") : NULL;
    if (!scope->failed) {
        snprintf(scope->message, sizeof scope->message, "%s", message);
        scope->failed = true;
        scope->names_file = end_of_name != NULL;
    } else if (end_of_name && !scope->names_file) {
        size_t size = strlen(scope->message);
        snprintf(scope->message + size, sizeof scope->message - size, " (in %.*s)",
                 (int)(end_of_name - message), message);
        scope->names_file = true;
    }
}

void gdal_enter(gdal_scope *scope) {
    scope->failed = false;
    scope->names_file = false;
    gdal.CPLPushErrorHandlerEx(keep_error, scope);
}

void gdal_leave(void) {
    gdal.CPLPopErrorHandler();
}
