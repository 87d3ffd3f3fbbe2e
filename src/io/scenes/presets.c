/* The built-in scenes. Each is a scene file in the folder beside this, which the build turns into a
 * list of bytes, and which `terrella info` prints as it is. */
#include "io/scenes/scene.h"

#include <generated/preset_texts.h>
#include <string.h>

const char *const preset_names[] = {"earthlike2", "moonlike2", "marslike", "earthlike",
                                    "moonlike",   "island",    NULL};

const char *preset_text(const char *name) {
    static const char *const texts[] = {earthlike2, moonlike2, marslike,
                                        earthlike,  moonlike,  island};
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        if (strcmp(name, preset_names[k]) == 0)
            return texts[k];
    return NULL;
}
