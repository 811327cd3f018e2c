// A stand-in for the part of URP that exports use, as on OpenGL. `scripts/check_urp.py` uses the real one.
#ifndef STAND_IN
#define STAND_IN
#define CBUFFER_START(name)
#define CBUFFER_END
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#define LOAD_TEXTURE2D(name, pixel) name.Load(int3(pixel, 0))
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#if defined(ANY_CAMERA)
float4 view[4], view_projection[4];
#define UNITY_MATRIX_V float4x4(view[0], view[1], view[2], view[3])
#else
#define UNITY_MATRIX_V float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1)
#endif

float4 _Time, _ProjectionParams, _ZBufferParams, unity_OrthoParams, unity_SpriteProps, unity_SpriteColor;
// The camera looks along +z from `eye`, and is orthographic, unless ANY_CAMERA is defined.
float4 screen, eye, origin, sun_direction, sun_color, sky, ground, scene_depth;
// `fog` is the density of exponential fog. `stretch` is what the model matrix adds to the identity.
float4 projection[4], camera_to_world[4], stretch[3], fog, unity_FogColor;
#define unity_CameraProjection float4x4(projection[0], projection[1], projection[2], projection[3])
#define UNITY_MATRIX_P unity_CameraProjection
#define unity_CameraToWorld float4x4(camera_to_world[0], camera_to_world[1], camera_to_world[2], camera_to_world[3])
#define unity_ObjectToWorld float4x4(stretch[0] + float4(1, 0, 0, origin.x), stretch[1] + float4(0, 1, 0, origin.y), stretch[2] + float4(0, 0, 1, origin.z), float4(0, 0, 0, 1))
TEXTURE2D(opaque);
SAMPLER(sampler_opaque);

float4 SRGBToLinear(float4 c)
{
    return float4(lerp(c.rgb / 12.92, pow((c.rgb + 0.055) / 1.055, 2.4), step(0.04045, c.rgb)), c.a);
}
float4 LinearToSRGB(float4 c)
{
    return float4(lerp(c.rgb * 12.92, 1.055 * pow(c.rgb, 1 / 2.4) - 0.055, step(0.0031308, c.rgb)), c.a);
}

float4 GetScaledScreenParams() { return screen; }
float2 GetNormalizedScreenSpaceUV(float4 positionCS) { return positionCS.xy / screen.xy; }
float3 GetCameraPositionWS() { return eye.xyz; }
float3 GetViewForwardDir() { return -UNITY_MATRIX_V[2].xyz; }
float GetOddNegativeScale() { return 1; }
float3 TransformObjectToWorld(float3 place) { return mul(unity_ObjectToWorld, float4(place, 1)).xyz; }
float3 TransformObjectToWorldDir(float3 way) { return normalize(way); }
float3 TransformObjectToWorldNormal(float3 way) { return normalize(way); }
float4 TransformWorldToHClip(float3 place)
{
#if defined(ANY_CAMERA)
    return mul(float4x4(view_projection[0], view_projection[1], view_projection[2], view_projection[3]), float4(place, 1));
#else
    return float4((place - eye.xyz) / float3(unity_OrthoParams.xy, _ProjectionParams.z), 1);
#endif
}
float4 TransformObjectToHClip(float3 place) { return TransformWorldToHClip(TransformObjectToWorld(place)); }
float3 UnpackNormal(float4 stored) { return stored.xyz * 2 - 1; }

struct Light { float3 direction; float3 color; float distanceAttenuation; float shadowAttenuation; };
Light GetMainLight() { Light light = {sun_direction.xyz, sun_color.rgb, 1, 1}; return light; }

// Two more lights. A w of 0 makes one directional, and a colour's alpha is its shadow.
float4 first_place, first_color, second_place, second_color;
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }
int GetAdditionalLightsCount() { return 2; }
Light GetAdditionalLight(uint index, float3 place, float4 shadowMask)
{
    float4 source = index == 0u ? first_place : second_place, color = index == 0u ? first_color : second_color;
    float3 way = source.xyz - place * source.w;
    Light light = {normalize(way), color.rgb, 1 / dot(way, way), color.a};
    return light;
}

float4 TransformWorldToShadowCoord(float3 place) { return float4(place, 1); }
float MainLightRealtimeShadow(float4 place) { return sun_color.a; }
float GetMainLightShadowFade(float3 place) { return 0; }
float3 ApplyShadowBias(float3 place, float3 normal, float3 toLight) { return place; }
float3 SampleSH(float3 way) { return lerp(ground.rgb, sky.rgb, way.y * 0.5 + 0.5); }
// Direct3D's clip z is nearly the depth in metres.
float ComputeFogFactor(float depth) { return fog.x * depth; }
float3 MixFogColor(float3 color, float3 hidden, float factor) { return lerp(hidden, color, exp(-factor)); }
float3 MixFog(float3 color, float factor) { return MixFogColor(color, unity_FogColor.rgb, factor); }

float3 SampleSceneColor(float2 uv) { return opaque.SampleLevel(sampler_opaque, uv, 0).rgb; }
#if defined(ANY_CAMERA)
TEXTURE2D(depths);
SAMPLER(sampler_depths);
float SampleSceneDepth(float2 uv) { return depths.SampleLevel(sampler_depths, uv, 0).r; }
#else
float SampleSceneDepth(float2 uv) { return scene_depth.x; }
#endif
float LinearDepthToEyeDepth(float stored) { return lerp(_ProjectionParams.y, _ProjectionParams.z, stored); }
float LinearEyeDepth(float stored, float4 terms) { return 1 / (terms.z * stored + terms.w); }
#endif
