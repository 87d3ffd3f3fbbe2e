/* What GDAL may do on one of our threads: whether it may use the network, or run other programs. */
#ifndef IO_GDAL_CONFINE_H
#define IO_GDAL_CONFINE_H

#include <stdbool.h>

/* Gives GDAL its settings for the calling thread; other threads are untouched. Without
 * `allow_network`, neither this thread nor any that it starts can ever again make a socket or run a
 * program. Gives whether the kernel enforces that, for which it needs seccomp filters. */
bool gdal_confine_begin(bool allow_network);

/* Call it, with the same argument, before the thread ends. It frees memory, and lifts nothing that
 * the kernel enforces. */
void gdal_confine_end(bool allow_network);

#endif
