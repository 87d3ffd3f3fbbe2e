/* Notes, warnings and progress, all on standard error. */
#ifndef CLI_COMMON_CONSOLE_H
#define CLI_COMMON_CONSOLE_H

#include <terrella/base.h>

/* A host that prints the library's log and progress. Any thread may use it, at any time. */
const trl_host *console_host(void);

/* Whether anything was logged as TRL_LOG_ERROR, which makes the command fail in the end. */
bool console_saw_errors(void);

/* Fails if anything that was printed to standard output could not be written. */
trl_status flush_standard_output(trl_error *error);

#endif
