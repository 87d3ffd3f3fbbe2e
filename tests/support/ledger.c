#include "support/ledger.h"

#include <malloc.h>

#ifdef _WIN32
#define malloc_usable_size(block) ((block) ? _msize(block) : 0)
#endif

static void *reallocate(void *user, void *block, size_t size) {
    ledger *l = user;
    if (!size) {
        l->blocks--;
        l->bytes -= malloc_usable_size(block);
        free(block);
        return NULL;
    }
    if (++l->calls == l->fail_at)
        return NULL;
    l->blocks += !block;
    if (size > l->largest)
        l->largest = size;
    l->bytes -= malloc_usable_size(block);
    block = realloc(block, size);
    l->bytes += malloc_usable_size(block);
    return block;
}

trl_host ledger_host(ledger *l) {
    return (trl_host){.struct_size = sizeof(trl_host), .user = l, .reallocate = reallocate};
}
