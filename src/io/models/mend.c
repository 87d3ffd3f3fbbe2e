#include "io/models/mend.h"

void mended_file_free(const trl_host *host, mended_file *file) {
    host_free(host, file->contents.bytes);
    for (size_t k = 0; k < file->transforms.count; k++)
        host_free(host, file->transforms.items[k].material);
    ARRAY_FREE(host, &file->transforms);
    host_free(host, file->texture);
}
