#include "io/common/colour_text.h"

#include <stdlib.h>
#include <string.h>

trl_status read_colour(const char *text, uint8_t colour[4], trl_error *error) {
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[1 + digits])
        return FAIL(error, TRL_ERROR_FORMAT, "\"colour\" is \"%.80s\"; write it as \"#e03020\"",
                    text);
    unsigned long value = strtoul(text + 1, NULL, 16);
    if (digits == 6)
        value = value << 8 | UINT8_MAX;
    for (int k = 0; k < 4; k++)
        colour[k] = (uint8_t)(value >> (24 - 8 * k));
    return TRL_OK;
}
