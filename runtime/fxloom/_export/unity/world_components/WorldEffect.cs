using System;
using UnityEngine;

/// <summary>One of the last draws of an object or a sky, which Unity makes with its own cameras and lights.</summary>
public sealed class Part
{
    public string shader;
    /// <summary>An index into the program's meshes.</summary>
    public int mesh;
    public UnityEngine.Rendering.ShadowCastingMode shadows;
    public bool reflected;
    /// <summary>The results that hold its count of instances, its uniforms and its images.</summary>
    public string count;
    public string[] vectors, images;
    /// <summary>The result that holds the point that it is sorted by, and then how many metres nearer it counts.</summary>
    public string order;
}

/// <summary>What an exported 3D object and an exported sky share.</summary>
[DefaultExecutionOrder(1000)] // After whatever moves the camera and the player.
public abstract class WorldEffect : Effect
{
    protected static readonly int UniformsId = Shader.PropertyToID("_FxUniforms");
    protected static readonly int[] ImageIds = new int[16];
    /// <summary>The graph's world is right-handed, and Unity's left-handed.</summary>
    protected static readonly Matrix4x4 FlipZ = Matrix4x4.Scale(new Vector3(1, 1, -1));

    [Tooltip("The camera that grids, levels of detail and reflections follow. Without one, the main camera.")]
    public Camera viewer;

    Vector4[][] _uniforms;
    bool _hasSize;

    static WorldEffect()
    {
        for (int slot = 0; slot < ImageIds.Length; slot++) ImageIds[slot] = Shader.PropertyToID("_FxImage" + slot);
    }

    protected abstract Part[] Parts { get; }
    protected override bool HasEnd => false;
    protected Material[] Materials { get; private set; }
    protected Camera Viewer => viewer != null ? viewer : Camera.main;

    /// <summary>Returns the name of a result that belongs to no part, or null if there is none.</summary>
    protected abstract string ResultOf(string name);

    /// <summary>Gives the frame program what the game supplies, calls Run, and hands the results to Unity.</summary>
    protected abstract void Show();

    protected override void OnEnable()
    {
        base.OnEnable();
        Materials = Array.ConvertAll(Parts, part => NewMaterial(part.shader));
        _uniforms = Array.ConvertAll(Parts, part => new Vector4[part.vectors.Length]);
        _hasSize = false;
    }

    protected override void OnDisable()
    {
        foreach (Material each in Materials ?? Array.Empty<Material>()) Lifetime.Destroy(each);
        Materials = null;
        base.OnDisable();
    }

    protected virtual void LateUpdate()
    {
        if (Player == null || Materials == null) return;
        if (Player.device.IsLost)
        {
            OnDisable();
            OnEnable();
        }
        Advance();
        Show();
    }

    /// <summary>Where on the canvas, which is the screen, a point of the screen is.</summary>
    protected static Vector2 OnScreen(Vector2 point) => new Vector2(point.x / Screen.width, 1 - point.y / Screen.height);

    protected static Material NewMaterial(string resource)
    {
        Shader shader = Resources.Load<Shader>(resource);
        if (shader == null) throw new System.IO.FileNotFoundException($"fxloom: Resources/{resource}.shader is missing.");
        return Lifetime.Unsaved(new Material(shader));
    }

    /// <summary>Gives the frame program the viewer, and runs it.</summary>
    protected void Run(Matrix4x4 toGraph)
    {
        Camera eye = Viewer;
        Vector3 place = eye != null ? eye.transform.position : Vector3.zero;
        float halfHeight = eye == null ? 0.5f
            : eye.orthographic ? eye.orthographicSize / Mathf.Max((place - transform.position).magnitude, 0.001f)
            : Mathf.Tan(eye.fieldOfView * Mathf.Deg2Rad / 2);
        // State may have the canvas's size, which then must not change.
        if (eye != null && !(_hasSize && Player.HasState)) Player.Set("canvas", eye.pixelWidth, eye.pixelHeight);
        _hasSize = true;
        Player.Set("engine viewer", (Vector4)toGraph.MultiplyPoint3x4(place));
        Player.Set("engine viewer_half_height", halfHeight);
        Vector3 forward = toGraph.MultiplyVector(eye != null ? eye.transform.forward : Vector3.forward);
        Player.Set("engine viewer_forward", (Vector4)forward.normalized);
        Player.Set("engine viewer_up", (Vector4)toGraph.MultiplyVector(eye != null ? eye.transform.up : Vector3.up).normalized);
        Player.Set("engine viewer_near", (eye != null ? eye.nearClipPlane : 0.3f) * forward.magnitude);
        Player.Set("engine viewer_far", (eye != null ? eye.farClipPlane : 1000) * forward.magnitude);
        DrawFrame();
        Player.EndFrame();
    }

    /// <summary>Gives a part's material its uniforms and images, and returns its number of instances.</summary>
    protected int Fill(int index)
    {
        var (part, uniforms, material) = (Parts[index], _uniforms[index], Materials[index]);
        for (int slot = 0; slot < uniforms.Length; slot++) uniforms[slot] = Vector(part.vectors[slot]);
        if (uniforms.Length > 0) material.SetVectorArray(UniformsId, uniforms);
        for (int slot = 0; slot < part.images.Length; slot++) material.SetTexture(ImageIds[slot], Player.Result(part.images[slot]).texture);
        return (int)Player.Numbers(part.count)[0];
    }

    /// <summary>One of the last frame's results. Numbers that it lacks are 0.</summary>
    protected Vector4 Vector(string result)
    {
        Items<double> numbers = Player.Numbers(result);
        float At(int index) => numbers != null && index < numbers.Count ? (float)numbers[index] : 0;
        return new Vector4(At(0), At(1), At(2), At(3));
    }
}
