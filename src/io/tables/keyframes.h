/* Smooth motion between the keyframes of a camera path. */
#ifndef IO_TABLES_KEYFRAMES_H
#define IO_TABLES_KEYFRAMES_H

#include <terrella/io.h>

/* The row at `time`, in seconds. Past either end, the motion there goes on. There must be at least
 * one key. Their times must ascend, and all must have the same columns. */
trl_row keyframes_at(const trl_body *body, const trl_row *keys, size_t count, double time);

/* Whether two keys are so nearly opposite on the globe that no one way between them is meant. */
bool keyframes_are_antipodal(const trl_body *body, const trl_row *first, const trl_row *second);

#endif
