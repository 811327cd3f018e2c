#define AT(x, y) texture(a, uv + vec2(x, y) / SIZE).xy

void main() {
    vec2 uv = UV, here = AT(0, 0);
    vec2 spread = 4.0 * (AT(1, 0) + AT(-1, 0) + AT(0, 1) + AT(0, -1)) + AT(1, 1) + AT(-1, 1) + AT(1, -1) + AT(-1, -1);
    float met = here.x * here.y * here.y * RATE;
    color = vec4(clamp(here * KEPT + spread * SHARE + vec2(FED - met, met), 0.0, 1.0), 0.0, 0.0);
}
