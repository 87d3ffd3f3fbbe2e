/* Reading a command's flags, and listing them. */
#ifndef CLI_COMMON_FLAGS_H
#define CLI_COMMON_FLAGS_H

#include "common/command.h"

/* Fills in all of `options` from the words that follow the command's name. It checks each flag
 * alone, and leaves their combinations to the command. Every failure is STATUS_USAGE. */
trl_status parse_flags(const command_desc *command, int count, char **words,
                       command_options *options, trl_error *error);

/* To standard output. */
void print_help(const command_desc *command);

#endif
