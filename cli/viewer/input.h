/* The viewer's keys. pointer.h has its mouse. */
#ifndef CLI_VIEWER_INPUT_H
#define CLI_VIEWER_INPUT_H

#include "viewer/state.h"

/* Lines that list them. */
extern const char input_help[];

/* Call once the window is open. It keeps a pointer to the viewer. */
void input_attach(viewer_state *viewer);

/* Handles the events since the last call, and flies for `seconds` by the keys that are held. */
void input_poll(viewer_state *viewer, double seconds);

#endif
