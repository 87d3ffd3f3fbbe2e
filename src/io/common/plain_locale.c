#include "io/common/plain_locale.h"

#include <locale.h>
#include <stddef.h>

plain_locale locale_enter(void) {
    locale_t own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (plain_locale){.own = own, .before = own ? uselocale(own) : NULL};
}

void locale_leave(plain_locale held) {
    if (!held.own)
        return;
    uselocale(held.before);
    freelocale(held.own);
}
