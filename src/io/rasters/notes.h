/* What had to be assumed of many rasters, gathered so that each thing is said once. */
#ifndef IO_RASTERS_NOTES_H
#define IO_RASTERS_NOTES_H

#include "base/host.h"

typedef struct shared_note {
    trl_log_level level;
    char *text;
    char *first_name, *second_name; /* of the rasters that drew it; the second may be NULL */
    size_t count;
} shared_note;

/* Zeroed, it is empty. */
typedef ARRAY(shared_note) raster_notes;

/* Tells the host's log, and empties the list. */
void raster_notes_flush(const trl_host *host, raster_notes *notes);

#endif
