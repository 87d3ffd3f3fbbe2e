/* Every flag, for both parsing and help. */
#include "common/cli.h"

#include <stdarg.h>

typedef enum flag_type { SWITCH, TEXT, CHOICE, NUMBERS, WHOLES } flag_type;

typedef struct flag {
    const char *name, *value; /* for a choice, the value lists them between bars */
    unsigned groups;
    flag_type type;
    size_t offset;
    int least, most; /* how many numbers */
    double low, high;
    const char *help;
} flag;

#define ANY -1e12, 1e12
#define AT(field) offsetof(options, field)

/* clang-format off */
static const flag flags[] = {
    {"-o", "FILE", FLAGS_OUTPUT | FLAGS_EXPORT, TEXT, AT(output), .help = "the file to write"},
    {"--depth", "F.tif", FLAGS_LAYERS, TEXT, AT(depth), .help = "metres along the optical axis; NaN for sky"},
    {"--ids", "F.tif", FLAGS_LAYERS, TEXT, AT(ids), .help = "what each pixel shows, and its instance's id"},
    {"--radiance", "F.tif", FLAGS_LAYERS, TEXT, AT(radiance), .help = "linear light, before exposure"},
    {"--stats", "F.json", FLAGS_LAYERS, TEXT, AT(stats), .help = "the camera, counts and memory"},
    {"--path", "PATH.csv", FLAGS_FLY, TEXT, AT(table), .help = "the camera's path"},
    {"--fps", "N", FLAGS_FLY, NUMBERS, AT(fps), 1, 1, 1e-3, 1e4, "frames a second (30)"},
    {"--shard", "I/N", FLAGS_FLY, WHOLES, AT(shard), 2, 2, 0, 1e6, "only every Nth frame from I, counted from 0"},
    {"--resume", "", FLAGS_FLY, SWITCH, AT(resume), .help = "skip frames whose files are all there"},
    {"--points", "F.csv", FLAGS_HEIGHT, TEXT, AT(table), .help = "lat,lon or x,y (standard input)"},
    {"--rays", "F.csv", FLAGS_RAYCAST, TEXT, AT(table), .help = "lat,lon,alt,heading,pitch (standard input)"},
    {"--props", "", FLAGS_RAYCAST, SWITCH, AT(props), .help = "hit props too, and name their layer and id"},
    {"--near", "LAT,LON", FLAGS_NEAR, NUMBERS, AT(near), 2, 2, ANY, "the place"},
    {"--within", "M", FLAGS_NEAR, NUMBERS, AT(within), 1, 1, 0, 1e8, "how far around it"},
    {"--spacing", "M", FLAGS_EXPORT, NUMBERS, AT(spacing), 1, 1, 1e-4, 1e7, "between vertices"},
    {"--json", "F.json", FLAGS_BENCH, TEXT, AT(json), .help = "also write the results as JSON"},
    {"--data", "FOLDER", FLAGS_BENCH, TEXT, AT(data), .help = "real data for the boulders bench"},
    {"--frames", "N", FLAGS_BENCH, WHOLES, AT(frames), 1, 1, 1, 1e6, "time this many, not each bench's own number"},
    {"--at", "LAT,LON,ALT", FLAGS_POSE, NUMBERS, AT(at), 3, 3, ANY, "the camera, above the sphere"},
    {"--above", "LAT,LON,H", FLAGS_POSE, NUMBERS, AT(above), 3, 3, ANY, "the camera, above the ground or water"},
    {"--look", "HEADING,PITCH[,ROLL]", FLAGS_POSE, NUMBERS, AT(look), 2, 3, ANY, "clockwise from north; negative is down"},
    {"--pose", "X,Y,Z,QW,QX,QY,QZ", FLAGS_POSE, NUMBERS, AT(pose), 7, 7, ANY, "world position, and rotation from the camera"},
    {"--size", "WxH", FLAGS_LENS, WHOLES, AT(size), 2, 2, 1, TRL_MAX_IMAGE_SIDE, "pixels (1280x720; in a bench, 1920x1080)"},
    {"--fov", "DEG", FLAGS_LENS, NUMBERS, AT(fov), 1, 1, 0.001, 175, "the vertical angle (45)"},
    {"--intrinsics", "FX,FY,CX,CY", FLAGS_LENS, NUMBERS, AT(intrinsics), 4, 4, -1e6, 1e7, "a pinhole, as OpenCV defines it"},
    {"--sun", "AZIMUTH,ELEVATION", FLAGS_DRAW, NUMBERS, AT(sun), 2, 2, -720, 720, "as seen from the camera's place"},
    {"--pixel-error", "PX", FLAGS_DRAW, NUMBERS, AT(pixel_error), 1, 1, 0.05, 1000, "how far geometry may be off on screen (1)"},
    {"--samples", "N", FLAGS_DRAW, WHOLES, AT(samples), 1, 1, 1, TRL_MAX_SAMPLES, "antialiasing of colour (1)"},
    {"--exposure", "X", FLAGS_DRAW, NUMBERS, AT(exposure), 1, 1, 1e-6, 1e9, "a fixed factor on the light"},
    {"--no-shadows", "", FLAGS_DRAW, SWITCH, AT(no_shadows), .help = "turn shadows off"},
    {"--no-atmosphere", "", FLAGS_DRAW, SWITCH, AT(no_atmosphere), .help = "turn the atmosphere off"},
    {"--cull", "full|frustum|none", FLAGS_DRAW, CHOICE, AT(cull), .help = "for comparing; the picture is the same"},
    {"--raster", "auto|hardware", FLAGS_GPU, CHOICE, AT(raster), .help = "the rasteriser"},
    {"--instancing", "gpu|cluster", FLAGS_GPU, CHOICE, AT(instancing), .help = "where props are culled"},
    {"--gpu", "N", FLAGS_GPU, WHOLES, AT(gpu), 1, 1, 0, 1e6, "the device, as terrella info numbers them"},
    {"--memory", "MIB", FLAGS_GPU, NUMBERS, AT(memory), 1, 1, 1, 1e9, "a hard cap on GPU memory"},
    {"--validate", "", FLAGS_GPU, SWITCH, AT(validate), .help = "run under the Vulkan validation layer"},
    {"--body", "earth|wgs84|moon|mars|flat", FLAGS_SCENE, CHOICE, AT(body), .help = "in place of the scene's own"},
    {"--seed", "N", FLAGS_SCENE, WHOLES, AT(seed), 1, 1, 0, UINT32_MAX, "of relief and scatter"},
    {"--allow-network", "", FLAGS_SCENE, SWITCH, AT(allow_network), .help = "let rasters be URLs, or name them"},
    {"--threads", "N", FLAGS_SCENE, WHOLES, AT(threads), 1, 1, 1, 256, "workers (one for each processor)"},
};
/* clang-format on */

trl_status set_error(trl_error *error, trl_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->status = status;
}

static trl_status read_numbers(const flag *f, const char *text, double *to, trl_error *error) {
    char separator = (char)(strchr(f->value, '/') ? '/' : strchr(f->value, 'x') ? 'x' : ',');
    int count = 0;
    for (const char *next = text;; next++) {
        /* strtod would read 0x0 as one hexadecimal number. */
        char piece[80], *end;
        size_t size = strcspn(next, (char[]){separator, 0});
        snprintf(piece, sizeof piece, "%.*s", (int)size, next);
        double value = strtod(piece, &end);
        if (count == f->most || end == piece || end[strspn(end, " ")] || size >= sizeof piece ||
            !isfinite(value) || (f->type == WHOLES && value != floor(value)))
            break;
        if (value < f->low || value > f->high)
            return usage_error(error, "%s: %s is not from %.10g to %.10g", f->name, piece, f->low,
                               f->high);
        to[count++] = value;
        next += size;
        if (!*next && count >= f->least)
            return TRL_OK;
        if (!*next)
            break;
    }
    return usage_error(error, "%s takes %s%s, not \"%s\"", f->name, f->value,
                       f->type == WHOLES ? " in whole numbers" : "", text);
}

static bool is_choice(const char *choices, const char *text) {
    for (size_t size;; choices += size + 1) {
        size = strcspn(choices, "|");
        if (size == strlen(text) && strncmp(choices, text, size) == 0)
            return true;
        if (!choices[size])
            return false;
    }
}

static trl_status read_value(const flag *f, const char *text, options *o, trl_error *error) {
    void *to = (char *)o + f->offset;
    if (f->type == SWITCH)
        return *(bool *)to = true, text ? usage_error(error, "%s takes no value", f->name) : TRL_OK;
    if (!text || !*text)
        return usage_error(error, "%s needs a value: %s", f->name, f->value);
    if (f->type == CHOICE && !is_choice(f->value, text))
        return usage_error(error, "%s takes %s, not \"%s\"", f->name, f->value, text);
    if (f->type == NUMBERS || f->type == WHOLES)
        return read_numbers(f, text, to, error);
    *(const char **)to = text;
    return TRL_OK;
}

static const flag *find_flag(const command *c, const char *word, size_t size) {
    if (size == strlen("--output") && strncmp(word, "--output", size) == 0)
        word = "-o", size = 2;
    for (const flag *f = flags; f < flags + COUNT_OF(flags); f++)
        if (f->groups & c->flags && strlen(f->name) == size && strncmp(f->name, word, size) == 0)
            return f;
    return NULL;
}

trl_status parse_options(const command *c, int count, char **words, options *o, trl_error *error) {
    for (const flag *f = flags; f < flags + COUNT_OF(flags); f++)
        for (int k = 0; k < f->most; k++)
            ((double *)((char *)o + f->offset))[k] = NAN;
    bool only_names = false;
    for (int k = 0; k < count; k++) {
        const char *word = words[k];
        if (only_names || word[0] != '-' || !word[1]) {
            if (o->name_count == c->most_names)
                return usage_error(error, "unexpected argument \"%s\"; see terrella %s --help",
                                   word, c->name);
            o->names[o->name_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_names = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            o->help = true;
        } else {
            size_t size = strcspn(word, "=");
            const flag *f = find_flag(c, word, size);
            if (!f)
                return usage_error(error, "unknown flag %.*s; see terrella %s --help", (int)size,
                                   word, c->name);
            TRY(read_value(f,
                           word[size]                           ? word + size + 1
                           : f->type != SWITCH && k + 1 < count ? words[++k]
                                                                : NULL,
                           o, error));
        }
    }
    return TRL_OK;
}

void print_help(const command *c) {
    printf("Usage: terrella %s %s\n%s.\n\n", c->name, c->arguments, c->summary);
    for (const flag *f = flags; f < flags + COUNT_OF(flags); f++)
        if (f->groups & c->flags)
            printf("  %s %-*s %s\n", f->name, 33 - (int)strlen(f->name), f->value, f->help);
    printf("\nOn flat ground, X,Y take the place of LAT,LON.\n\nExample:\n  %s\n", c->example);
}
