/* GDAL follows whatever a file names, through many drivers and libraries. So it reads files only on
 * threads of ours, whose settings are theirs alone, and which the kernel keeps off the network
 * unless that was allowed. */
#ifndef IO_GDAL_THREAD_H
#define IO_GDAL_THREAD_H

#include "io/gdal/scope.h"

typedef trl_status gdal_job(void *user, gdal_scope *scope, trl_error *error);

/* Runs a job on such a thread, and waits for it. GDAL must have been loaded. A job must not call
 * this, or anything else that starts a thread: that one would be confined for good. */
trl_status gdal_run(bool allow_network, gdal_job *job, void *user, trl_error *error);

/* Threads are kept for later jobs while anything holds them. */
void gdal_threads_hold(void);
void gdal_threads_let_go(void);

/* Within a job: whether the kernel confines it. */
bool gdal_job_is_confined(void);

/* A host for jobs, which calls the log and progress of `outer` on the thread that is waiting, since
 * they may need the network. `outer` must outlive it. */
trl_host gdal_job_host(const trl_host *outer);

#endif
