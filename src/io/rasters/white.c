/* Which of imagery's values are black and white, and whether those between are linear light. */
#include "base/maths.h"
#include "io/rasters/steps.h"

#include <string.h>

/* Satellite products store reflectance times this. Clouds and snow can be somewhat brighter. */
#define REFLECTANCE_WHITE 10000
#define MAX_REFLECTANCE 16383

/* Values that lie below this are taken to run from 0 to 1. */
#define UNIT_RANGE_LIMIT 2

/* These shares of the cells may be glints, or clouds and snow, which say nothing of the rest. */
#define GLINT_SHARE 0.02
#define CLOUD_SHARE 0.67

/* Over ground as dark as the first, values up to the second are still reflectance. */
#define MAX_CLOUDED_GROUND 5000
#define MAX_CLOUD 32767

/* As fractions of the greatest value of some number of bits. A picture fills them if its brightest
 * value is above the first, and its ground is not dark or it has mid-tones. */
#define FILLED_PEAK 0.98
#define DARKEST_MID_TONE 0.25
#define BRIGHTEST_MID_TONE 0.75
#define MIN_BITS 10
#define MAX_BITS 16

/* Clouds can be as bright as the top of more bits than this by chance. */
#define MAX_BITS_BELOW_CLOUDS 12

typedef struct brightness {
    double peak;
    double bulk;        /* the brightest that is not a glint */
    double ground;      /* the brightest that cannot be a cloud */
    bool has_mid_tones; /* more of them than there may be glints */
} brightness;

static int brighter_first(const void *a, const void *b) {
    return COMPARE(*(const float *)b, *(const float *)a);
}

static GDALRasterBandH band_of(const raster *r, GDALDatasetH dataset, int channel) {
    return gdal.GDALGetRasterBand(dataset, r->colours.bands[channel]);
}

/* The greatest value of the fewest bits that hold this one. */
static double top_of_bits(double value) {
    return exp2(ceil(log2(greater(value, 1) + 1))) - 1;
}

static bool has_mid_tones(const band_sample *sample, double white) {
    size_t count = 0;
    for (size_t k = 0; k < sample->count; k++)
        count += sample->values[k] >= DARKEST_MID_TONE * white &&
                 sample->values[k] <= BRIGHTEST_MID_TONE * white;
    return (double)count > GLINT_SHARE * (double)sample->count;
}

/* Of the values in the brightest band, as they are stored. */
static trl_status measure(const raster *r, GDALDatasetH dataset, brightness *found,
                          trl_error *error) {
    *found = (brightness){0};
    int channels = r->colours.bands[0] == r->colours.bands[1] ? 1 : 3;
    double nodata = r->has_nodata ? r->nodata : 0;
    band_sample samples[3] = {0};
    trl_status status = TRL_OK;
    for (int channel = 0; channel < channels && status == TRL_OK; channel++) {
        band_sample *sample = &samples[channel];
        status = sample_band(&r->host, band_of(r, dataset, channel), nodata, SAMPLE_ALL_OVER,
                             sample, error);
        if (!sample->count)
            continue;
        sort(sample->values, sample->count, sizeof *sample->values, brighter_first);
        size_t glints = (size_t)(GLINT_SHARE * (double)sample->count);
        size_t clouds = (size_t)(CLOUD_SHARE * (double)sample->count);
        found->peak = greater(found->peak, sample->values[0]);
        found->bulk = greater(found->bulk, sample->values[glints]);
        found->ground = greater(found->ground, sample->values[clouds]);
    }
    for (int channel = 0; channel < channels; channel++) {
        found->has_mid_tones |= has_mid_tones(&samples[channel], top_of_bits(found->peak));
        host_free(&r->host, samples[channel].values);
    }
    return status;
}

static bool is_in_unit_range(const brightness *seen, double black, double white) {
    double span = white - black;
    return (seen->bulk - black) / span < UNIT_RANGE_LIMIT || (seen->ground - black) / span < 1;
}

static bool fills_its_bits(const brightness *seen) {
    double top = top_of_bits(seen->peak);
    double bits = log2(top + 1);
    bool must_clip = bits > MAX_BITS_BELOW_CLOUDS && top <= MAX_CLOUD;
    bool reaches_top = seen->peak >= (must_clip ? top : FILLED_PEAK * top);
    return bits >= MIN_BITS && bits <= MAX_BITS && reaches_top &&
           (seen->has_mid_tones || seen->ground >= DARKEST_MID_TONE * top);
}

/* For values with no scale. It sets `linear` too. */
static double judge_white(raster *r, const brightness *seen) {
    if (gdal.GDALDataTypeIsFloating(r->type) && is_in_unit_range(seen, 0, 1)) {
        r->colours.linear = true;
        return 1;
    }
    if (seen->bulk <= UINT8_MAX)
        return UINT8_MAX;
    if (fills_its_bits(seen))
        return top_of_bits(seen->peak);
    bool is_clouded = seen->ground <= MAX_CLOUDED_GROUND && seen->bulk <= MAX_CLOUD;
    if (seen->bulk <= MAX_REFLECTANCE || is_clouded) {
        r->colours.linear = true;
        return REFLECTANCE_WHITE;
    }
    return top_of_bits(seen->bulk);
}

/* Whether the file's type, or its stated bits, say what white is. */
static bool fills_its_type(const raster *r, GDALRasterBandH band) {
    bool is_whole = !gdal.GDALDataTypeIsFloating(r->type);
    return r->type == GDT_Byte || strcmp(r->format, "PNG") == 0 ||
           (is_whole && gdal.GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE") &&
            band_full_scale(band) < REFLECTANCE_WHITE);
}

static trl_status find_unscaled_white(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                      trl_error *error) {
    GDALRasterBandH red = band_of(r, dataset, 0);
    double white = band_full_scale(red);
    r->colours.linear = desc->linear;
    if (!fills_its_type(r, red)) {
        brightness seen;
        TRY(measure(r, dataset, &seen, error));
        white = judge_white(r, &seen);
    }
    for (int channel = 0; channel < 3; channel++)
        r->colours.white[channel] = desc->white > 0 ? desc->white : white;
    if (r->type != GDT_Byte && desc->white == 0)
        raster_note(r, TRL_LOG_NOTE,
                    "white is assumed to be %g, in %s; set \"white\", or \"scale\" and \"offset\", "
                    "in a scene file to change that",
                    white, r->colours.linear ? "linear light" : "sRGB");
    return TRL_OK;
}

/* A file's scale can lead to radiance or a percentage, and not to reflectance. */
static trl_status check_scaled_white(raster *r, GDALDatasetH dataset, trl_error *error) {
    colour_bands *colours = &r->colours;
    brightness seen;
    TRY(measure(r, dataset, &seen, error));
    if (is_in_unit_range(&seen, colours->black[0], colours->white[0]))
        return TRL_OK;
    double light = (seen.bulk - colours->black[0]) / (colours->white[0] - colours->black[0]);
    for (int channel = 0; channel < 3; channel++)
        colours->white[channel] = mix(colours->black[channel], colours->white[channel], light);
    raster_note(r, TRL_LOG_NOTE,
                "its scale does not give reflectance, so white is assumed to be %g; set \"white\" "
                "in a scene file to change that",
                colours->white[0]);
    return TRL_OK;
}

trl_status raster_find_white(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                             trl_error *error) {
    colour_bands *colours = &r->colours;
    if (!(desc->white >= 0 && isfinite(desc->white)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "white must be above 0");
    if (colours->has_palette)
        return TRL_OK;
    bool is_scaled = desc->scale || desc->offset;
    for (int channel = 0; channel < 3; channel++) {
        GDALRasterBandH band = band_of(r, dataset, channel);
        double scale = desc->scale ? *desc->scale : gdal.GDALGetRasterScale(band, NULL);
        double offset = desc->offset ? *desc->offset : gdal.GDALGetRasterOffset(band, NULL);
        if (scale == 0)
            scale = 1;
        is_scaled |= scale != 1 || offset != 0;
        colours->black[channel] = offset == 0 ? 0 : -offset / scale;
        colours->white[channel] = desc->white > 0 ? desc->white : (1 - offset) / scale;
        if (colours->white[channel] == colours->black[channel])
            return FAIL(error, TRL_ERROR_ARGUMENT, "white is the value of black");
    }
    if (!is_scaled)
        return find_unscaled_white(r, desc, dataset, error);
    colours->linear = true;
    return desc->scale || desc->white > 0 ? TRL_OK : check_scaled_white(r, dataset, error);
}
