// Unity's colours are linear, unless the project's colour space is Gamma.
#if defined(UNITY_COLORSPACE_GAMMA)
float4 FxLinear(float4 color) { return SRGBToLinear(color); }
float4 FxShown(float4 color) { return LinearToSRGB(color); }
#else
float4 FxLinear(float4 color) { return color; }
float4 FxShown(float4 color) { return color; }
#endif

float2 FxSize(TEXTURE2D(image))
{
    uint width, height;
    image.GetDimensions(width, height);
    return float2(width, height);
}

// The graph counts from the top left, and Unity from the bottom left.
float4 FxTexel(TEXTURE2D(image), float2 pixel)
{
    return LOAD_TEXTURE2D(image, int2(pixel.x, FxSize(image).y - 1.0 - floor(pixel.y)));
}

float2 FxScreen(float4 positionCS)
{
    float2 uv = GetNormalizedScreenSpaceUV(positionCS);
    return float2(uv.x, 1.0 - uv.y) * GetScaledScreenParams().xy;
}
