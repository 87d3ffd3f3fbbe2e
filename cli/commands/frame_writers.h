/* Threads that write fly's frames while later ones are drawn. One thread makes all these calls. */
#ifndef CLI_COMMANDS_FRAME_WRITERS_H
#define CLI_COMMANDS_FRAME_WRITERS_H

#include "commands/frame_labels.h"

typedef struct frame_writers frame_writers;

/* It may start fewer threads than asked, but at least one. */
trl_status frame_writers_start(uint32_t threads, frame_writers **started, trl_error *error);

/* Copies the picture, and waits only if every thread is busy. Fails if an earlier frame did. The
 * patterns must outlive the writers. */
trl_status frame_writers_submit(frame_writers *writers, const output_names *patterns,
                                const trl_picture *picture, const picture_origin *origin,
                                const frame_label *label, trl_error *error);

/* Until all that was submitted is written. Fails if a frame did. */
trl_status frame_writers_wait(frame_writers *writers, trl_error *error);

/* Finishes what was submitted, and frees the writers. Returns `status` if that is a failure, and
 * else their own first failure, if any. */
trl_status frame_writers_stop(frame_writers *writers, trl_status status, trl_error *error);

#endif
