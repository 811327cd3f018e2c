// One node. Its inputs are `p` and `q`, and the driver drops a read that is not used.
void main() {
    vec2 uv = UV;
    vec4 p = texture(a, uv), q = texture(b, uv);
    vec3 c = p.rgb;
    color = RESULT;
}
