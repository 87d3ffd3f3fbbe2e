#include "commands/flight_sun.h"

#include "base/date_text.h"
#include "base/host.h"
#include "base/maths.h"
#include "common/camera.h"
#include "common/command.h"
#include "common/console.h"
#include "common/files.h"

#define NIGHT_PROBES 32 /* steps along the flight at which the sun's height is found */

/* Only a GPX track has dates. Those of a table leave the sky alone. */
static bool follows_dated_track(const flight *f) {
    static const char *const endings[] = {".gpx"};
    const char *file = f->options->table;
    return !isnan(trl_path_date(f->path, 0)) &&
           (!file || has_one_of_endings(file, endings, COUNT_OF(endings)));
}

/* Fails if the track has a date that has no sky, as a receiver with no fix may write. */
static trl_status find_night(const flight *f, bool *has_night, trl_error *error) {
    const trl_body *body = trl_world_body(trl_scene_world(f->scene));
    double end = trl_path_time(f->path, trl_path_frames(f->path) - 1);
    *has_night = false;
    for (int k = 0; k <= NIGHT_PROBES; k++) {
        double time = end * k / NIGHT_PROBES;
        trl_frame frame = f->frame;
        TRY(trl_path_at(f->path, time, &frame, error));
        TRY(trl_scene_sky_at(f->scene, trl_path_date(f->path, time), &frame, error));
        double at[2], up[3];
        trl_place_from_position(body, frame.camera.position, at);
        trl_direction_from_angles(body, at, 0, 90, up);
        *has_night |= dot(vector_of(frame.sun), vector_of(up)) < 0;
    }
    return TRL_OK;
}

static void take_date_from_track(flight *f) {
    bool has_night;
    trl_error why;
    if (find_night(f, &has_night, &why) != TRL_OK) {
        host_log(console_host(), TRL_LOG_NOTE, "the track's date does not set the sun: %s",
                 why.message);
        return;
    }
    f->sky_date = trl_path_date(f->path, 0);
    char start[DATE_TEXT_SIZE];
    date_to_text(f->sky_date, start);
    host_log(console_host(), TRL_LOG_NOTE, "the track's date, %s, sets the sun%s", start,
             has_night ? "; that puts some or all of the flight at night, so for daylight give "
                         "another --time, or a --sun such as 180,45"
                       : "");
}

/* The sun stands still unless a date or the path moves it. Every shard takes it from the path's
 * first row, so that they agree. */
trl_status flight_set_sun(flight *f, trl_error *error) {
    TRY(flight_pose(f, 0, &f->frame, NULL, error));
    const double *sun = f->frame.sun;
    bool path_has_sun = sun[0] != 0 || sun[1] != 0 || sun[2] != 0;
    if (path_has_sun && is_given(f->options->sun[0]))
        return FAIL_USAGE(error, "the path has a sun of its own, so it takes no --sun");
    fix_sun(f->options, trl_world_body(trl_scene_world(f->scene)), &f->frame);
    f->sky_date = trl_scene_date(f->scene);
    if (isnan(f->sky_date) && !is_given(f->options->sun[0]) && follows_dated_track(f))
        take_date_from_track(f);
    return TRL_OK;
}
