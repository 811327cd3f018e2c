// What no light changes. `unlit` is the colour with no light at all.
struct Inputs
{
$fields};

Inputs Prepare(Varyings fx)
{
    float2 fx_screen = FxScreen(fx.positionCS);
    Inputs fx_in;
$prepare
    return fx_in;
}

// A loop over lights has no derivatives to choose a mip level by.
#undef SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D(image, state, uv) SAMPLE_TEXTURE2D_LOD(image, state, uv, 0)

// Returns how much the lights so far change the unlit colour, given how much those before this one do.
float3 WithLight(Varyings fx, Inputs fx_in, float3 fx_before, float3 fx_direction, float3 fx_color, float fx_attenuation)
{
    float2 fx_screen = FxScreen(fx.positionCS);
$with_light
}

#if defined(FX_BUILT_IN)
float3 WithPassLight(Varyings fx, Inputs fx_in)
{
    float3 direction = _WorldSpaceLightPos0.xyz - fx.positionWS * _WorldSpaceLightPos0.w;
    float3 change = WithLight(fx, fx_in, float3(0.0, 0.0, 0.0), direction, _LightColor0.rgb, FxSunVisibility(fx.positionWS));
    return FxShown(float4(max(fx_in.unlit + change, 0.0), 1.0)).rgb;
}

float4 AddFragment(Varyings fx) : SV_Target
{
    Inputs fx_in = Prepare(fx);
    float3 added = WithPassLight(fx, fx_in) - FxShown(float4(fx_in.unlit, 1.0)).rgb;
    float alpha = Surface(fx).a;
    CutOut(fx);
    return $added;
}

float4 MaxFragment(Varyings fx) : SV_Target
{
    float3 color = WithPassLight(fx, Prepare(fx));
    CutOut(fx);
    return float4(MixFog(color, fx.normalAndFog.w), 1.0);
}
#elif defined(_ADDITIONAL_LIGHTS) || defined(_ADDITIONAL_LIGHTS_VERTEX) || defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
#define FX_MORE_LIGHTS

float3 WithAdditionalLight(Varyings fx, Inputs fx_in, float3 before, uint index)
{
    Light light = GetAdditionalLight(index, fx.positionWS, half4(1, 1, 1, 1));
    return WithLight(fx, fx_in, before, light.direction, light.color, light.distanceAttenuation * light.shadowAttenuation);
}

float3 WithMoreLights(Varyings fx, float3 color)
{
    Inputs fx_in = Prepare(fx);
    float3 change = color - fx_in.unlit;
#if defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
    // The loop below leaves out directional lights, and finds its cluster from these.
    [loop] for (uint sun = 0; sun < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); sun++)
        change = WithAdditionalLight(fx, fx_in, change, sun);
    InputData inputData = (InputData)0;
    inputData.positionWS = fx.positionWS;
    inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(fx.positionCS);
#endif
    uint count = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(count)
        change = WithAdditionalLight(fx, fx_in, change, lightIndex);
    LIGHT_LOOP_END
    return max(fx_in.unlit + change, 0.0);
}
#endif
