/* Numbers as people and spreadsheets write them. */
#ifndef IO_COMMON_NUMBER_H
#define IO_COMMON_NUMBER_H

#include <stdbool.h>

typedef struct number {
    double value;
    char mark;      /* its decimal mark, or 0 */
    bool ambiguous; /* 1,234 or 1.234: the mark could also be grouping thousands */
} number;

/* Takes either decimal mark, grouped thousands where they are certain, a Unicode minus, and a
 * degree sign at the end. False for anything else, NaN and infinity included. */
bool number_parse(const char *text, number *parsed);

#endif
