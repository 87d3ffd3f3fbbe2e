/* The viewer's window. Pictures come back to host memory and are shown through OpenGL, so it works
 * on any Vulkan device, also one that cannot present. */
#ifndef CLI_VIEWER_DISPLAY_H
#define CLI_VIEWER_DISPLAY_H

#include "viewer/state.h"

/* Opens viewer->window, at the size of the viewer's camera. */
trl_status display_open(viewer_state *viewer, trl_error *error);

/* Shows a picture, under any problem, the figures and the help. It waits for the monitor. */
trl_status display_picture(viewer_state *viewer, const trl_picture *picture, trl_error *error);

/* Frees what the display holds. Ending GLFW closes the window. */
void display_free(viewer_state *viewer);

#endif
