#include "commands/frame_files.h"

#include "base/system.h"
#include "common/command.h"
#include "common/files.h"

#include <stdio.h>
#include <stdlib.h>

/* Of a width, such as the 05 of %05d. So a number has at most 99 digits, and fits NUMBER_SIZE. */
#define MAX_WIDTH_DIGITS 3
#define NUMBER_SIZE 128

/* The length of the %d or %05d that `text` starts with, or 0 if it starts with neither. */
static size_t placeholder_length(const char *text) {
    if (text[0] != '%')
        return 0;
    size_t width_digits = text[1] == '0' ? strspn(text + 1, "0123456789") : 0;
    if (width_digits > MAX_WIDTH_DIGITS || text[1 + width_digits] != 'd')
        return 0;
    return strlen("%d") + width_digits;
}

bool has_frame_number(const char *pattern) {
    for (const char *next = pattern; *next; next += next[0] == '%' && next[1] == '%' ? 2 : 1)
        if (placeholder_length(next))
            return true;
    return false;
}

/* The pattern is the user's, so it is never handed to printf as a format. */
trl_status frame_file_name(const char *pattern, size_t frame, char name[PATH_SIZE],
                           trl_error *error) {
    size_t length = 0;
    size_t numbers = 0;
    for (const char *next = pattern; *next;) {
        if (length >= PATH_SIZE - NUMBER_SIZE)
            return FAIL_USAGE(error, "the name %.60s... is too long", pattern);
        size_t placeholder = placeholder_length(next);
        if (placeholder > 0) {
            /* With no digits it is 0, which pads nothing. */
            int width = (int)strtol(next + 1, NULL, 10);
            length += (size_t)snprintf(name + length, NUMBER_SIZE, "%0*zu", width, frame);
            next += placeholder;
            numbers++;
        } else {
            bool is_escaped_percent = next[0] == '%' && next[1] == '%';
            name[length++] = *next;
            next += is_escaped_percent ? 2 : 1;
        }
    }
    name[length] = '\0';
    if (numbers != 1)
        return FAIL_USAGE(error, "%s needs one %%d or %%05d, for the frame's number", pattern);
    return TRL_OK;
}

trl_status frame_files_name(const output_names *patterns, size_t frame, frame_files *files,
                            trl_error *error) {
    files->names = (output_names){0};
    for (int kind = 0; kind < OUTPUT_COUNT; kind++) {
        if (!patterns->files[kind])
            continue;
        TRY(frame_file_name(patterns->files[kind], frame, files->text[kind], error));
        files->names.files[kind] = files->text[kind];
    }
    return TRL_OK;
}

bool frame_files_exist(const frame_files *files) {
    for (int kind = 0; kind < OUTPUT_COUNT; kind++) {
        const char *file = files->names.files[kind];
        if (file && !path_exists(file))
            return false;
    }
    return true;
}

void frame_files_make_folders(const frame_files *files) {
    for (int kind = 0; kind < OUTPUT_COUNT; kind++)
        if (files->names.files[kind])
            make_folder_of(files->names.files[kind]);
}
