/* Every flag, in one table that serves both parsing and help. */
#include "common/flags.h"

#include "base/host.h"

#include <terrella/vulkan.h>

#include <stdio.h>
#include <stdlib.h>

/* In help, the columns that a flag's name and value share. */
#define HELP_NAME_COLUMNS 33
#define MAX_NUMBER_LENGTH 79

typedef enum flag_type {
    SWITCH,  /* takes no value, and sets a bool */
    TEXT,    /* sets a const char * */
    CHOICE,  /* the same, to one of the words that `value` lists between bars */
    NUMBERS, /* sets doubles */
    WHOLES   /* the same, to whole numbers */
} flag_type;

typedef struct flag_desc {
    const char *name;
    const char *value; /* as help shows it */
    const char *help;
    unsigned groups;
    flag_type type;
    size_t offset; /* of its field in command_options */
    struct {
        int min, max;
    } count; /* how many numbers it takes */
    struct {
        double low, high;
    } range; /* of each number */
} flag_desc;

#define AT(field) .offset = offsetof(command_options, field)
#define ANY_NUMBER                                                                                 \
    { -1e12, 1e12 }

/* In the order that help lists them. */
/* clang-format off */
static const flag_desc flags[] = {
    {"-o", "FILE", "the file to write",
     FLAGS_OUTPUT | FLAGS_EXPORT | FLAGS_LIDAR, TEXT, AT(output)},
    {"--depth", "F.tif", "metres along the axis, or the ray; NaN for sky",
     FLAGS_LAYERS, TEXT, AT(depth)},
    {"--ids", "F.tif", "what each pixel shows, and its instance's id",
     FLAGS_LAYERS, TEXT, AT(ids)},
    {"--radiance", "F.tif", "linear light, before exposure",
     FLAGS_LAYERS, TEXT, AT(radiance)},
    {"--sunlit", "F.tif", "the share of the sun's disc that is seen",
     FLAGS_LAYERS, TEXT, AT(sunlit)},
    {"--normals", "F.tif", "unit normals, in the camera's axes",
     FLAGS_LAYERS, TEXT, AT(normals)},
    {"--flow", "F.tif", "where each pixel was in the frame before",
     FLAGS_FLY, TEXT, AT(flow)},
    {"--classes", "F.tif", "each pixel's class, which --stats names",
     FLAGS_LAYERS, TEXT, AT(classes)},
    {"--cloud-opacity", "F.tif", "the share of each pixel that clouds hide",
     FLAGS_LAYERS, TEXT, AT(clouds)},
    {"--boxes", "F.json", "COCO boxes and masks, of layers with a class",
     FLAGS_LAYERS, TEXT, AT(boxes)},
    {"--poses", "F.tum|FOLDER", "the cameras, for TUM's tools or COLMAP",
     FLAGS_LAYERS, TEXT, AT(poses)},
    {"--stats", "F.json", "the camera, time, exposure, counts and memory",
     FLAGS_LAYERS, TEXT, AT(stats)},
    {"--sensor", "F.json", "a lens, shutter, blur, noise and bits; or a rig",
     FLAGS_LAYERS, TEXT, AT(sensor)},
    {"--path", "PATH.csv|.gpx|.kml", "the camera's path; - draws rows as they arrive",
     FLAGS_FLY, TEXT, AT(table)},
    {"--chase", "BEHIND,ABOVE", "metres from a GPX or KML track (90,45; more if fast)",
     FLAGS_FLY | FLAGS_LIDAR, NUMBERS, AT(chase), .count = {2, 2}, .range = {0, 1e6}},
    {"--speed", "M/S", "along such a track",
     FLAGS_FLY | FLAGS_LIDAR, NUMBERS, AT(speed), .count = {1, 1}, .range = {1e-3, 1e6}},
    {"--duration", "S", "in place of that: how long all of it takes",
     FLAGS_FLY | FLAGS_LIDAR, NUMBERS, AT(duration), .count = {1, 1}, .range = {1e-3, 1e6}},
    {"--real-time", "", "keep the track's own times, however long",
     FLAGS_FLY | FLAGS_LIDAR, SWITCH, AT(real_time)},
    {"--fps", "N", "frames a second (30)",
     FLAGS_FLY, NUMBERS, AT(fps), .count = {1, 1}, .range = {1e-3, 1e4}},
    {"--path", "PATH.csv", "the lidar's path, with a sweep for each frame",
     FLAGS_LIDAR, TEXT, AT(table)},
    {"--fps", "N", "sweeps a second (10)",
     FLAGS_LIDAR, NUMBERS, AT(fps), .count = {1, 1}, .range = {1e-3, 1e4}},
    {"--sweep-time", "S", "how long one takes (1 / fps, if rows have times)",
     FLAGS_LIDAR, NUMBERS, AT(sweep_time), .count = {1, 1}, .range = {0, 1e4}},
    {"--beams", "N", "(32)",
     FLAGS_LIDAR, WHOLES, AT(beams), .count = {1, 1}, .range = {1, TRL_MAX_LIDAR_BEAMS}},
    {"--columns", "N", "in one turn, clockwise from the heading (1024)",
     FLAGS_LIDAR, WHOLES, AT(columns), .count = {1, 1}, .range = {1, TRL_MAX_LIDAR_RAYS}},
    {"--elevations", "LOW,HIGH", "of the first beam and the last (-25,15)",
     FLAGS_LIDAR, NUMBERS, AT(elevations), .count = {2, 2}, .range = {-90, 90}},
    {"--directions", "F.csv", "azimuth,elevation; in place of those three",
     FLAGS_LIDAR, TEXT, AT(directions)},
    {"--range", "M", "the farthest return (200)",
     FLAGS_LIDAR, NUMBERS, AT(range), .count = {1, 1}, .range = {1e-3, TRL_MAX_LIDAR_RANGE}},
    {"--noise", "M", "the standard deviation of a range",
     FLAGS_LIDAR, NUMBERS, AT(noise), .count = {1, 1}, .range = {0, 1e6}},
    {"--drop-out", "SHARE", "of the returns, which are lost at random",
     FLAGS_LIDAR, NUMBERS, AT(drop_out), .count = {1, 1}, .range = {0, 1}},
    {"--noise-seed", "N", "of those two",
     FLAGS_LIDAR, WHOLES, AT(noise_seed), .count = {1, 1}, .range = {0, UINT32_MAX}},
    {"--layers", "N[,N...]", "hit only these layers of props",
     FLAGS_LIDAR, WHOLES, AT(layers), .count = {1, MAX_FLAG_LAYERS},
     .range = {0, TRL_MAX_LAYERS - 1}},
    {"--water", "", "stop at the sea",
     FLAGS_LIDAR, SWITCH, AT(water)},
    {"--cpu", "", "trace on the CPU though there is a GPU",
     FLAGS_LIDAR, SWITCH, AT(cpu)},
    {"--shard", "I/N", "only every Nth frame from I, counted from 0",
     FLAGS_FLY, WHOLES, AT(shard), .count = {2, 2}, .range = {0, 1e6}},
    {"--resume", "", "skip frames whose files are all there",
     FLAGS_FLY, SWITCH, AT(resume)},
    {"--points", "F.csv", "lat,lon or x,y (standard input)",
     FLAGS_HEIGHT, TEXT, AT(table)},
    {"--rays", "F.csv", "lat,lon,alt,heading,pitch (standard input)",
     FLAGS_RAYCAST, TEXT, AT(table)},
    {"--cartesian", "", "rays are x,y,z,dx,dy,dz, and hits are x,y,z",
     FLAGS_RAYCAST, SWITCH, AT(cartesian)},
    {"--range", "M", "the farthest that a ray goes",
     FLAGS_RAYCAST, NUMBERS, AT(range), .count = {1, 1}, .range = {1e-3, 1e12}},
    {"--radius", "M", "sweep a sphere, and print its depth at the start",
     FLAGS_RAYCAST, NUMBERS, AT(radius), .count = {1, 1},
     .range = {TRL_MIN_SPHERE_RADIUS, TRL_MAX_SPHERE_RADIUS}},
    {"--props", "", "hit props too, and name their layer and id",
     FLAGS_RAYCAST, SWITCH, AT(props)},
    {"--layers", "N[,N...]", "the same, but only those layers",
     FLAGS_RAYCAST, WHOLES, AT(layers), .count = {1, MAX_FLAG_LAYERS},
     .range = {0, TRL_MAX_LAYERS - 1}},
    {"--water", "", "hit the sea too, and name the surface",
     FLAGS_RAYCAST, SWITCH, AT(water)},
    {"--surface", "", "name the surface, such as grass or rock",
     FLAGS_RAYCAST, SWITCH, AT(surface)},
    {"--near", "LAT,LON", "the place",
     FLAGS_NEAR, NUMBERS, AT(near), .count = {2, 2}, .range = ANY_NUMBER},
    {"--within", "M", "how far around it",
     FLAGS_NEAR, NUMBERS, AT(within), .count = {1, 1}, .range = {0, 1e8}},
    {"--larger", "M", "only craters that are at least this wide",
     FLAGS_CRATERS, NUMBERS, AT(larger), .count = {1, 1}, .range = {0, 1e8}},
    {"--tilt", "", "print pitch and roll for scatter too",
     FLAGS_INSTANCES, SWITCH, AT(tilt)},
    {"--spacing", "M", "between vertices",
     FLAGS_EXPORT, NUMBERS, AT(spacing), .count = {1, 1}, .range = {1e-4, 1e7}},
    {"--json", "F.json", "also write the results as JSON",
     FLAGS_BENCH, TEXT, AT(json)},
    {"--data", "FOLDER", "real data for the boulders and town benches",
     FLAGS_BENCH, TEXT, AT(data)},
    {"--frames", "N", "time this many, not each bench's own number",
     FLAGS_BENCH, WHOLES, AT(frames), .count = {1, 1}, .range = {1, 1e6}},
    {"--at", "LAT,LON,ALT", "the camera, above the datum",
     FLAGS_POSE | FLAGS_LIDAR, NUMBERS, AT(at), .count = {3, 3}, .range = ANY_NUMBER},
    {"--above", "LAT,LON,H", "the camera, above the ground or water",
     FLAGS_POSE | FLAGS_LIDAR, NUMBERS, AT(above), .count = {3, 3}, .range = ANY_NUMBER},
    {"--look", "HEADING,PITCH[,ROLL]", "clockwise from north; negative is down",
     FLAGS_POSE | FLAGS_LIDAR, NUMBERS, AT(look), .count = {2, 3}, .range = ANY_NUMBER},
    {"--look-at", "LAT,LON[,ALT]", "in place of --look; on the ground without ALT",
     FLAGS_POSE | FLAGS_LIDAR, NUMBERS, AT(look_at), .count = {2, 3}, .range = ANY_NUMBER},
    {"--pose", "X,Y,Z,QW,QX,QY,QZ", "world position, and rotation from the camera",
     FLAGS_POSE | FLAGS_LIDAR, NUMBERS, AT(pose), .count = {7, 7}, .range = ANY_NUMBER},
    {"--size", "WxH", "pixels (1280x720; in a bench, 1920x1080)",
     FLAGS_LENS, WHOLES, AT(size), .count = {2, 2}, .range = {1, TRL_MAX_IMAGE_SIDE}},
    {"--fov", "DEG", "the vertical angle (45; of a fisheye, 180)",
     FLAGS_LENS, NUMBERS, AT(fov), .count = {1, 1}, .range = {0.001, 360}},
    {"--intrinsics", "FX,FY,CX,CY", "in pixels, as OpenCV defines them",
     FLAGS_LENS, NUMBERS, AT(intrinsics), .count = {4, 4}, .range = {-1e6, 1e7}},
    {"--distortion", "K1,K2,P1,P2[,K3[,K4,K5,K6]]", "OpenCV's distortion",
     FLAGS_LENS, NUMBERS, AT(distortion), .count = {4, 8}, .range = ANY_NUMBER},
    {"--fisheye", "K1,K2,K3,K4", "OpenCV's fisheye",
     FLAGS_LENS, NUMBERS, AT(fisheye), .count = {4, 4}, .range = ANY_NUMBER},
    {"--panorama", "", "360 by 180 degrees (2048x1024)",
     FLAGS_LENS, SWITCH, AT(panorama)},
    {"--ortho", "[LAT,LON,]WIDTH", "straight down, this many metres across",
     FLAGS_POSE | FLAGS_FLY, NUMBERS, AT(ortho), .count = {1, 3}, .range = ANY_NUMBER},
    {"--time", "2026-06-21T12:00Z", "places the sun, the moon and the stars",
     FLAGS_DRAW, TEXT, AT(time)},
    {"--sun", "AZIMUTH,ELEVATION", "as seen from the camera's place",
     FLAGS_DRAW, NUMBERS, AT(sun), .count = {2, 2}, .range = {-720, 720}},
    {"--quality", "fastest|faster|fast|exact", "trades looks for time; exact traces light (fast)",
     FLAGS_DRAW | FLAGS_BENCH, CHOICE, AT(quality)},
    {"--paths", "N", "of exact light, for each pixel (256)",
     FLAGS_DRAW, WHOLES, AT(paths), .count = {1, 1}, .range = {1, TRL_MAX_PATHS}},
    {"--pixel-error", "PX", "how far geometry may be off on screen (1)",
     FLAGS_DRAW | FLAGS_BENCH, NUMBERS, AT(pixel_error), .count = {1, 1}, .range = {0.05, 1000}},
    {"--samples", "N", "antialiasing of colour (1)",
     FLAGS_DRAW, WHOLES, AT(samples), .count = {1, 1}, .range = {1, TRL_MAX_SAMPLES}},
    {"--exposure", "X", "a fixed factor on the light",
     FLAGS_DRAW, NUMBERS, AT(exposure), .count = {1, 1}, .range = {1e-6, 1e9}},
    {"--no-shadows", "", "turn shadows off",
     FLAGS_DRAW | FLAGS_BENCH, SWITCH, AT(no_shadows)},
    {"--no-bounce", "", "turn off occlusion and bounced light",
     FLAGS_DRAW | FLAGS_BENCH, SWITCH, AT(no_bounce)},
    {"--no-atmosphere", "", "turn the atmosphere off",
     FLAGS_DRAW, SWITCH, AT(no_atmosphere)},
    {"--cull", "full|frustum|none", "for comparing; the picture is the same",
     FLAGS_DRAW, CHOICE, AT(cull)},
    {"--raster", "auto|hardware", "the rasteriser",
     FLAGS_GPU, CHOICE, AT(raster)},
    {"--instancing", "gpu|cluster", "where props are culled",
     FLAGS_GPU, CHOICE, AT(instancing)},
    {"--gpu", "N", "the device, as terrella info numbers them",
     FLAGS_GPU | FLAGS_LIDAR, WHOLES, AT(gpu), .count = {1, 1}, .range = {0, 1e6}},
    {"--memory", "MIB", "a hard cap on GPU memory",
     FLAGS_GPU, NUMBERS, AT(memory), .count = {1, 1}, .range = {1, 1e9}},
    {"--validate", "", "run under the Vulkan validation layer",
     FLAGS_GPU | FLAGS_LIDAR, SWITCH, AT(validate)},
    {"--style", "measured|natural|map", "the data alone; with sea and plants; or by height",
     FLAGS_SCENE, CHOICE, AT(style)},
    {"--body", "earth|wgs84|moon|mars|flat", "in place of the scene's own",
     FLAGS_SCENE, CHOICE, AT(body)},
    {"--seed", "N", "of relief and scatter",
     FLAGS_SCENE, WHOLES, AT(seed), .count = {1, 1}, .range = {0, UINT32_MAX}},
    {"--allow-network", "", "let rasters, tiles and vectors be URLs",
     FLAGS_SCENE, SWITCH, AT(allow_network)},
    {"--threads", "N", "workers (one for each processor)",
     FLAGS_SCENE, WHOLES, AT(threads), .count = {1, 1}, .range = {1, 256}},
};
/* clang-format on */

static void *field_of(command_options *options, const flag_desc *flag) {
    return (char *)options + flag->offset;
}

/* Numbers are separated as help shows them: I/N, WxH or LAT,LON. */
static const char *separator_of(const flag_desc *flag) {
    if (strchr(flag->value, '/'))
        return "/";
    if (strchr(flag->value, 'x'))
        return "x";
    return ",";
}

/* Whether all of the text is one finite number, spaces aside. */
static bool read_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    const char *rest = end + strspn(end, " ");
    return end != text && *rest == '\0' && isfinite(*number);
}

static trl_status fail_numbers(const flag_desc *flag, const char *text, trl_error *error) {
    return FAIL_USAGE(error, "%s takes %s%s, not \"%s\"", flag->name, flag->value,
                      flag->type == WHOLES ? " in whole numbers" : "", text);
}

static void clear_numbers(const flag_desc *flag, double *numbers) {
    for (int index = 0; index < flag->count.max; index++)
        numbers[index] = NAN;
}

static trl_status read_numbers(const flag_desc *flag, const char *text, double *numbers,
                               trl_error *error) {
    /* A flag that is given again keeps nothing of the time before. */
    clear_numbers(flag, numbers);
    const char *next = text;
    for (int count = 1; count <= flag->count.max; count++) {
        size_t length = strcspn(next, separator_of(flag));
        if (length > MAX_NUMBER_LENGTH)
            return fail_numbers(flag, text, error);

        /* A copy, since strtod would read the size 0x0 as one hexadecimal number. */
        char piece[MAX_NUMBER_LENGTH + 1];
        snprintf(piece, sizeof piece, "%.*s", (int)length, next);
        double number;
        if (!read_number(piece, &number) || (flag->type == WHOLES && number != floor(number)))
            return fail_numbers(flag, text, error);
        if (number < flag->range.low || number > flag->range.high)
            return FAIL_USAGE(error, "%s: %s is not from %.10g to %.10g", flag->name, piece,
                              flag->range.low, flag->range.high);
        numbers[count - 1] = number;

        if (next[length] == '\0')
            return count >= flag->count.min ? TRL_OK : fail_numbers(flag, text, error);
        next += length + 1;
    }
    return fail_numbers(flag, text, error);
}

/* Whether the first `length` characters of `text` are `word`. */
static bool spells(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

static bool is_choice(const char *choices, const char *text) {
    for (;;) {
        size_t length = strcspn(choices, "|");
        if (spells(choices, length, text))
            return true;
        if (choices[length] == '\0')
            return false;
        choices += length + 1;
    }
}

/* `text` is NULL if the flag came with no value. */
static trl_status read_value(const flag_desc *flag, const char *text, command_options *options,
                             trl_error *error) {
    void *field = field_of(options, flag);
    if (flag->type == SWITCH) {
        if (text)
            return FAIL_USAGE(error, "%s takes no value", flag->name);
        *(bool *)field = true;
        return TRL_OK;
    }
    if (!text || !*text)
        return FAIL_USAGE(error, "%s needs a value: %s", flag->name, flag->value);
    if (flag->type == NUMBERS || flag->type == WHOLES)
        return read_numbers(flag, text, field, error);
    if (flag->type == CHOICE && !is_choice(flag->value, text))
        return FAIL_USAGE(error, "%s takes %s, not \"%s\"", flag->name, flag->value, text);
    *(const char **)field = text;
    return TRL_OK;
}

static const flag_desc *find_flag(const command_desc *command, const char *name, size_t length) {
    if (spells(name, length, "--output")) {
        name = "-o";
        length = strlen(name);
    }
    for (size_t k = 0; k < COUNT_OF(flags); k++)
        if ((flags[k].groups & command->flags) && spells(name, length, flags[k].name))
            return &flags[k];
    return NULL;
}

typedef struct word_reader {
    char **words;
    int count, next;
} word_reader;

/* NULL after the last. */
static const char *next_word(word_reader *reader) {
    if (reader->next == reader->count)
        return NULL;
    return reader->words[reader->next++];
}

/* The value follows an equals sign in the same word, or else is the next word. */
static trl_status read_flag(const command_desc *command, const char *word, word_reader *reader,
                            command_options *options, trl_error *error) {
    size_t length = strcspn(word, "=");
    const flag_desc *flag = find_flag(command, word, length);
    if (!flag)
        return FAIL_USAGE(error, "unknown flag %.*s; see terrella %s --help", (int)length, word,
                          command->name);
    const char *value = NULL;
    if (word[length] == '=')
        value = word + length + 1;
    else if (flag->type != SWITCH)
        value = next_word(reader);
    return read_value(flag, value, options, error);
}

static trl_status add_name(const command_desc *command, const char *word, command_options *options,
                           trl_error *error) {
    if (options->name_count == command->max_names)
        return FAIL_USAGE(error, "unexpected argument \"%s\"; see terrella %s --help", word,
                          command->name);
    options->names[options->name_count++] = word;
    return TRL_OK;
}

static void clear_options(command_options *options) {
    *options = (command_options){0};
    for (size_t k = 0; k < COUNT_OF(flags); k++)
        if (flags[k].type == NUMBERS || flags[k].type == WHOLES)
            clear_numbers(&flags[k], field_of(options, &flags[k]));
}

trl_status parse_flags(const command_desc *command, int count, char **words,
                       command_options *options, trl_error *error) {
    clear_options(options);
    word_reader reader = {.words = words, .count = count};
    bool flags_ended = false;
    for (const char *word = next_word(&reader); word; word = next_word(&reader)) {
        bool is_flag = !flags_ended && word[0] == '-' && word[1] != '\0';
        if (!is_flag)
            TRY(add_name(command, word, options, error));
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            options->help = true;
        else
            TRY(read_flag(command, word, &reader, options, error));
    }
    return TRL_OK;
}

void print_help(const command_desc *command) {
    printf("Usage: terrella %s %s\n%s.\n\n", command->name, command->arguments, command->summary);
    for (size_t k = 0; k < COUNT_OF(flags); k++) {
        const flag_desc *flag = &flags[k];
        int value_columns = HELP_NAME_COLUMNS - (int)strlen(flag->name);
        if (flag->groups & command->flags)
            printf("  %s %-*s %s\n", flag->name, value_columns, flag->value, flag->help);
    }
    printf("\nOn flat ground, X,Y take the place of LAT,LON.\n\nExample:\n  %s\n",
           command->example);
}
