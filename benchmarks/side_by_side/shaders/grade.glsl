// Steps 2 to 4 are one matrix, and so are steps 9 to 11.
void main() {
    vec4 pixel = texture(a, UV);
    vec3 c = max(LINEAR * decode(pixel.rgb) * (live * vignette(VIGNETTE.x, VIGNETTE.y, VIGNETTE.z)) + FLARE, 0.0);
    c = pow(clamp(encode(c / (1.0 + c)) * LEVELS.x + LEVELS.y, 1e-30, 1.0), vec3(LEVELS.z));
    c = max(ENCODED * c + OFFSET, FLOOR);
    color = vec4(c.rg, min(c.b, 1.0) * (BLUE.y - BLUE.x) + BLUE.x, pixel.a);
}
