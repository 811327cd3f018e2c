#include "UnityLightingCommon.cginc"
#include "AutoLight.cginc"

float3 TransformObjectToWorldDir(float3 direction) { return UnityObjectToWorldDir(direction); }
float3 TransformObjectToWorldNormal(float3 normal) { return UnityObjectToWorldNormal(normal); }
float GetOddNegativeScale() { return unity_WorldTransformParams.w; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -UNITY_MATRIX_V[2].xyz; }
float3 SampleSH(float3 normal) { return ShadeSH9(float4(normal, 1.0)); }
float ComputeFogFactor(float clipZ) { return clipZ; }

float3 MixFogColor(float3 color, float3 fog, float clipZ)
{
    float4 mixed = float4(color, 1.0);
    UNITY_APPLY_FOG_COLOR(clipZ, mixed, float4(fog, 1.0));
    return mixed.rgb;
}

float3 MixFog(float3 color, float clipZ) { return MixFogColor(color, unity_FogColor.rgb, clipZ); }

TEXTURE2D(_CameraDepthTexture);
SAMPLER(sampler_CameraDepthTexture);

float SampleSceneDepth(float2 uv) { return SAMPLE_TEXTURE2D_LOD(_CameraDepthTexture, sampler_CameraDepthTexture, uv, 0).r; }
float LinearEyeDepth(float stored, float4 terms) { return 1.0 / (terms.z * stored + terms.w); }

float LinearDepthToEyeDepth(float stored)
{
#if defined(UNITY_REVERSED_Z)
    stored = 1.0 - stored;
#endif
    return lerp(_ProjectionParams.y, _ProjectionParams.z, stored);
}

// The light of the present pass.
struct Light { float3 direction; float3 color; };

Light GetMainLight()
{
    Light light = { _WorldSpaceLightPos0.xyz, _LightColor0.rgb };
    return light;
}

// The macros of AutoLight.cginc expect these names.
struct FxShadowVertex { float4 vertex; };
struct FxShadowPoint { float4 pos : SV_POSITION; UNITY_SHADOW_COORDS(0) };

float FxSunVisibility(float3 positionWS)
{
    FxShadowVertex v = { mul(unity_WorldToObject, float4(positionWS, 1.0)) };
    FxShadowPoint place = (FxShadowPoint)0;
    place.pos = TransformWorldToHClip(positionWS);
    UNITY_TRANSFER_SHADOW(place, float2(0.0, 0.0));
    UNITY_LIGHT_ATTENUATION(attenuation, place, positionWS);
    return attenuation;
}

float4 FxShadowPosition(float3 positionWS, float3 normalWS)
{
    float4 position = mul(unity_WorldToObject, float4(positionWS, 1.0));
    float3 normal = mul(normalWS, (float3x3)unity_ObjectToWorld);
    return UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(position, normal));
}
