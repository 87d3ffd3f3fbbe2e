#include "io/common/text.h"

#include <string.h>

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_word_of(const char *list, const char *word, size_t size) {
    while (*list) {
        size_t listed_size = strcspn(list, " ");
        if (listed_size == size && strncmp(list, word, size) == 0)
            return true;
        list += listed_size;
        list += strspn(list, " ");
    }
    return false;
}

bool is_utf16(const char *text) {
    return starts_with(text, UTF16_LITTLE_MARK) || starts_with(text, UTF16_BIG_MARK);
}
