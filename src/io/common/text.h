/* Small things that every reader of text needs. */
#ifndef IO_COMMON_TEXT_H
#define IO_COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define DIGITS "0123456789"
#define WHITE_SPACE " \t\r\n"

/* What word processors and web pages put in numbers, in UTF-8. */
#define MINUS_SIGN "\xe2\x88\x92"
#define EN_DASH "\xe2\x80\x93"
#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_NO_BREAK_SPACE "\xe2\x80\xaf"
#define LATIN_1_NO_BREAK_SPACE "\xa0"

/* Windows programs begin UTF-8 files with this. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BYTE_ORDER_MARK_SIZE 3

#define UTF16_LITTLE_MARK "\xff\xfe"
#define UTF16_BIG_MARK "\xfe\xff"

bool starts_with(const char *text, const char *prefix);

/* Whether it starts with either of those marks. */
bool is_utf16(const char *text);

/* Whether the `size` characters at `word` are one of the words of `list`, which spaces separate.
 * Case matters. */
bool is_word_of(const char *list, const char *word, size_t size);

#endif
