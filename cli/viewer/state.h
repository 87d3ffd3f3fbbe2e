/* What the viewer's loop, its input and its display share. */
#ifndef CLI_VIEWER_STATE_H
#define CLI_VIEWER_STATE_H

#include "base/date_text.h"
#include "base/system.h"
#include "common/options.h"
#include "common/places.h"
#include "viewer/glfw.h"
#include "viewer/pilot.h"
#include "viewer/recorder.h"

#include <terrella/io.h>
#include <terrella/vulkan.h>
#include <time.h>

typedef struct viewer_state {
    const command_options *options;
    GLFWwindow *window;

    /* The last scene that loaded and drew. */
    trl_scene *scene;
    trl_renderer *renderer;
    double loaded_ms;     /* when the scene was, which is time 0 for its movers */
    uint64_t scene_stamp; /* of its file, when that was last read */

    /* The date at that time, in seconds since 1970. NaN while the sun is set by hand. */
    double date;

    pilot_state pilot;
    trl_camera camera;     /* the pilot's */
    double overhead_width; /* metres across, under --ortho */
    trl_frame frame;
    trl_draw draw;

    /* While frozen, what is drawn is still chosen for the camera as it was. */
    bool culling_frozen;
    trl_camera frozen_camera;

    pilot_state home;  /* where it started */
    vector focus;      /* what it saw there, or last flew to */
    pilot_glide glide; /* to a double click, or home */
    path_recorder recorder;

    double cursor[2]; /* its last position in the window */
    bool has_pivot;   /* while it orbits */
    vector pivot;
    double last_click_time, last_click[2];
    bool is_over_ground; /* the cursor is, as of the last frame */
    vector under_cursor;
    bool help_hidden, wants_screenshot, wants_recording;

    double frame_ms;                 /* by the wall clock */
    char problem[sizeof(trl_error)]; /* a failure that the viewer outlived, or empty */
    uint8_t *pixels;                 /* the picture with its text */
    size_t pixel_capacity;           /* bytes */
} viewer_state;

static inline const trl_body *viewer_body(const viewer_state *viewer) {
    return trl_world_body(trl_scene_world(viewer->scene));
}

static inline double viewer_date(const viewer_state *viewer) {
    return viewer->date + (clock_ms() - viewer->loaded_ms) / 1000;
}

/* As --time takes it. The viewer must have a date. */
static inline void viewer_write_date(const viewer_state *viewer, char text[DATE_TEXT_SIZE]) {
    date_to_text(viewer_date(viewer), text);
}

/* Degrees, as seen from the pilot's place. */
static inline double viewer_sun_azimuth(const viewer_state *viewer) {
    return heading_of(viewer_body(viewer), viewer->pilot.at, vector_of(viewer->frame.sun));
}
static inline double viewer_sun_elevation(const viewer_state *viewer) {
    return pitch_of(viewer_body(viewer), viewer->pilot.at, vector_of(viewer->frame.sun));
}

#endif
