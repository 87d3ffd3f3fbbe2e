/* Text over a picture. */
#ifndef CLI_VIEWER_OVERLAY_H
#define CLI_VIEWER_OVERLAY_H

#include <stdint.h>

/* Draws lines of text over a darkened box, from the top left, wrapping at the image's edge. Pixels
 * are as in trl_picture.colour. Not thread-safe. */
void overlay_text(uint8_t *pixels, uint32_t width, uint32_t height, const char *text);

#endif
