/* The command's flags, a word a line, and the output patterns among them. Nothing is run. */
#include "fuzz.h"

#include "commands/frame_files.h"

static void expand_patterns(const options *o) {
    output_names patterns = {o->output, o->depth, o->ids, o->radiance, o->stats};
    static frame_files first, last;
    trl_error error;
    if (name_files(&patterns, 0, &first, &error) != TRL_OK)
        return;
    REQUIRE(name_files(&patterns, 99999999, &last, &error) == TRL_OK ||
            strstr(error.message, "too long"));
    for (int k = 0; k < OUTPUT_COUNT; k++)
        REQUIRE(!first.text[k][0] || strcmp(first.text[k], last.text[k]) != 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const command any = {.name = "any", .flags = ~0u, .most_names = MAX_NAMES};
    char *text = strndup((const char *)bytes, size), *words[64];
    int count = 0;
    for (char *rest = text; rest && count < (int)COUNT_OF(words);)
        words[count++] = strsep(&rest, "\n");
    options o = {0};
    trl_error error = {0};
    if (parse_options(&any, count, words, &o, &error) == TRL_OK) {
        REQUIRE(isnan(o.size[0]) == isnan(o.size[1]) && isnan(o.at[0]) == isnan(o.at[2]));
        REQUIRE(!(o.size[0] < 1 || o.size[1] > TRL_MAX_IMAGE_SIDE));
        expand_patterns(&o);
    } else {
        REQUIRE(error.status == STATUS_USAGE && error.message[0]);
    }
    free(text);
    return 0;
}
