// The highlights at half size. The border of MARGIN texels holds the picture's edge.
void main() {
    vec2 uv = (gl_FragCoord.xy - MARGIN) * (2.0 / SOURCE), way = 0.5 / SOURCE;
    vec3 top = highlights(texture(a, uv - way), live, KNEE) + highlights(texture(a, uv + way * vec2(1, -1)), live, KNEE);
    vec3 bottom = highlights(texture(a, uv + way), live, KNEE) + highlights(texture(a, uv - way * vec2(1, -1)), live, KNEE);
    color = vec4((top + bottom) * 0.25, 1.0);
}
