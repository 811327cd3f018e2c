"""The GLSL that a host puts round a shader: its variables, and how it reads pictures.

Shaders count y from the bottom, and an image's first row is its top. So every read turns its place over.
"""

_READS = """
vec2 fxloom_over(vec2 p) { return vec2(p.x, 1.0 - p.y); }
vec4 fxloom_read(sampler2D s, vec2 p) { return textureLod(s, fxloom_over(p), 0.0); }
vec4 fxloom_read(sampler2D s, vec2 p, float level) { return fxloom_read(s, p); }
vec4 fxloom_projected(sampler2D s, vec3 p) { return fxloom_read(s, p.xy / p.z); }
vec4 fxloom_projected(sampler2D s, vec4 p) { return fxloom_read(s, p.xy / p.w); }
vec4 fxloom_beside(sampler2D s, vec2 p, ivec2 by) {
    return fxloom_read(s, p + vec2(by) / vec2(textureSize(s, 0)));
}
vec4 fxloom_fetch(sampler2D s, ivec2 p) {
    return texelFetch(s, ivec2(p.x, textureSize(s, 0).y - 1 - p.y), 0);
}
#define texture fxloom_read
#define texture2D fxloom_read
#define texture2DLod fxloom_read
#define texture2DLodEXT fxloom_read
#define textureLod fxloom_read
#define textureGrad(s, p, across, up) fxloom_read(s, p)
#define textureProj fxloom_projected
#define texture2DProj fxloom_projected
#define textureOffset fxloom_beside
#define textureLodOffset(s, p, level, by) fxloom_beside(s, p, by)
#define texelFetch(s, p, level) fxloom_fetch(s, p)
#define texelFetchOffset(s, p, level, by) fxloom_fetch(s, (p) + (by))
#define dFdy(value) (-dFdy(value))
"""

# GLSL leaves the power of a negative number undefined, and many shaders count on their driver's whole powers.
_POWERS = "".join(
    f"""
{type} fxloom_pow({type} x, {type} y) {{
    {type} whole = step(fract(y), {type}(0.0)), odd = whole * mod(y, 2.0);
    return pow(max(x, x * (1.0 - 2.0 * whole)), y) * (1.0 + odd * 2.0 * (step(0.0, x) - 1.0));
}}"""
    for type in ("float", "vec2", "vec3", "vec4")
)
_BOTH = f"{_READS}{_POWERS}\n#define pow fxloom_pow"

FRAGMENT = f"""{_BOTH}
#define varying in
in vec4 gl_FragCoord;
out vec4 gl_FragColor;
out vec4 gl_FragData[1];
"""

VERTEX = f"""{_BOTH}
#define varying out
#define attribute in
out vec4 gl_Position;
"""

# A GPU rounds its filter's weights to 8 bits, so a read at a pixel's centre is exact, and feedback counts on
# that. A software driver does not round them for float textures.
ISF = """
vec2 fxloom_size(sampler2D s) { return vec2(textureSize(s, 0)); }
vec4 fxloom_pixel(sampler2D s, vec2 p) {
    vec2 size = fxloom_size(s);
    if (any(greaterThan(abs(fract(p) - 0.5), vec2(1.0 / 512.0)))) return fxloom_read(s, p / size);
    return fxloom_fetch(s, ivec2(clamp(p, vec2(0.5), size - 0.5)));
}
vec4 fxloom_pixel(sampler2D s, vec2 p, float bias) { return fxloom_pixel(s, p); }
#define IMG_SIZE fxloom_size
#define IMG_PIXEL fxloom_pixel
#define IMG_NORM_PIXEL fxloom_read
#define IMG_THIS_PIXEL(s) fxloom_pixel(s, isf_FragNormCoord * fxloom_size(s))
#define IMG_THIS_NORM_PIXEL IMG_THIS_PIXEL
#define vv_FragNormCoord isf_FragNormCoord
uniform int PASSINDEX, FRAMEINDEX;
uniform float TIME, TIMEDELTA;
uniform vec2 RENDERSIZE;
uniform vec4 DATE;
varying vec2 isf_FragNormCoord;
"""
ISF_NAMES = ("PASSINDEX", "FRAMEINDEX", "TIME", "TIMEDELTA", "RENDERSIZE", "DATE", "isf_FragNormCoord")

ISF_VERTEX = """
#define vv_vertShaderInit isf_vertShaderInit
in vec4 VERTEXDATA;
vec4 ftransform() { return vec4(VERTEXDATA.xy / RENDERSIZE * 2.0 - 1.0, 0.0, 1.0); }
void isf_vertShaderInit() {
    gl_Position = ftransform();
    isf_FragNormCoord = VERTEXDATA.xy / RENDERSIZE;
}
"""


def isf_image(name: str) -> str:
    """With the variables that Vidvox's hosts add, which the specification only hints at."""
    return f"""
uniform sampler2D {name};
#define _{name}_imgSize fxloom_size({name})
#define _{name}_imgRect vec4(0.0, 0.0, fxloom_size({name}))
#define _{name}_flip false
"""


TRANSITION = """
uniform sampler2D from, to;
uniform float progress, ratio;
in vec2 isf_FragNormCoord;
vec4 getFromColor(vec2 p) { return fxloom_read(from, p); }
vec4 getToColor(vec2 p) { return fxloom_read(to, p); }
"""
TRANSITION_MAIN = "void main() { gl_FragColor = transition(isf_FragNormCoord); }"

SHADERTOY = """
#define HW_PERFORMANCE 0
#define iGlobalTime iTime
const float iSampleRate = 44100.0;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
uniform vec4 iMouse, iDate;
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iChannelTime[4];
uniform int iFrame;
"""
SHADERTOY_MAIN = "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); gl_FragColor.a = 1.0; }"
