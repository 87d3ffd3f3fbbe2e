#include "viewer/recorder.h"

#include "base/system.h"
#include "common/places.h"

/* fly moves smoothly between rows, which also steadies a hand on the mouse. */
#define SECONDS_BETWEEN_ROWS 0.1

void free_file_name(const char *ending, char name[PATH_SIZE]) {
    int number = 1;
    do
        snprintf(name, PATH_SIZE, "terrella-%04d%s", number++, ending);
    while (path_exists(name));
}

trl_status recorder_start(path_recorder *recorder, const trl_body *body, double now,
                          trl_error *error) {
    *recorder = (path_recorder){.start = now, .last = -INFINITY};
    free_file_name(".csv", recorder->name);
    TRY(whole_file_open(&recorder->file, recorder->name, WHOLE_FILE_OUTPUT, error));
    fprintf(recorder->file.stream, "time,%s,alt,heading,pitch\n",
            is_globe(body) ? "lat,lon" : "x,y");
    recorder->is_on = true;
    return TRL_OK;
}

void recorder_add(path_recorder *recorder, const pilot_state *pilot, double now) {
    if (!recorder->is_on || now - recorder->start < recorder->last + SECONDS_BETWEEN_ROWS)
        return;
    recorder->last = now - recorder->start;
    fprintf(recorder->file.stream, "%.3f,%.9f,%.9f,%.3f,%.3f,%.3f\n", recorder->last, pilot->at[0],
            pilot->at[1], pilot->altitude, pilot->heading, pilot->pitch);
}

trl_status recorder_stop(path_recorder *recorder, trl_error *error) {
    if (!recorder->is_on)
        return TRL_OK;
    recorder->is_on = false;
    TRY(whole_file_close(&recorder->file, TRL_OK, error));
    fprintf(stderr, "terrella: wrote %s\n", recorder->name);
    return TRL_OK;
}
