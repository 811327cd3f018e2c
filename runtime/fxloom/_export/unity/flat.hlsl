// $mark
#if defined(FX_BUILT_IN)
$built_in#else
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#endif

$declarations
TEXTURE2D(_MainTex);
SAMPLER(sampler_MainTex);
#if defined(FX_UI)
int _UIVertexColorAlwaysGammaSpace;
#endif
#if defined(UNITY_UI_CLIP_RECT)
float4 _ClipRect;
float _UIMaskSoftnessX;
float _UIMaskSoftnessY;
#endif
#if defined(FX_NORMALS)
TEXTURE2D(_NormalMap);
SAMPLER(sampler_NormalMap);
#endif
#if defined(FX_LIGHTS_2D)
$lights#endif

// What has been drawn so far: a grab pass, the 2D renderer's sorting layer texture, or the opaque texture.
#if defined(FX_BUILT_IN)
#define FX_BEHIND _FxBehind
#elif defined(FX_LIGHTS_2D) || defined(FX_NORMALS)
#define FX_BEHIND _CameraSortingLayerTexture
#else
#define FX_BEHIND _CameraOpaqueTexture
#endif
TEXTURE2D(FX_BEHIND);
SAMPLER(fx_linear_clamp_sampler);

#if defined(UNITY_COLORSPACE_GAMMA)
#define FX_BLENDS_ENCODED true
#else
#define FX_BLENDS_ENCODED false
#endif

$common
$functions
float4 Effect(float2 fx_uv, float4 fx_cell, float2 fx_screen, float2 fx_world, float2 fx_behind)
{
$effect
}

struct Attributes
{
    float3 positionOS : POSITION;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
#if defined(FX_NORMALS)
    float4 tangent : TANGENT;
#endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float4 tint : COLOR;
    float2 uv : TEXCOORD0;
    float4 places : TEXCOORD1; // In the object's space, and in the world.
    float3 screen : TEXCOORD2; // Clip space, with y as in a texture of the screen.
#if defined(FX_NORMALS)
    float4 tangent : TEXCOORD3;
#endif
    UNITY_VERTEX_OUTPUT_STEREO
};

// Turns any sprite's mesh into one triangle around `_FxCover`, and returns a vertex's new uv. The ends of
// `_FxEdge` go to two corners and all other vertices to the third, so only that edge's triangle is left.
float2 FxGrown(float2 uv)
{
    float4 away = abs(uv.xyxy - _FxEdge) * FxSize(_MainTex).xyxy;
    float2 corner = max(away.x, away.y) < 0.05 ? float2(0, 0) : max(away.z, away.w) < 0.05 ? float2(2, 0) : float2(0, 2);
    return _FxCover.z > 0.0 ? _FxCover.xy + corner * _FxCover.zw : uv;
}

Varyings Vertex(Attributes input)
{
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    output.tint = input.color;
#if defined(FX_UI) && !defined(UNITY_COLORSPACE_GAMMA)
    if (_UIVertexColorAlwaysGammaSpace != 0) output.tint = SRGBToLinear(input.color); // An option of the Canvas.
#endif
#if defined(FX_SPRITE) && !defined(FX_BUILT_IN) && UNITY_VERSION >= 202310
    // From this version on, a sprite's flip and tint may not be in its vertices.
    input.positionOS.xy *= unity_SpriteProps.xy;
    output.tint *= unity_SpriteColor;
#endif
    float3 positionWS = TransformObjectToWorld(input.positionOS);
    output.uv = input.uv;
#if defined(FX_SPRITE)
    output.uv = FxGrown(input.uv);
    positionWS += _FxAlongU.xyz * (output.uv.x - input.uv.x) + _FxAlongV.xyz * (output.uv.y - input.uv.y);
#endif
    output.positionCS = TransformWorldToHClip(positionWS);
    output.places = float4(input.positionOS.xy, positionWS.xy * _FxPixelsPerUnit);
#if defined(FX_UI)
    output.places.zw = input.positionOS.xy; // A Canvas batches its vertices in its own units, which are pixels.
#endif
#if defined(FX_BUILT_IN) && UNITY_UV_STARTS_AT_TOP
    output.screen = output.positionCS.xyw * float3(1.0, -1.0, 1.0);
#elif defined(FX_BUILT_IN)
    output.screen = output.positionCS.xyw;
#else
    output.screen = output.positionCS.xyw * float3(1.0, _ProjectionParams.x, 1.0);
#endif
#if defined(FX_NORMALS)
    output.tangent = float4(TransformObjectToWorldDir(input.tangent.xyz), input.tangent.w);
#endif
    return output;
}

float4 Fragment(Varyings input) : SV_Target
{
    // The cells of a tile map lie on a grid.
    float4 cell = _FxCell;
    if (_FxPitch.x > 0.0) cell.xy += floor((input.uv - cell.xy - 0.5 * cell.zw) / _FxPitch.xy + 0.5) * _FxPitch.xy;
    float2 screen = input.screen.xy / input.screen.z * 0.5 + 0.5;
    float4 color = Effect(input.uv, cell, FxScreen(input.positionCS), input.places.zw, screen);
    color = FxShown(saturate(color)) * input.tint;
    float2 inset = 0.5 / FxSize(_MainTex);
    float2 inCell = clamp(input.uv, cell.xy + inset, cell.xy + cell.zw - inset);
#if defined(FX_LIGHTS_2D)
    color.rgb = FxLit(color.rgb, inCell, screen);
#endif
#if defined(FX_NORMALS)
    float3 bump = UnpackNormal(SAMPLE_TEXTURE2D(_NormalMap, sampler_NormalMap, inCell));
    float3 facing = -GetViewForwardDir();
    float3 up = cross(facing, input.tangent.xyz) * input.tangent.w;
    color.rgb = (input.tangent.xyz * bump.x + up * bump.y + facing * bump.z) * 0.5 + 0.5;
#endif
#if defined(UNITY_UI_CLIP_RECT)
    float2 inside = min(input.places.xy - _ClipRect.xy, _ClipRect.zw - input.places.xy);
    float2 softness = 0.5 * float2(_UIMaskSoftnessX, _UIMaskSoftnessY) + 0.5 * fwidth(input.places.xy);
    float2 shown = saturate(inside / softness);
    color.a *= shown.x * shown.y;
#endif
#if defined(UNITY_UI_ALPHACLIP)
    clip(color.a - 0.001);
#endif
    return color;
}
