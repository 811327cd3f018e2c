// Copies a sprite's cell as it is stored.
shader_type canvas_item;
render_mode unshaded, blend_disabled;
