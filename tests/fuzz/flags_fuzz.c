/* The command's flags, a word a line, and the output patterns among them. Nothing is run. */
#include "fuzz.h"

#include "commands/frame_files.h"
#include "common/flags.h"

#define MAX_WORDS 64
#define LAST_FRAME 99999999

/* Patterns that serve for one frame must serve for another, and give it files of its own. */
static void expand_patterns(const command_options *options) {
    output_names patterns = {{options->output, options->depth, options->ids, options->radiance,
                              options->sunlit, options->normals, options->flow, options->classes,
                              options->boxes, options->stats}};
    static frame_files first, last;
    trl_error error;
    if (frame_files_name(&patterns, 0, &first, &error) != TRL_OK)
        return;
    if (frame_files_name(&patterns, LAST_FRAME, &last, &error) != TRL_OK) {
        REQUIRE(strstr(error.message, "too long"));
        return;
    }
    for (int kind = 0; kind < OUTPUT_COUNT; kind++)
        if (patterns.files[kind])
            REQUIRE(strcmp(first.names.files[kind], last.names.files[kind]) != 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const command_desc any = {.name = "any", .flags = ~0u, .max_names = MAX_NAMES};
    char *text = strndup((const char *)bytes, size);
    char *words[MAX_WORDS];
    int count = 0;
    for (char *rest = text; rest && count < MAX_WORDS; count++)
        words[count] = strsep(&rest, "\n");

    command_options options;
    trl_error error = {0};
    if (parse_flags(&any, count, words, &options, &error) == TRL_OK) {
        REQUIRE(is_given(options.size[0]) == is_given(options.size[1]));
        REQUIRE(is_given(options.at[0]) == is_given(options.at[2]));
        REQUIRE(!(options.size[0] < 1 || options.size[1] > TRL_MAX_IMAGE_SIDE));
        expand_patterns(&options);
    } else {
        REQUIRE(error.status == STATUS_USAGE && error.message[0]);
    }
    free(text);
    return 0;
}
