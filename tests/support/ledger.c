#include "support/ledger.h"

static void *reallocate(void *user, void *block, size_t size) {
    ledger *l = user;
    if (!size) {
        l->blocks--;
        free(block);
        return NULL;
    }
    if (++l->calls == l->fail_at)
        return NULL;
    l->blocks += !block;
    if (size > l->largest)
        l->largest = size;
    return realloc(block, size);
}

trl_host ledger_host(ledger *l) {
    return (trl_host){.struct_size = sizeof(trl_host), .user = l, .reallocate = reallocate};
}
