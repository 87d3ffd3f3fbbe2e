/* Which of imagery's bands are red, green, blue and alpha, and which cells are voids. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <ctype.h>
#include <string.h>

#define MAX_DESCRIPTION_SIZE 128

/* A band tagged as alpha is something else if less than the first share of what it shows is opaque;
 * or less than the second, and it hides nothing. One block with the third settles that it is alpha.
 */
#define MIN_OPAQUE_SHARE 0.05
#define MIN_OPAQUE_SHARE_IF_NEVER_CLEAR 0.5
#define SURE_OPAQUE_SHARE 0.9

/* Whether a band's description has one of these words, in any case: "SR_B4 (Red)" has three. */
static bool is_described(GDALDatasetH dataset, int band, const char *words) {
    char text[MAX_DESCRIPTION_SIZE];
    snprintf(text, sizeof text, "%s",
             gdal.GDALGetDescription(gdal.GDALGetRasterBand(dataset, band)));
    for (char *c = text; *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)tolower((unsigned char)*c) : ' ';
    char *rest = NULL;
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        if (is_word_of(words, word, strlen(word)))
            return true;
    return false;
}

/* The band with one of these words and the least else, as "green" beats "green_i"; or 0. */
static int band_described(GDALDatasetH dataset, const char *words) {
    int best = 0;
    size_t best_size = SIZE_MAX;
    for (int band = 1; band <= gdal.GDALGetRasterCount(dataset); band++) {
        size_t size = strlen(gdal.GDALGetDescription(gdal.GDALGetRasterBand(dataset, band)));
        if (size < best_size && is_described(dataset, band, words) &&
            !is_described(dataset, band, "edge infra near coastal deep ultra")) {
            best = band;
            best_size = size;
        }
    }
    return best;
}

static bool choose_described(GDALDatasetH dataset, const char *const words[3], int bands[3]) {
    int found[3];
    for (int channel = 0; channel < 3; channel++)
        found[channel] = band_described(dataset, words[channel]);
    bool are_three = found[0] != found[1] && found[1] != found[2] && found[0] != found[2];
    if (!found[0] || !found[1] || !found[2] || !are_three)
        return false;
    memcpy(bands, found, sizeof found);
    return true;
}

/* Sentinel-2 and Landsat 8 share the numbers of their visible bands. Other sensors begin theirs at
 * B1, so a file that has one must also have a band that they lack. */
static bool has_sentinel_numbers(GDALDatasetH dataset) {
    int sixth = band_described(dataset, "b6");
    return !band_described(dataset, "b1 b01") || band_described(dataset, "b8a") ||
           (sixth && is_described(dataset, sixth, "sr"));
}

/* Landsat 4, 5 and 7 begin at blue, and their sixth band is thermal, and often left out. */
static bool has_early_landsat_numbers(GDALDatasetH dataset) {
    int sixth = band_described(dataset, "b6");
    return band_described(dataset, "b5") && band_described(dataset, "b7") &&
           (!sixth || is_described(dataset, sixth, "st vcid"));
}

/* `described` has the descriptions of the dataset's bands. */
static void choose_colours(raster *r, GDALDatasetH dataset, GDALDatasetH described) {
    static const char *const names[] = {"red r", "green g", "blue b"};
    static const char *const numbers[] = {"b4 b04", "b3 b03", "b2 b02"};
    static const char *const early_numbers[] = {"b3", "b2", "b1"};
    int *bands = r->colours.bands;
    int count = gdal.GDALGetRasterCount(dataset);
    if (count < 3 || choose_described(described, names, bands))
        return;
    bool by_numbers =
        has_sentinel_numbers(described) && choose_described(described, numbers, bands);
    if (!by_numbers && has_early_landsat_numbers(described))
        by_numbers = choose_described(described, early_numbers, bands);
    bool is_tagged = gdal.GDALGetRasterColorInterpretation(
                         gdal.GDALGetRasterBand(dataset, bands[0])) == GCI_RedBand;
    if (by_numbers ? bands[0] != 1 : count > 3 && !is_tagged)
        raster_note(r, TRL_LOG_NOTE,
                    "red, green and blue are assumed to be bands %d, %d and %d of its %d; set "
                    "\"bands\" in a scene file to change that",
                    bands[0], bands[1], bands[2], count);
}

static trl_status take_given_bands(raster *r, const uint32_t given[4], GDALDatasetH dataset,
                                   trl_error *error) {
    bool is_grey = given[0] && !given[1] && !given[2] && !given[ALPHA];
    if (!is_grey && !(given[0] && given[1] && given[2]))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "bands must be one for grey, or red, green, blue and perhaps alpha");
    int count = gdal.GDALGetRasterCount(dataset);
    for (int k = 0; k <= ALPHA; k++)
        if (given[k] > (uint32_t)count)
            return FAIL(error, TRL_ERROR_FORMAT, "it has no band %u; it has %d", given[k], count);
    for (int channel = 0; channel < 3; channel++)
        r->colours.bands[channel] = (int)given[is_grey ? 0 : channel];
    r->colours.has_palette &= is_grey && given[0] == 1;
    r->colours.alpha_band = (int)given[ALPHA];
    r->colours.ignores_own_alpha = true;
    return TRL_OK;
}

/* A real alpha band is opaque over most of what it shows, or has one level throughout. */
static trl_status looks_like_light(const raster *r, GDALRasterBandH band, sample_effort effort,
                                   bool *found, trl_error *error) {
    band_sample sample;
    bool is_first_look = effort == SAMPLE_ONE_BLOCK;
    TRY(sample_band(&r->host, band, is_first_look ? 0 : NAN, effort, &sample, error));
    double full_scale = band_full_scale(band);
    size_t shown = 0;
    size_t opaque = 0;
    float previous = 0;
    bool varies = false;
    for (size_t k = 0; k < sample.count; k++) {
        float value = sample.values[k];
        if (value == 0)
            continue;
        opaque += value == full_scale || value == UINT8_MAX;
        varies |= shown && value != previous;
        previous = value;
        shown++;
    }
    host_free(&r->host, sample.values);
    double limit = shown == sample.count ? MIN_OPAQUE_SHARE_IF_NEVER_CLEAR : MIN_OPAQUE_SHARE;
    if (is_first_look)
        limit = SURE_OPAQUE_SHARE;
    *found = (double)opaque < limit * (double)shown && (varies || is_first_look);
    return TRL_OK;
}

/* GDAL applies only a fourth band. Writers give a later one 255 for opaque, whatever its type. */
static void take_later_alpha(raster *r, GDALDatasetH dataset, int last) {
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, last);
    if (gdal.GDALGetRasterColorInterpretation(band) != GCI_AlphaBand)
        return;
    r->colours.alpha_band = last;
    r->colours.opaque = lesser(band_full_scale(band), UINT8_MAX);
}

/* Some writers give a 16-bit alpha band 255 for opaque, which GDAL would make all but clear. */
static trl_status check_narrow_alpha(raster *r, GDALRasterBandH band, trl_error *error) {
    if (r->type != GDT_UInt16 || strcmp(r->format, "PNG") == 0)
        return TRL_OK;
    band_sample sample;
    TRY(sample_band(&r->host, band, 0, SAMPLE_ONE_BLOCK, &sample, error));
    double greatest = 0;
    for (size_t k = 0; k < sample.count; k++)
        greatest = greater(greatest, sample.values[k]);
    host_free(&r->host, sample.values);
    if (greatest == UINT8_MAX) {
        r->colours.alpha_band = ALPHA + 1;
        r->colours.opaque = UINT8_MAX;
        r->colours.ignores_own_alpha = true;
    }
    return TRL_OK;
}

/* A fourth band of bytes is tagged as alpha unless its writer says otherwise. */
static trl_status check_alpha(raster *r, GDALDatasetH dataset, GDALDatasetH described,
                              trl_error *error) {
    const int fourth = 4;
    int count = gdal.GDALGetRasterCount(dataset);
    if (count > fourth)
        take_later_alpha(r, dataset, count);
    if (count != fourth)
        return TRL_OK;
    if (strcmp(r->format, "EXR") == 0)
        r->colours.alpha_band = fourth;
    bool is_mask = gdal.GDALGetMaskFlags(gdal.GDALGetRasterBand(dataset, 1)) & GMF_ALPHA;
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, fourth);
    if (is_mask)
        TRY(check_narrow_alpha(r, band, error));
    if (!is_mask || r->colours.alpha_band ||
        is_word_of("PNG WEBP TGA BMP GPKG", r->format, strlen(r->format)) ||
        is_described(described, fourth, "alpha"))
        return TRL_OK;
    if (is_described(described, fourth, "nir ir infrared infra b8 b08 red green blue")) {
        r->colours.ignores_own_alpha = true;
        return TRL_OK;
    }
    bool is_light = false;
    TRY(looks_like_light(r, band, SAMPLE_ONE_BLOCK, &is_light, error));
    if (is_light)
        TRY(looks_like_light(r, band, SAMPLE_ALL_OVER, &is_light, error));
    r->colours.ignores_own_alpha = is_light;
    if (is_light)
        raster_note(r, TRL_LOG_WARNING,
                    "band 4 is tagged as alpha but is seldom opaque, so it is assumed to be "
                    "infrared and is left out; set \"bands\" in a scene file to [1, 2, 3] to "
                    "agree, or to [1, 2, 3, 4] to use it");
    return TRL_OK;
}

static bool corner_is_black(const raster *r, GDALDatasetH dataset) {
    for (int channel = 0; channel < 3; channel++) {
        GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->colours.bands[channel]);
        float value = NAN;
        if (!read_band(band, &(trl_window){0, 0, 0, 1, 1}, GDT_Float32, &value, sizeof value))
            gdal.GDALFlushCache(dataset);
        if (value != 0)
            return false;
    }
    return true;
}

void raster_note_collar(const raster *r, GDALDatasetH dataset) {
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, r->colours.bands[0]);
    bool has_voids = gdal.GDALGetMaskFlags(band) != GMF_ALL_VALID || !isnan(r->colours.nodata);
    if (has_voids || r->remote || r->colours.has_palette || r->source.wraps || !r->georeferenced)
        return;
    if (corner_is_black(r, dataset))
        raster_note(r, TRL_LOG_NOTE,
                    "its corner is black and it declares no voids; if that is a collar, set "
                    "\"nodata\": 0 in a scene file");
}

trl_status raster_choose_bands(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                               trl_error *error) {
    colour_bands_of_picture(dataset, &r->colours);
    if (desc->nodata)
        r->colours.nodata = *desc->nodata;
    if (desc->bands[0] || desc->bands[1] || desc->bands[2] || desc->bands[ALPHA])
        return take_given_bands(r, desc->bands, dataset, error);
    bool asks_member = gdal.GDALGetRasterCount(dataset) >= 3 &&
                       !*gdal.GDALGetDescription(gdal.GDALGetRasterBand(dataset, 1));
    GDALDatasetH member = asks_member ? raster_open_member(r, dataset, 0) : NULL;
    GDALDatasetH described = member ? member : dataset;
    choose_colours(r, dataset, described);
    trl_status status = check_alpha(r, dataset, described, error);
    if (member)
        gdal.GDALClose(member);
    return status;
}
