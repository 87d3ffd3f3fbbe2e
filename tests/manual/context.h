/* What a fragment of C in the manual may use without declaring it. */
#include <terrella/embed.h>
#include <terrella/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern trl_error error;
extern trl_world *world;
extern trl_scene *scene;
extern trl_view *view;
extern trl_renderer *renderer;
extern trl_camera camera;
extern trl_frame frame;
extern trl_draw draw;
extern VkCommandBuffer commands;
