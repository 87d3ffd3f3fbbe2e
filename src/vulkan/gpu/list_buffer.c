#include "vulkan/gpu/list_buffer.h"

#include <string.h>

trl_status list_buffer_need(list_buffer *l, const trl_host *host, size_t size, trl_error *error) {
    /* Software drivers read even what a thread has no use for, so it is never empty. */
    size = MAX(size, 1);
    buffer_need(&l->buffer, size);
    l->next.count = 0;
    return ARRAY_RESERVE(host, &l->next, size) ? TRL_OK : FAIL_MEMORY(error);
}

void list_buffer_append(list_buffer *l, const void *bytes, size_t size) {
    if (size)
        memcpy(l->next.items + l->next.count, bytes, size);
    l->next.count += size;
}

trl_status list_buffer_record(list_buffer *l, recorder *to, trl_error *error) {
    byte_array written = l->next;
    if (l->buffer.filled && written.count == l->sent.count &&
        memcmp(written.items, l->sent.items, written.count) == 0)
        return TRL_OK;
    l->next = l->sent;
    l->sent = written;
    l->buffer.filled = true;
    return record_upload(to, &l->buffer, written.items, written.count, error);
}

void list_buffer_free(list_buffer *l, const trl_host *host) {
    ARRAY_FREE(host, &l->next);
    ARRAY_FREE(host, &l->sent);
}
