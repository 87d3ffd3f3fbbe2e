/* terrella view: flying over a scene in a window. */
#ifndef CLI_VIEWER_VIEW_H
#define CLI_VIEWER_VIEW_H

#include "common/command.h"

extern const command_desc view_command;

#endif
