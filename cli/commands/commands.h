/* The commands that draw to files or answer questions. Each is in the file of its name. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "common/command.h"

extern const command_desc render_command;
extern const command_desc fly_command;
extern const command_desc lidar_command;
extern const command_desc height_command;
extern const command_desc raycast_command;
extern const command_desc instances_command;
extern const command_desc craters_command;
extern const command_desc export_command;
extern const command_desc info_command;

#endif
