/*{
  "ISFVSN": "2",
  "INPUTS": [
    {"NAME": "count", "TYPE": "float", "DEFAULT": 3.0, "MIN": 1.0, "MAX": 8.0},
    {"NAME": "ink", "TYPE": "color", "DEFAULT": [1.0, 0.5, 0.1, 1.0]}
  ]
}*/
void main() {
  float wave = 0.5 + 0.5 * cos(6.2831853 * (count * distance(isf_FragNormCoord, vec2(0.4, 0.7)) - TIME));
  gl_FragColor = vec4(ink.rgb * wave, 1.0);
}
