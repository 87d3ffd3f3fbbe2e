/* The names of the built-in scenes. Each has a file in src/io/scenes/presets. */
#ifndef BASE_PRESETS_H
#define BASE_PRESETS_H

#define EACH_PRESET(GLOBE, FLAT)                                                                   \
    GLOBE(earthlike2) GLOBE(moonlike2) GLOBE(marslike) GLOBE(earthlike) GLOBE(moonlike) FLAT(island)

#define PRESET_ITEM(name) #name,
#define PRESET_SKIPPED(name)
#define PRESET_AND_COMMA(name) #name ", "
#define PRESET_ALONE(name) #name

/* Items of an array of strings, each with its comma. */
#define PRESET_NAMES EACH_PRESET(PRESET_ITEM, PRESET_ITEM)
#define GLOBE_PRESET_NAMES EACH_PRESET(PRESET_ITEM, PRESET_SKIPPED)

/* One string, for messages. */
#define PRESETS_IN_WORDS EACH_PRESET(PRESET_AND_COMMA, PRESET_ALONE)

#endif
