// A stand-in for the part of the Built-in pipeline that exports use, as on OpenGL. The camera is as in urp.hlsl.
#define CBUFFER_START(name)
#define CBUFFER_END
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_UV_STARTS_AT_TOP 0

float4 _Time, _ProjectionParams, unity_OrthoParams, screen, origin;
#define _ScreenParams screen
#define unity_ObjectToWorld float4x4(1, 0, 0, origin.x, 0, 1, 0, origin.y, 0, 0, 1, 0, 0, 0, 0, 1)
#if defined(ANY_CAMERA)
float4 view_projection[4];
#define UNITY_MATRIX_VP float4x4(view_projection[0], view_projection[1], view_projection[2], view_projection[3])
#else
#define UNITY_MATRIX_VP float4x4(1 / unity_OrthoParams.x, 0, 0, 0, 0, 1 / unity_OrthoParams.y, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#endif

// What lit materials use. The pass's light is `sun_direction` and `sun_color`, whose alpha is its shadow.
float4 eye, sun_direction, sun_color, sky, ground, unity_FogColor, _ZBufferParams;
float4x4 unity_CameraProjection, unity_CameraToWorld, UNITY_MATRIX_P;
#define _WorldSpaceCameraPos eye.xyz
#define _WorldSpaceLightPos0 sun_direction
#define _LightColor0 sun_color
#define unity_WorldTransformParams float4(0, 0, 0, 1)
#define unity_WorldToObject float4x4(1, 0, 0, -origin.x, 0, 1, 0, -origin.y, 0, 0, 1, 0, 0, 0, 0, 1)
#define UNITY_MATRIX_V float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1)
#define UNITY_APPLY_FOG_COLOR(depth, color, fog)
#define UNITY_SHADOW_COORDS(slot)
#define UNITY_TRANSFER_SHADOW(output, uv)
#define UNITY_LIGHT_ATTENUATION(name, input, place) float name = sun_color.a / pow(length(sun_direction.xyz - place * sun_direction.w), 2);
float3 UnityObjectToWorldDir(float3 way) { return normalize(way); }
float3 UnityObjectToWorldNormal(float3 way) { return normalize(way); }
float3 ShadeSH9(float4 way) { return lerp(ground.rgb, sky.rgb, way.y * 0.5 + 0.5); }
float4 UnityClipSpaceShadowCasterPos(float4 place, float3 normal) { return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, place)); }
float4 UnityApplyLinearShadowBias(float4 place) { return place; }
