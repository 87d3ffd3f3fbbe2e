#include "io/gdal/scope.h"

#include <stdio.h>
#include <string.h>

/* Warnings about parts of a file that are not used. Many sound files draw them. */
static bool is_harmless(const char *message) {
    static const char *const marks[] = {"Unknown field with tag",
                                        "tags are not sorted",
                                        "ASCII value for tag",
                                        "Sum of Photometric type-related",
                                        "Incompatible type for \"RichTIFFIPTC\"",
                                        "iCCP",
                                        "cHRM",
                                        "Interlace handling",
                                        "NC_GLOBAL:Conventions",
                                        "is not a Time",
                                        "is not a Vertical",
                                        "No 1D variable is indexed",
                                        "NetCDF driver detected file type",
                                        "Recode from",
                                        "couldn't be converted correctly"};
    for (size_t k = 0; k < COUNT_OF(marks); k++)
        if (strstr(message, marks[k]))
            return true;
    return false;
}

static void keep_warning(gdal_scope *scope, const char *message) {
    if (scope->warning_count == MAX_GDAL_WARNINGS || is_harmless(message))
        return;
    char *kept = scope->warnings[scope->warning_count];
    snprintf(kept, sizeof *scope->warnings, "%s", message);
    for (char *c = kept; *c; c++)
        if (*c == '\n')
            *c = ' ';
    for (size_t k = 0; k < scope->warning_count; k++)
        if (strcmp(scope->warnings[k], kept) == 0)
            return;
    scope->warning_count++;
}

/* A driver's own complaint comes first, but only the next says which file of a mosaic it is, as
 * "FILE, band 1: IReadBlock failed". */
static void keep_error(gdal_scope *scope, CPLErrorNum number, const char *message) {
    const char *end_of_name =
        strstr(message, ": IReadBlock failed") ? strstr(message, ", band ") : NULL;
    if (!scope->failed) {
        snprintf(scope->message, sizeof scope->message, "%s", message);
        scope->failed = true;
        scope->out_of_memory = number == CPLE_OutOfMemory;
        scope->names_file = end_of_name != NULL;
    } else if (end_of_name && !scope->names_file) {
        size_t size = strlen(scope->message);
        snprintf(scope->message + size, sizeof scope->message - size, " (in %.*s)",
                 (int)(end_of_name - message), message);
        scope->names_file = true;
    }
}

static void CPL_STDCALL hear(CPLErr kind, CPLErrorNum number, const char *message) {
    gdal_scope *scope = gdal.CPLGetErrorHandlerUserData();
    if (kind >= CE_Failure)
        keep_error(scope, number, message);
    else if (kind == CE_Warning)
        keep_warning(scope, message);
}

void gdal_enter(gdal_scope *scope) {
    scope->failed = false;
    scope->out_of_memory = false;
    scope->names_file = false;
    scope->warning_count = 0;
    gdal.CPLPushErrorHandlerEx(hear, scope);
}

void gdal_leave(void) {
    gdal.CPLPopErrorHandler();
}

void *gdal_buffer(const trl_host *host, size_t count, size_t size) {
    void *buffer = host_resize(host, NULL, count, size);
    if (!buffer)
        gdal.CPLError(CE_Failure, CPLE_OutOfMemory, "out of memory");
    return buffer;
}
