/* Telling the host what was assumed of a raster, and what GDAL said of it. */
#include "io/rasters/notes.h"

#include "base/maths.h"
#include "base/urls.h"
#include "io/rasters/steps.h"

#include <stdarg.h>
#include <string.h>

#define MAX_NOTE_SIZE 1024

/* False if out of memory. */
static bool gather(const raster *r, trl_log_level level, const char *text) {
    const trl_host *host = &r->host;
    for (size_t k = 0; k < r->notes->count; k++) {
        shared_note *note = &r->notes->items[k];
        if (strcmp(note->text, text) != 0)
            continue;
        if (note->count == 1)
            note->second_name = host_string(host, r->name);
        if (!note->second_name)
            return false;
        note->count++;
        return true;
    }
    shared_note note = {.level = level,
                        .text = host_string(host, text),
                        .first_name = host_string(host, r->name),
                        .count = 1};
    if (note.text && note.first_name && ARRAY_PUSH(host, r->notes, note))
        return true;
    host_free(host, note.text);
    host_free(host, note.first_name);
    return false;
}

void raster_note(const raster *r, trl_log_level level, const char *format, ...) {
    char text[MAX_NOTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    redact_urls(text);
    if (!r->notes || !gather(r, level, text))
        host_log(&r->host, level, "%s: %s", r->name, text);
}

void raster_notes_flush(const trl_host *host, raster_notes *notes) {
    for (size_t k = 0; k < notes->count; k++) {
        const shared_note *note = &notes->items[k];
        if (note->count == 1)
            host_log(host, note->level, "%s: %s", note->first_name, note->text);
        else if (note->count == 2)
            host_log(host, note->level, "%s and %s: %s", note->first_name, note->second_name,
                     note->text);
        else
            host_log(host, note->level, "%s, %s and %zu more: %s", note->first_name,
                     note->second_name, note->count - 2, note->text);
        host_free(host, note->text);
        host_free(host, note->first_name);
        host_free(host, note->second_name);
    }
    ARRAY_FREE(host, notes);
}

bool raster_first_mention(const raster *r, const char *text) {
    uint64_t hash = hash_text(0, text);
    mention_list *said = r->mentions;
    mutex_lock(&said->lock);
    bool is_new = said->count < MAX_MENTIONS;
    for (size_t k = 0; k < said->count; k++)
        is_new &= said->hashes[k] != hash;
    if (is_new)
        said->hashes[said->count++] = hash;
    mutex_unlock(&said->lock);
    return is_new;
}

/* Whether it is about axes or columns that were then read without GDAL's help. */
static bool is_overtaken(const raster *r, const char *warning) {
    static const char *const marks[] = {"Longitude/X dimension", "Latitude/Y dimension",
                                        "not spaced evenly", "X, Y or Z column names", "axis unit"};
    for (size_t k = 0; k < COUNT_OF(marks) && r->axes.understood; k++)
        if (strstr(warning, marks[k]))
            return true;
    return false;
}

void raster_pass_on_warnings(const raster *r, const gdal_scope *scope) {
    for (size_t k = 0; k < scope->warning_count; k++) {
        const char *warning = scope->warnings[k];
        if (!is_overtaken(r, warning) && raster_first_mention(r, warning))
            raster_note(r, TRL_LOG_WARNING, "GDAL says: %s", warning);
    }
}
