/* The ground within some distance of a place, as --near and --within give it. */
#ifndef CLI_COMMANDS_REGION_H
#define CLI_COMMANDS_REGION_H

#include "common/command.h"

static inline trl_status check_region_flags(const command_options *options, trl_error *error) {
    if (!is_given(options->near[0]) || !is_given(options->within))
        return FAIL_USAGE(error, "--near LAT,LON and --within M are both needed");
    return TRL_OK;
}

#endif
