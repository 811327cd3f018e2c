using System;
using UnityEngine;
using UnityEngine.Rendering;

/// <summary>One of an object's point or spot lights, as a light of Unity's own.</summary>
public sealed class ObjectLight : IDisposable
{
    /// <summary>URP squares the fade towards a light's range, and the graph does not. With a longer range they nearly agree.</summary>
    const float RangeFactor = 1.1f;
    /// <summary>
    /// The Built-in pipeline's light falls as 1 / (1 + 25 (distance / range)²). With this factor over the square of
    /// the range, it equals the inverse square at a third of the range.
    /// </summary>
    const float BuiltInFactor = 34;

    public readonly Light light;

    public ObjectLight(bool isSpot, bool castsShadows)
    {
        light = new GameObject("fxloom light") { hideFlags = HideFlags.HideAndDontSave }.AddComponent<Light>();
        (light.type, light.useColorTemperature, light.enabled) = (isSpot ? LightType.Spot : LightType.Point, false, false);
        light.shadows = castsShadows ? LightShadows.Soft : LightShadows.None;
    }

    /// <summary>`place` is a position in the graph's world and then a range, and `color` is linear.</summary>
    public void Show(Matrix4x4 toWorld, Vector4 place, Vector3 color)
    {
        float scale = toWorld.MultiplyVector(Vector3.up).magnitude, peak = Mathf.Max(Mathf.Max(color.x, color.y), color.z);
        light.enabled = peak > 0 && place.w > 0;
        if (!light.enabled) return;
        bool isBuiltIn = GraphicsSettings.currentRenderPipeline == null;
        float intensity = peak * (isBuiltIn ? BuiltInFactor / (place.w * place.w) : scale * scale);
        light.color = new Color(color.x / peak, color.y / peak, color.z / peak, 1).gamma;
        light.intensity = GraphicsSettings.lightsUseLinearIntensity ? intensity : Mathf.LinearToGammaSpace(intensity);
        light.range = place.w * scale * (isBuiltIn ? 1 : RangeFactor);
        light.transform.position = toWorld.MultiplyPoint3x4(place);
    }

    /// <summary>`direction` is in Unity's world. The inner and the outer angle are from the axis.</summary>
    public void Aim(Vector3 direction, float inner, float outer)
    {
        light.transform.rotation = Quaternion.LookRotation(direction, Mathf.Abs(direction.y) < 0.999f ? Vector3.up : Vector3.forward);
        light.spotAngle = Mathf.Min(2 * outer, 179);
        light.innerSpotAngle = Mathf.Min(2 * inner, 179);
    }

    public void Dispose()
    {
        if (light == null) return;
        light.enabled = false;
        Lifetime.Destroy(light.gameObject);
    }
}
