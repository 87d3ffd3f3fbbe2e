#include "props/scatter_mask.h"

#include "surface/land.h"
#include "surface/sheet_maker.h"
#include "surface/slope_guess.h"

/* Plants shade each other, so from above they look this much darker than their leaves. */
#define SEEN_FROM_ABOVE 0.7
/* How far a plant's colour goes toward the image's, in stops. */
#define TINT_STRENGTH 0.75f

static trl_status add_shapes(sheet_maker *maker, const trl_scatter_desc *desc, trl_error *error) {
    if (!desc->mask_features)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the mask's features are NULL");
    TRY(desc_check_array(desc->mask_features, desc->mask_feature_count, "trl_map_feature", error));
    for (size_t k = 0; k < desc->mask_feature_count; k++) {
        trl_map_feature f;
        TRY(DESC_READ(trl_map_feature, &f, desc_at(desc->mask_features, k), error));
        TRY(feature_check(maker->body, &f, error));
        TRY(sheet_add(maker, &f, error));
    }
    TRY(sheet_finish(maker, error));
    return sheet_cut_lines(maker->host, maker->made, error);
}

static trl_status copy_land_shares(scatter_mask *mask, const trl_scatter_desc *desc,
                                   trl_error *error) {
    mask->follows_land = desc->land_share_count > 0;
    if (mask->follows_land && !desc->land_shares)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the shares of land are NULL");
    for (size_t k = 0; k < desc->land_share_count; k++) {
        double share = desc->land_shares[k];
        if (!(share >= 0 && share <= 1))
            return FAIL(error, TRL_ERROR_ARGUMENT, "each share of land must be from 0 to 1");
        if (k < LAND_KINDS)
            mask->land[k] = (float)share;
    }
    return TRL_OK;
}

trl_status scatter_mask_create(surface *ground, const trl_scatter_desc *desc, scatter_mask **made,
                               trl_error *error) {
    if (!desc->mask && !desc->land_share_count && !desc->mask_feature_count)
        return TRL_OK;
    scatter_mask *mask = *made = NEW(ground->host, scatter_mask, 1);
    if (!mask) {
        source_release(desc->mask);
        return FAIL_MEMORY(error);
    }
    if (desc->mask)
        TRY(grid_create(ground->host, ground->jobs, &ground->body, desc->mask, NULL,
                        ground->grid_count++, &mask->cells, error));
    TRY(copy_land_shares(mask, desc, error));
    if (!desc->mask_feature_count)
        return TRL_OK;
    sheet_maker maker = {.host = ground->host, .body = &ground->body};
    trl_status status = add_shapes(&maker, desc, error);
    mask->shapes = maker.made;
    return status;
}

void scatter_mask_free(const trl_host *host, scatter_mask *mask) {
    if (!mask)
        return;
    grid_destroy(mask->cells);
    sheet_free(host, mask->shapes);
    host_free(host, mask);
}

void scatter_find_lands(sampler *s, size_t count, const vector *sites, const ground_point *points,
                        trl_land *lands) {
    land_at(s, count, sites, points, lands);
    if (!s->ground->imagery.count)
        return;
    float colours[MOST_GUESSES][4];
    imagery_at(s, count, sites, colours);
    for (size_t k = 0; k < count; k++)
        if (!lands[k])
            lands[k] = land_in_climate(&s->ground->body, land_in_imagery(colours[k]), sites[k],
                                       points[k].height);
}

/* A colour can only darken the model, so one that would lighten it keeps its hue alone. */
static instance_colour tint_toward(const srgb_tables *tables, const float image[4],
                                   const float mean[3]) {
    const float darkest = 1e-3f;
    float gains[3];
    float most = 1;
    for (int c = 0; c < 3; c++) {
        float ratio = MAX(image[c], darkest) / MAX(mean[c] * (float)SEEN_FROM_ABOVE, darkest);
        gains[c] = powf(ratio, TINT_STRENGTH * image[3]);
        most = MAX(most, gains[c]);
    }
    return (instance_colour){{srgb_encode(tables, gains[0] / most),
                              srgb_encode(tables, gains[1] / most),
                              srgb_encode(tables, gains[2] / most), UINT8_MAX}};
}

void scatter_tint(sampler *s, const float mean_colour[3], batch *b) {
    if (!ARRAY_RESERVE(s->ground->host, &b->colours, b->instances.count)) {
        (void)FAIL_MEMORY(&s->reader.error);
        return;
    }
    for (size_t first = 0; first < b->instances.count; first += MOST_GUESSES) {
        size_t count = MIN(MOST_GUESSES, b->instances.count - first);
        vector sites[MOST_GUESSES] = {0};
        for (size_t k = 0; k < count; k++) {
            double height;
            vector foot = add(b->origin, vector_of_floats(b->instances.items[first + k].m[3]));
            sites[k] = site_of_position(&s->ground->body, foot, &height);
        }
        float colours[MOST_GUESSES][4];
        imagery_at(s, count, sites, colours);
        for (size_t k = 0; k < count; k++)
            b->colours.items[b->colours.count++] =
                tint_toward(&s->ground->colour, colours[k], mean_colour);
    }
}
