void main() {
    vec4 pixel = texture(a, UV);
    vec3 light = texture(b, gl_FragCoord.xy * PLACE.xy + PLACE.zw).rgb * INTENSITY;
    float alpha = pixel.a + (1.0 - pixel.a) * min(max(light.r, max(light.g, light.b)), 1.0);
    color = vec4((decode(pixel.rgb) * pixel.a + light) * (1.0 / max(alpha, 1e-9)), alpha);
#ifndef DRIVER_SRGB
    color.rgb = encode(color.rgb);
#endif
}
