/* The viewer: a pilot that moves the camera, and an overlay of text. */
#ifndef CLI_VIEW_H
#define CLI_VIEW_H

#include "viewer/glfw.h"

typedef struct pilot {
    double at[2], altitude;
    double heading, pitch;
    double above; /* the ground or the water, after the last pilot_settle */
    bool walking;
} pilot;

pilot pilot_from(const trl_body *body, const trl_camera *camera);

/* Metres along the ground. The heading is carried along, so a pole can be crossed. */
void pilot_slide(pilot *p, const trl_body *body, double ahead, double right);

/* Along the line of sight, or level when walking. The inputs are from -1 to 1. */
void pilot_fly(pilot *p, const trl_body *body, double ahead, double right, double up,
               double seconds);

/* Moves by a share of the height for each notch. */
void pilot_zoom(pilot *p, const trl_body *body, double notches);

/* Keeps the pilot above the ground, or on it when walking, and places the camera. */
trl_status pilot_settle(pilot *p, const trl_world *world, trl_camera *camera, trl_error *error);

/* Draws lines of text over a darkened box, from the top left, wrapping at the image's edge. */
void overlay_text(uint8_t *pixels, uint32_t width, uint32_t height, const char *text);

typedef struct viewer {
    const options *o;
    GLFWwindow *window;
    trl_scene *scene;
    trl_renderer *renderer;
    long long scene_stamp;
    pilot pilot;
    trl_frame frame;
    trl_draw draw;
    trl_camera camera, frozen_camera;
    bool frozen, help_hidden, wants_screenshot;
    double cursor[2], frame_ms;
    char problem[sizeof(trl_error)];
    uint8_t *pixels;
    size_t pixel_bytes;
} viewer;

/* view_input.c */
void input_attach(viewer *v);
void input_poll(viewer *v, double seconds);
extern const char input_help[];
void sun_angles(const viewer *v, double *azimuth, double *elevation);
void angles_of(const trl_body *body, const double at[2], const double direction[3], double *heading,
               double *pitch);

#endif
