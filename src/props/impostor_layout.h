/* How an impostor's views are laid out, for both the baker and the shaders.
 *
 * View (x, y) looks from the direction at the centre of that cell of an octahedral map. One texture
 * has the colour and the part's number. The other has the normal, in the model's space, and the
 * nearness, and is all zero where the view is clear. */
#ifndef PROPS_IMPOSTOR_LAYOUT_H
#define PROPS_IMPOSTOR_LAYOUT_H

#define IMPOSTOR_VIEWS 16u
#define IMPOSTOR_VIEW_SIDE 32u
#define IMPOSTOR_SIDE 512u

/* An impostor may stick out of its model's sphere by a texel. */
#define IMPOSTOR_MARGIN 1.1

#endif
