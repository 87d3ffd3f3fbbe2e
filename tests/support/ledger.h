/* A host that counts its allocations, and can fail one. */
#ifndef TESTS_LEDGER_H
#define TESTS_LEDGER_H

#include "support/check.h"

#include <stdatomic.h>

typedef struct ledger {
    atomic_long calls, blocks;
    atomic_size_t bytes, largest; /* that it holds, and of one block */
    long fail_at;                 /* the call that fails, from 1; or 0 */
} ledger;

trl_host ledger_host(ledger *l);

#endif
