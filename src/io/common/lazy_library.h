/* A shared library that is opened at its first use, and stays open. */
#ifndef IO_COMMON_LAZY_LIBRARY_H
#define IO_COMMON_LAZY_LIBRARY_H

#include "base/status.h"

#include <pthread.h>

/* Given a list of functions, these make a struct of pointers to them, and their names in order. */
#define LAZY_POINTER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LAZY_NAME(name) #name,

typedef struct lazy_library {
    const char *path;         /* where the build found it, ending in its soname */
    const char *purpose;      /* for the message if it is absent */
    const char *const *names; /* ends in NULL */
    void *table;              /* gets a pointer for each name */
    pthread_mutex_t lock;
    void *handle;
} lazy_library;

/* Thread-safe. */
trl_status lazy_library_load(lazy_library *library, trl_error *error);

#endif
