// $mark
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#if defined(FX_SPRITE) && UNITY_VERSION >= 202310
#include "Packages/com.unity.render-pipelines.universal/Shaders/2D/Include/Core2D.hlsl"
#endif

$declarations
TEXTURE2D(_MainTex);
SAMPLER(sampler_MainTex);
#if defined(UNITY_UI_CLIP_RECT)
float4 _ClipRect;
float _UIMaskSoftnessX;
float _UIMaskSoftnessY;
#endif

$common
$functions
float4 Effect(float2 fx_uv, float2 fx_screen)
{
$effect
}

struct Attributes
{
    float3 positionOS : POSITION;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float4 tint : COLOR;
    float2 uv : TEXCOORD0;
    float2 positionOS : TEXCOORD1;
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings Vertex(Attributes input)
{
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    output.tint = input.color;
#if defined(FX_SPRITE) && UNITY_VERSION >= 202310
    // From this version on, a sprite's flip and tint may not be in its vertices.
    input.positionOS = UnityFlipSprite(input.positionOS, unity_SpriteProps.xy);
    output.tint *= unity_SpriteColor;
#endif
    output.positionCS = TransformObjectToHClip(input.positionOS);
    output.uv = input.uv;
    output.positionOS = input.positionOS.xy;
    return output;
}

float4 Fragment(Varyings input) : SV_Target
{
    float4 color = FxShown(saturate(Effect(input.uv, FxScreen(input.positionCS)))) * input.tint;
#if defined(UNITY_UI_CLIP_RECT)
    float2 inside = min(input.positionOS - _ClipRect.xy, _ClipRect.zw - input.positionOS);
    float2 softness = 0.5 * float2(_UIMaskSoftnessX, _UIMaskSoftnessY) + 0.5 * fwidth(input.positionOS);
    float2 shown = saturate(inside / softness);
    color.a *= shown.x * shown.y;
#endif
#if defined(UNITY_UI_ALPHACLIP)
    clip(color.a - 0.001);
#endif
    return color;
}
