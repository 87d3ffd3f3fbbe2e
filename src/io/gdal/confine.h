/* Taking the network, and other programs, away from one thread. */
#ifndef IO_GDAL_CONFINE_H
#define IO_GDAL_CONFINE_H

#include <stdbool.h>

/* From now on, neither this thread nor any that it starts can make a socket or run a program. Other
 * threads are untouched. False if the kernel has no seccomp filters. */
bool confine_thread(void);

#endif
