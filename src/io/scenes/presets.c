/* The built-in scenes. Each is a scene file in the folder beside this, which the build turns into a
 * list of bytes, and which `terrella info` prints as it is. */
#include "base/presets.h"
#include "io/scenes/scene.h"

#include <generated/preset_texts.h>
#include <string.h>

#define TEXT_OF(name) name,

const char *const preset_names[] = {PRESET_NAMES NULL};

const char *preset_text(const char *name) {
    static const char *const texts[] = {EACH_PRESET(TEXT_OF, TEXT_OF)};
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        if (strcmp(name, preset_names[k]) == 0)
            return texts[k];
    return NULL;
}
