/* From output patterns to the names of a frame's files. */
#include "commands/frame_files.h"

#include <sys/stat.h>
#include <unistd.h>

/* The pattern is the user's, so it is never handed to printf. */
static trl_status expand(const char *pattern, size_t frame, char *name, trl_error *error) {
    size_t size = 0, numbers = 0;
    const char *c = pattern;
    for (; *c && size < NAME_SIZE - 128; c++) {
        size_t digits = *c == '%' && c[1] == '0' ? strspn(c + 1, "0123456789") : 0;
        if (*c == '%' && digits <= 3 && c[1 + digits] == 'd') {
            size += (size_t)snprintf(name + size, 128, "%0*zu",
                                     digits ? (int)strtol(c + 1, NULL, 10) : 1, frame);
            c += digits + 1, numbers++;
        } else {
            name[size++] = *c;
            c += *c == '%' && c[1] == '%';
        }
    }
    name[size] = 0;
    if (*c)
        return usage_error(error, "the name %.60s... is too long", pattern);
    return numbers == 1
               ? TRL_OK
               : usage_error(error, "%s needs one %%d or %%05d, for the frame's number", pattern);
}

trl_status name_files(const output_names *patterns, size_t frame, frame_files *files,
                      trl_error *error) {
    files->names = *patterns;
    const char **names[OUTPUT_COUNT] = {&files->names.image, &files->names.depth, &files->names.ids,
                                        &files->names.radiance, &files->names.stats};
    for (int k = 0; k < OUTPUT_COUNT; k++) {
        files->text[k][0] = 0;
        if (!*names[k])
            continue;
        TRY(expand(*names[k], frame, files->text[k], error));
        *names[k] = files->text[k];
    }
    return TRL_OK;
}

/* A file appears whole or not at all, so one that is there is done. */
bool files_exist(const frame_files *files) {
    for (int k = 0; k < OUTPUT_COUNT; k++)
        if (files->text[k][0] && access(files->text[k], F_OK) != 0)
            return false;
    return true;
}

/* A folder that cannot be made shows as an error when its file is written. */
void make_folders(frame_files *files) {
    for (int k = 0; k < OUTPUT_COUNT; k++)
        for (char *slash = files->text[k]; *slash && (slash = strchr(slash + 1, '/'));
             *slash = '/') {
            *slash = 0;
            mkdir(files->text[k], 0777);
        }
}
