/* Text over a picture. */
#include "viewer/viewer.h"

#include <stb/stb_easy_font.h>

#define LINE_HEIGHT 11
#define MARGIN 4

typedef struct canvas {
    uint8_t *pixels;
    int width, height, zoom;
} canvas;

/* In the font's units. A shade of 0 darkens what is there. */
static void fill(const canvas *c, int left, int top, int right, int bottom, uint8_t shade) {
    for (int y = top * c->zoom; y < bottom * c->zoom && y < c->height; y++)
        for (int x = left * c->zoom; x < right * c->zoom && x < c->width; x++) {
            uint8_t *p = c->pixels + 4 * ((size_t)y * (size_t)c->width + (size_t)x);
            for (int k = 0; k < 3; k++)
                p[k] = shade ? shade : p[k] / 3;
        }
}

static void draw_line(const canvas *c, char *line, int top) {
    static struct {
        float x, y, z;
        uint8_t colour[4];
    } corners[4 * 4096];
    fill(c, 0, top, stb_easy_font_width(line) + 2 * MARGIN, top + LINE_HEIGHT, 0);
    int quads = stb_easy_font_print(MARGIN, (float)top + 2, line, NULL, corners, sizeof corners);
    for (size_t k = 0; k < (size_t)quads; k++)
        fill(c, (int)corners[4 * k].x, (int)corners[4 * k].y, (int)corners[4 * k + 2].x,
             (int)corners[4 * k + 2].y, 255);
}

void overlay_text(uint8_t *pixels, uint32_t width, uint32_t height, const char *text) {
    canvas c = {pixels, (int)width, (int)height, 1 + (int)height / 700};
    for (int top = 0; *text && top * c.zoom < c.height; top += LINE_HEIGHT) {
        char line[256] = "";
        /* The font has only ASCII. */
        for (size_t size = 0;
             *text && *text != '\n' && size + 1 < sizeof line &&
             (!size || (stb_easy_font_width(line) + 4 * MARGIN) * c.zoom < c.width);
             text++)
            line[size++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
        text += *text == '\n';
        draw_line(&c, line, top);
    }
}
