/* The viewer's mouse. */
#ifndef CLI_VIEWER_POINTER_H
#define CLI_VIEWER_POINTER_H

#include "viewer/state.h"

/* The window's user pointer must be the viewer. */
void pointer_attach(viewer_state *viewer);

/* The ground, water or building that a pixel of a camera shows. False for the sky. */
bool point_in_pixel(const trl_world *world, const trl_lens *lens, const trl_camera *camera,
                    const double pixel[2], vector *point);

/* The same for the cursor. */
bool point_under_cursor(const viewer_state *viewer, vector *point);

#endif
