#include "io/rasters/units.h"

#include "base/system.h"
#include "io/common/text.h"

#include "base/host.h"

#include <ctype.h>
#include <string.h>

#define STANDARD_GRAVITY 9.80665 /* m/s^2 */
#define MAX_UNIT_SIZE 48

/* In lower case and without punctuation, so "US survey foot" is "ussurveyfoot". A datum after the
 * unit, as in "metres above sea level" or "ft (NAVD88)", is dropped. */
static void simplify(const char *unit, char word[MAX_UNIT_SIZE]) {
    static const char *const datum_starts[] = {" above", " relative", " (nav", " (msl",
                                               " (egm",  " msl",      " amsl", " asl"};
    const char *end = unit + strlen(unit);
    for (size_t k = 0; k < COUNT_OF(datum_starts); k++) {
        const char *found = strcasestr(unit, datum_starts[k]);
        if (found && found < end)
            end = found;
    }
    size_t size = 0;
    for (; unit < end && size < MAX_UNIT_SIZE - 1; unit++)
        if (!strchr(" _.*^()[]<>\"", *unit))
            word[size++] = (char)tolower((unsigned char)*unit);
    word[size] = 0;
}

double metres_in_length(const char *unit) {
    static const struct {
        const char *names;
        double metres;
    } units[] = {{"m metre metres meter meters masl mamsl gpm", 1},
                 {"ft foot feet internationalfoot internationalfeet", 0.3048},
                 {"us-ft usft ftus ussurveyfoot ussurveyfeet footus feetus", 1200.0 / 3937},
                 {"km kilometre kilometres kilometer kilometers", 1000},
                 {"dm decimetre decimetres decimeter decimeters", 0.1},
                 {"cm centimetre centimetres centimeter centimeters", 0.01},
                 {"mm millimetre millimetres millimeter millimeters", 0.001},
                 {"fathom fathoms", 1.8288}};
    char word[MAX_UNIT_SIZE];
    simplify(unit, word);
    for (size_t k = 0; k < COUNT_OF(units); k++)
        if (is_word_of(units[k].names, word, strlen(word)))
            return units[k].metres;
    return 0;
}

double metres_in_height(const char *unit) {
    char word[MAX_UNIT_SIZE];
    simplify(unit, word);
    if (is_word_of("m2s-2 m+2s-2 m2/s2 jkg-1 j/kg", word, strlen(word)))
        return 1 / STANDARD_GRAVITY;
    return metres_in_length(unit);
}
