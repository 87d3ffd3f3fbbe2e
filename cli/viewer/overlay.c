#include "viewer/overlay.h"

#include "common/outputs.h"

#include <stb/stb_easy_font.h>

/* In the font's units. */
#define LINE_HEIGHT 11
#define MARGIN 4
#define TOP_PADDING 2

/* The font's unit grows by a pixel for each so many rows of the image. */
#define ROWS_PER_ZOOM 700
#define LINE_SIZE 256
#define MAX_LINE_QUADS 4096
#define BOX_DIMMING 3

typedef struct text_canvas {
    uint8_t *pixels;
    int width, height;
    int zoom; /* pixels in the font's unit */
} text_canvas;

/* In the font's units. */
typedef struct rectangle {
    int left, top, right, bottom;
} rectangle;

typedef enum paint { PAINT_DIMMER, PAINT_WHITE } paint;

/* As stb_easy_font_print writes it: clockwise from the top left. */
typedef struct font_quad {
    struct {
        float x, y, z;
        uint8_t colour[4];
    } top_left, top_right, bottom_right, bottom_left;
} font_quad;

static void fill(const text_canvas *canvas, rectangle area, paint with) {
    int zoom = canvas->zoom;
    for (int y = area.top * zoom; y < area.bottom * zoom && y < canvas->height; y++) {
        for (int x = area.left * zoom; x < area.right * zoom && x < canvas->width; x++) {
            size_t index = (size_t)y * (size_t)canvas->width + (size_t)x;
            uint8_t *rgb = canvas->pixels + COLOUR_BYTES * index;
            for (int k = 0; k < 3; k++)
                rgb[k] = with == PAINT_WHITE ? UINT8_MAX : rgb[k] / BOX_DIMMING;
        }
    }
}

static void draw_line(const text_canvas *canvas, char *line, int top) {
    rectangle background = {0, top, stb_easy_font_width(line) + 2 * MARGIN, top + LINE_HEIGHT};
    fill(canvas, background, PAINT_DIMMER);

    static font_quad quads[MAX_LINE_QUADS];
    int count =
        stb_easy_font_print(MARGIN, (float)top + TOP_PADDING, line, NULL, quads, sizeof quads);
    for (int k = 0; k < count; k++) {
        rectangle stroke = {
            .left = (int)quads[k].top_left.x,
            .top = (int)quads[k].top_left.y,
            .right = (int)quads[k].bottom_right.x,
            .bottom = (int)quads[k].bottom_right.y,
        };
        fill(canvas, stroke, PAINT_WHITE);
    }
}

/* Two margins, and as much again for the next character. */
static bool has_room_after(const text_canvas *canvas, char *line) {
    return (stb_easy_font_width(line) + 4 * MARGIN) * canvas->zoom < canvas->width;
}

/* Copies as much as fits on a line, and at least one character. Returns the rest. */
static const char *take_line(const text_canvas *canvas, const char *text, char line[LINE_SIZE]) {
    size_t length = 0;
    line[0] = '\0';
    while (*text && *text != '\n' && length + 1 < LINE_SIZE) {
        if (length > 0 && !has_room_after(canvas, line))
            break;
        /* The font has only ASCII. */
        bool in_font = *text >= ' ' && *text <= '~';
        line[length++] = (char)(in_font ? *text : '?');
        line[length] = '\0';
        text++;
    }
    return *text == '\n' ? text + 1 : text;
}

void overlay_text(uint8_t *pixels, uint32_t width, uint32_t height, const char *text) {
    text_canvas canvas = {
        .pixels = pixels,
        .width = (int)width,
        .height = (int)height,
        .zoom = 1 + (int)height / ROWS_PER_ZOOM,
    };
    for (int top = 0; *text && top * canvas.zoom < canvas.height; top += LINE_HEIGHT) {
        char line[LINE_SIZE];
        text = take_line(&canvas, text, line);
        draw_line(&canvas, line, top);
    }
}
