// PUSH_X and the others are sums of octaves at `uv`.
void main() {
    vec2 uv = UV;
    float detail = min(DETAIL, 1.0);
    uv = fract(uv + clamp(vec2(PUSH_X, PUSH_Y), -0.5, 0.5) * WARP);
    float mixed = mix(clamp(SHAPE + 0.5, 0.0, 1.0), detail, DETAIL_SHARE);
    float t = clamp((mixed - live) * (1.0 / SOFTNESS), 0.0, 1.0);
    color = vec4(1.0, 1.0, 1.0, t * t * (3.0 - 2.0 * t));
}
