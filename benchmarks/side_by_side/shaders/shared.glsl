uniform sampler2D a, b;
flat in float live;
out vec4 color;

#define UV (gl_FragCoord.xy * (1.0 / SIZE))

vec3 decode(vec3 c) {
#ifdef DRIVER_SRGB
    return c;
#endif
    return mix(c * (1.0 / 12.92), pow(c * (1.0 / 1.055) + 0.055 / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 encode(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

float vignette(float amount, float radius, float softness) {
    float away = length(gl_FragCoord.xy - SIZE * 0.5) * (2.0 / length(SIZE));
    float t = clamp(away * (1.0 / softness) - radius / softness, 0.0, 1.0);
    return 1.0 - t * t * (3.0 * amount - 2.0 * amount * t);
}

vec3 highlights(vec4 pixel, float threshold, float knee) {
    vec3 light = decode(pixel.rgb);
    float peak = max(light.r, max(light.g, light.b)), over = peak - threshold;
    float bend = clamp(over + knee, 0.0, 2.0 * knee);
    return light * (pixel.a * max(bend * bend * (0.25 / knee), over) / max(peak, 1e-9));
}

// Tiling gradient noise, 20,480 times too large. `uv` is on the canvas.
float octave(vec2 uv, vec2 cells, vec2 shift, uint key) {
    vec2 place = uv * cells + shift, cell = floor(place), t = place - cell;
    uvec2 count = uvec2(cells), near = uvec2(ivec2(cell));
    near = min(near, near - count);
    uvec4 sides = uvec4(near, min(near + 1u, near + 1u - count));
    uvec4 bits = sides.xzxz * 0x8DA6B343u + key ^ sides.yyww * 0xD8163841u;
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    bits ^= bits >> 16;
    vec4 corners = (vec4(ivec4(bits >> 16)) - 32767.5) * (t.x - vec4(0, 1, 0, 1))
        + (vec4(ivec4(bits & 0xFFFFu)) - 32767.5) * (t.y - vec4(0, 0, 1, 1));
    vec2 weight = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    vec2 rows = corners.xz + weight.x * (corners.yw - corners.xz);
    return rows.x + weight.y * (rows.y - rows.x);
}
