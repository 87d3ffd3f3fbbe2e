/* Writing a caller's bytes to a file, whole or not at all. */
#include "base/system.h"

#include <terrella/io.h>

trl_status trl_write_file(const char *name, const void *bytes, size_t size, trl_error *error) {
    whole_file file;
    TRY(whole_file_open(&file, name, WHOLE_FILE_OUTPUT, error));
    if (size)
        fwrite(bytes, 1, size, file.stream);
    return whole_file_close(&file, TRL_OK, error);
}
