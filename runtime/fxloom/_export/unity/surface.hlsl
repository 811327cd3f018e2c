// $mark
#if defined(FX_BUILT_IN)
$built_in#else
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareOpaqueTexture.hlsl"

float3 _LightDirection;
float3 _LightPosition;

float FxSunVisibility(float3 positionWS)
{
#if defined(_MAIN_LIGHT_SHADOWS_SCREEN)
    float4 place = ComputeScreenPos(TransformWorldToHClip(positionWS));
#else
    float4 place = TransformWorldToShadowCoord(positionWS);
#endif
    return lerp(MainLightRealtimeShadow(place), 1.0, GetMainLightShadowFade(positionWS));
}

float4 FxShadowPosition(float3 positionWS, float3 normalWS)
{
#if defined(_CASTING_PUNCTUAL_LIGHT_SHADOW)
    float3 toLight = normalize(_LightPosition - positionWS);
#else
    float3 toLight = _LightDirection;
#endif
    float4 position = TransformWorldToHClip(ApplyShadowBias(positionWS, normalWS, toLight));
    // Geometry in front of the light's near plane must still cast a shadow.
#if UNITY_REVERSED_Z
    position.z = min(position.z, UNITY_NEAR_CLIP_VALUE);
#else
    position.z = max(position.z, UNITY_NEAR_CLIP_VALUE);
#endif
    return position;
}
#endif

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float3 positionWS : TEXCOORD0;
    float4 normalAndFog : TEXCOORD1;
$varyings    UNITY_VERTEX_OUTPUT_STEREO
};

$common
$mesh
float3 FxLight(float3 color) { return FxLinear(float4(color, 1.0)).rgb; }
float4 FxFogged(float4 color, float fog) { return float4(MixFog(color.rgb, fog), color.a); }
float FxFogAmount(float fog) { return MixFogColor(float3(0.0, 0.0, 0.0), float3(1.0, 1.0, 1.0), fog).r; }

// An 8-bit target clamps a colour before it blends, which would dim a thin, bright spark.
float4 FxPremultiplied(float4 shown) { return float4(FxLinear(shown).rgb * shown.a, shown.a); }

// In the Gamma colour space, faint light would add far too much if it were encoded. So its strength is applied afterwards.
float4 FxShownLight(float4 color)
{
    float strength = clamp(max(max(color.r, color.g), max(color.b, color.a)), 0.0001, 1.0);
    return float4(FxShown(color / strength).rgb * strength, color.a);
}

#if !defined(FX_BUILT_IN)
float3 FxSceneColor(float2 uv) { return FxLight(SampleSceneColor(float2(uv.x, 1.0 - uv.y))); }
#endif

float FxSceneDepth(float2 uv)
{
    float stored = SampleSceneDepth(float2(uv.x, 1.0 - uv.y));
    return unity_OrthoParams.w > 0.5 ? LinearDepthToEyeDepth(stored) : LinearEyeDepth(stored, _ZBufferParams);
}

// A script draws it, flipped horizontally, and sets the flag. Until then the ambient light stands in.
TEXTURE2D(_FxMirror);
SAMPLER(sampler_FxMirror);
float _FxHasMirror;

float3 FxReflection(float2 uv)
{
    float3 mirrored = SAMPLE_TEXTURE2D_LOD(_FxMirror, sampler_FxMirror, 1.0 - uv, 0).rgb;
    return FxLight(_FxHasMirror > 0.5 ? mirrored : SampleSH(half3(0, 1, 0)));
}

$functions
Varyings Vertex(Attributes input)
{
    Varyings fx = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(fx);
    FxStart(input, fx);
$vertex
    fx.positionCS = TransformWorldToHClip(fx.positionWS);
    fx.normalAndFog.w = ComputeFogFactor(fx.positionCS.z);
    return fx;
}

void CutOut(Varyings fx)
{
    float2 fx_screen = FxScreen(fx.positionCS);
$cut_out
}

float4 Surface(Varyings fx)
{
    float2 fx_screen = FxScreen(fx.positionCS);
$surface
}

$lights
float4 Fragment(Varyings fx) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(fx);
    float4 color = Surface(fx);
#if defined(FX_MORE_LIGHTS)
    color.rgb = WithMoreLights(fx, color.rgb);
#endif
    CutOut(fx);
    return $shown;
}

Varyings ShadowVertex(Attributes input)
{
    Varyings fx = Vertex(input);
    fx.positionCS = FxShadowPosition(fx.positionWS, fx.normalAndFog.xyz);
    return fx;
}

float4 DepthFragment(Varyings fx) : SV_Target
{
    CutOut(fx);
    return fx.positionCS.zzzz;
}

// For a blended surface, which writes depth only where it is solid.
float4 SolidFragment(Varyings fx) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(fx);
    clip(Surface(fx).a - 0.999);
    return fx.positionCS.zzzz;
}

float4 BlendedShadowFragment(Varyings fx) : SV_Target
{
    clip(Surface(fx).a - 0.5);
    return fx.positionCS.zzzz;
}

float4 NormalFragment(Varyings fx) : SV_Target
{
    CutOut(fx);
    return float4(normalize(fx.normalAndFog.xyz), 0.0);
}
