// Draws every `lanes`th pixel of an impostor from `lane`, unless it has more than `most`.
bool draw_impostor(uint part, instance i, uint view, uint id, int lane, int lanes, int most) {
    vec4 rectangle = impostor_rectangle(part, i, view), shape = PART(part).impostor_shape;
    ivec2 low = ivec2(rectangle.xy + 0.5), size = ivec2(rectangle.zw + 0.5) - low;
    if (size.x * size.y > most) return false;
    impostor card = load_impostor(part, i, view);
    float per_row = 1.0 / float(size.x);
    int k = lane;
    if (k < size.x * size.y) do {
        int row = int((float(k) + 0.5) * per_row);
        ivec2 pixel = low + ivec2(k - row * size.x, row);
        float depth = impostor_depth(card, shape, view, vec2(pixel) + 0.5);
        if (depth > 0.0) plot(pixel_index(view, pixel), depth, id);
    } while ((k += lanes) < size.x * size.y);
    return true;
}
