/* The shared texture pool, and its mipmaps. */
#include "support/check.h"

/* The share that a repeating bilinear sampler lets through. */
static double coverage(trl_image image, double cutoff) {
    enum { SAMPLES = 100000 };
    uint64_t random = 1;
    int passed = 0;
    for (int k = 0; k < SAMPLES; k++) {
        double u = random_unit(&random) * image.width, v = random_unit(&random) * image.height,
               alpha = 0;
        for (uint32_t y = (uint32_t)v; y < v + 1; y++)
            for (uint32_t x = (uint32_t)u; x < u + 1; x++)
                alpha += (1 - fabs(x - u)) * (1 - fabs(y - v)) *
                         image.pixels[4 * (y % image.height * image.width + x % image.width) + 3];
        passed += alpha >= cutoff * 255;
    }
    return (double)passed / SAMPLES;
}

TEST(mipmaps_keep_the_coverage_and_colour_of_thin_leaves) {
    enum { WIDTH = 300, HEIGHT = 217 };
    static uint8_t pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (sin(x * 0.7 + 9 * sin(y * 0.05)) + 0.4 * sin(x * 0.03 + y * 0.04) > 0.7)
                memcpy(pixels[y][x], (uint8_t[]){0, 200, 0, 255}, 4);
    trl_image image = {&pixels[0][0][0], WIDTH, HEIGHT};
    trl_texture_pool *pool;
    OK(trl_texture_pool_create(NULL, &pool, &error));
    for (int k = 1; k < 4; k++) {
        float cutoff = (float)k / 4;
        size_t slot;
        OK(trl_texture_pool_append(pool, &image, TRL_TEXTURE_COLOUR, cutoff, &slot, &error));
        uint32_t level = 0;
        for (trl_image mip; (mip = trl_texture_pool_level(pool, slot, level)).width >= 8; level++) {
            assert_true(mip.width == mip.height && !(mip.width & (mip.width - 1)));
            NEAR(coverage(mip, cutoff) / coverage(image, cutoff), 1, 0.06);
            for (size_t texel = 0; texel < (size_t)mip.width * mip.width; texel++)
                if (mip.pixels[4 * texel + 3] >= cutoff * 255.0)
                    NEAR(mip.pixels[4 * texel + 1], 200, 2);
        }
        assert_true(level >= 6 && trl_texture_pool_level(pool, slot, level + 2).width == 1);
        assert_null(trl_texture_pool_level(pool, slot, level + 3).pixels);
    }
    trl_texture_pool_destroy(pool);
}

TEST(colours_average_in_linear_light_and_equal_images_share_a_slot) {
    uint8_t pixels[64];
    for (int k = 0; k < 64; k++)
        pixels[k] = k % 8 < 3 ? 0 : 255;
    trl_image image = {pixels, 4, 4};
    trl_texture_pool *pool;
    OK(trl_texture_pool_create(NULL, &pool, &error));
    assert_memory_equal(trl_texture_pool_level(pool, 0, 0).pixels, pixels + 4, 4);
    size_t colour, data, again;
    OK(trl_texture_pool_append(pool, &image, TRL_TEXTURE_COLOUR, 0, &colour, &error));
    OK(trl_texture_pool_append(pool, &image, TRL_TEXTURE_DATA, 0, &data, &error));
    OK(trl_texture_pool_append(pool, &image, TRL_TEXTURE_COLOUR, 0, &again, &error));
    assert_true(again == colour && data != colour);
    NEAR(trl_texture_pool_level(pool, colour, 1).pixels[0], 187.5, 0.5);
    NEAR(trl_texture_pool_level(pool, data, 1).pixels[0], 127.5, 0.5);
    OK(trl_texture_pool_remove(pool, colour, &error));
    assert_memory_equal(trl_texture_pool_level(pool, colour, 0).pixels, pixels, sizeof pixels);
    OK(trl_texture_pool_remove(pool, colour, &error));
    assert_null(trl_texture_pool_level(pool, colour, 0).pixels);
    assert_int_equal(trl_texture_pool_remove(pool, colour, NULL), TRL_ERROR_HANDLE);
    assert_int_not_equal(trl_texture_pool_remove(pool, 0, NULL), TRL_OK);
    trl_texture_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mipmaps_keep_the_coverage_and_colour_of_thin_leaves),
        cmocka_unit_test(colours_average_in_linear_light_and_equal_images_share_a_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
