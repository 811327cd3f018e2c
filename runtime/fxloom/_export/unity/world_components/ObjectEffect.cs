using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

/// <summary>The results that hold the values of one light. Those that it lacks are null.</summary>
public sealed class LightPart
{
    public string place, color, direction, angles, shadows;
}

/// <summary>
/// Draws an exported 3D object. The graph's world is this object's own space with z negated, unless the graph follows the object.
/// </summary>
public abstract class ObjectEffect : StoppableEffect
{
    /// <summary>In metres. A player that moves farther in one frame has been put there, and has not walked.</summary>
    const float LongestStep = 5;
    static readonly Vector3 NoPlayer = new Vector3(0, -100, 0);
    static readonly int ToWorldId = Shader.PropertyToID("_FxToWorld"), ToGraphId = Shader.PropertyToID("_FxToGraph");
    static readonly Vector3[] UpAndDown = { Vector3.up, Vector3.down };

    readonly Vector4[] _rows = new Vector4[3];
    readonly Color[] _ambient = new Color[2];
    ObjectLight[] _lights = { };
    NodeMotion _motion;
    GroundMap _ground;
    UndersideMap _underside;
    Reflection _reflection;
    Vector4? _groundArea;
    Vector3? _feet;
    double _heading, _distance;
    bool _hasDrawn;

    // The component has a field for each of these that its graph uses.
    protected virtual Transform Character => null;
    protected virtual Transform Terrain => null;
    protected virtual int TerrainSamples => 0;
    protected virtual List<Transform> Touching => null;
    protected virtual float ReflectionScale => 1;
    /// <summary>The metres from the lowest underside that the map holds to the highest.</summary>
    protected virtual float UndersideRange => 0;
    /// <summary>How many frames of this object's motion the graph follows.</summary>
    protected virtual int PathLength => 0;
    protected virtual bool ReadsDepth => false;
    protected abstract LightPart[] LightParts { get; }

    /// <summary>
    /// The graph's point and spot lights, while the component is enabled. It sets their places, colours, ranges and
    /// cones, and the rest is yours.
    /// </summary>
    public Light[] Lights => Array.ConvertAll(_lights, each => each.light);

    Matrix4x4 ToWorld => _motion?.ToWorld ?? transform.localToWorldMatrix * FlipZ;

    public override void Restart()
    {
        base.Restart();
        _motion?.Forget();
    }

    /// <summary>Measures the ground again. Call it after the terrain has changed.</summary>
    public void RefreshGround() => _ground?.Forget();

    /// <summary>How far the object moves a point of its surface at rest, as waves do. Both are in Unity's world.</summary>
    public Vector3 OffsetAt(Vector3 point)
    {
        if (Program.readout == null)
            throw new InvalidOperationException("This object's offset depends on its mesh or on an image, so only its shader knows it.");
        if (!_hasDrawn) return Vector3.zero;
        Matrix4x4 toWorld = ToWorld;
        Player.Set("engine point", (Vector4)toWorld.inverse.MultiplyPoint3x4(point));
        Items<double> offset = Player.ReadOut(time)[0].numbers;
        return toWorld.MultiplyVector(new Vector3((float)offset[0], (float)offset[1], (float)offset[2]));
    }

    /// <summary>The height in Unity's world of a level surface, such as the sea's, above or below a point.</summary>
    public float HeightAt(Vector3 point)
    {
        Vector3 level = _hasDrawn && _reflection != null ? (Vector3)Vector(ResultOf("mirror_point")) : Vector3.zero;
        var target = new Vector3(point.x, ToWorld.MultiplyPoint3x4(level).y, point.z);
        Vector3 rest = target;
        for (int round = 0; round < 4; round++) // Waves also move points sideways, so this finds the one that arrives here.
        {
            Vector3 offset = OffsetAt(rest);
            rest = target - new Vector3(offset.x, 0, offset.z);
        }
        return rest.y + OffsetAt(rest).y;
    }

    protected override void OnEnable()
    {
        base.OnEnable();
        _ground = new GroundMap();
        _lights = Array.ConvertAll(LightParts, each => new ObjectLight(each.direction != null, each.shadows != null));
        _motion = PathLength > 0 ? new NodeMotion(PathLength) : null;
        if (Touching != null) _underside = new UndersideMap(NewMaterial(Program.resource + "Underside"), UndersideRange);
        if (ResultOf("mirror_point") != null) _reflection = new Reflection();
    }

    protected override void OnDisable()
    {
        foreach (ObjectLight each in _lights) each.Dispose();
        _lights = Array.Empty<ObjectLight>();
        _ground?.Dispose();
        _underside?.Dispose();
        _reflection?.Dispose();
        (_ground, _underside, _reflection, _groundArea, _feet, _hasDrawn) = (null, null, null, null, null, false);
        base.OnDisable();
    }

    protected override void Hide()
    {
        foreach (ObjectLight each in _lights) each.light.enabled = false;
    }

    protected override void Show()
    {
        // URP ignores this, and follows its asset.
        if (ReadsDepth && Viewer != null) Viewer.depthTextureMode |= DepthTextureMode.Depth;
        _motion?.Give(Player, transform, Clock);
        Matrix4x4 toWorld = ToWorld, toGraph = toWorld.inverse;
        GiveAmbientLight();
        GivePlayer(toGraph);
        _ground.Give(Player, Terrain, toWorld, _groundArea, TerrainSamples);
        bool isPlaced = Terrain == null || _groundArea != null;
        _underside?.Give(Player, Character, Touching, toGraph, _feet ?? Vector3.zero, isPlaced);
        Run(toGraph);
        _hasDrawn = true;
        if (ResultOf("ground_area") is string area) _groundArea = Vector(area);
        if (!isPlaced && _groundArea != null) Show(); // Only now is it known where to measure.
        else Draw(toWorld, toGraph);
    }

    void Draw(Matrix4x4 toWorld, Matrix4x4 toGraph)
    {
        bool reflects = _reflection != null && Viewer != null;
        if (reflects)
        {
            Vector3 point = toWorld.MultiplyPoint3x4(Vector(ResultOf("mirror_point")));
            _reflection.Draw(Viewer, point, toWorld.MultiplyVector(Vector(ResultOf("mirror_normal"))).normalized, ReflectionScale);
        }
        for (int index = 0; index < _lights.Length; index++)
        {
            LightPart part = LightParts[index];
            _lights[index].Show(toWorld, Vector(part.place), Vector(part.color) * Fade);
            if (part.direction == null) continue;
            Vector4 angles = Vector(part.angles);
            _lights[index].Aim(toWorld.MultiplyVector(Vector(part.direction)).normalized, angles.x, angles.y);
        }
        for (int index = 0; index < Parts.Length; index++)
        {
            var (part, material, count) = (Parts[index], Materials[index], Fill(index));
            material.SetVectorArray(ToWorldId, Rows(toWorld));
            material.SetVectorArray(ToGraphId, Rows(toGraph));
            material.SetTexture(Reflection.TextureId, reflects ? _reflection.Texture : null);
            material.SetFloat(Reflection.FlagId, reflects ? 1 : 0);
            var settings = new RenderParams(material)
            {
                layer = part.reflected && _reflection == null ? gameObject.layer : Reflection.HiddenLayer,
                // Shaders place the vertices, so Unity cannot know where they are.
                worldBounds = new Bounds(SortCenter(toWorld, Vector(part.order)), Vector3.one * 1e5f),
                shadowCastingMode = part.shadows,
                receiveShadows = true,
            };
            if (count > 0) Graphics.RenderMeshPrimitives(settings, Program.LoadMesh(Program.meshes[part.mesh]), 0, count);
        }
    }

    /// <summary>Unity sorts by the centre of the bounds. So that is moved towards the viewer, but never past it.</summary>
    Vector3 SortCenter(Matrix4x4 toWorld, Vector4 order)
    {
        const float Nearest = 0.1f;
        Vector3 center = toWorld.MultiplyPoint3x4(order);
        if (Viewer == null) return center;
        Vector3 way = center - Viewer.transform.position;
        float nearer = order.w * toWorld.MultiplyVector(Vector3.up).magnitude, distance = way.magnitude - nearer;
        if (Viewer.orthographic) return center - Viewer.transform.forward * nearer;
        if (distance < Nearest) distance = Nearest / (1 + Nearest - distance);
        return Viewer.transform.position + way.normalized * distance;
    }

    Vector4[] Rows(Matrix4x4 matrix)
    {
        for (int row = 0; row < _rows.Length; row++) _rows[row] = matrix.GetRow(row);
        return _rows;
    }

    void GivePlayer(Matrix4x4 toGraph)
    {
        Transform character = Character;
        Vector3? feet = character != null ? toGraph.MultiplyPoint3x4(character.position) : (Vector3?)null;
        if (feet - _feet is Vector3 step)
        {
            double length = Math.Sqrt(step.x * step.x + step.z * step.z);
            if (length > 0.0001 && length < LongestStep) (_heading, _distance) = (Math.Atan2(step.x, step.z) * 180 / Math.PI, _distance + length);
        }
        _feet = feet;
        Player.Set("engine player_position", (Vector4)(feet ?? NoPlayer));
        Player.Set("engine player_heading", _heading);
        Player.Set("engine player_distance", _distance);
        Player.Set("engine player_grounded", feet != null && (!character.TryGetComponent(out CharacterController body) || body.isGrounded));
    }

    void GiveAmbientLight()
    {
        AmbientMode mode = RenderSettings.ambientMode;
        if (mode == AmbientMode.Trilight || mode == AmbientMode.Flat)
        {
            _ambient[0] = RenderSettings.ambientSkyColor.linear;
            _ambient[1] = mode == AmbientMode.Flat ? _ambient[0] : RenderSettings.ambientGroundColor.linear;
        }
        else RenderSettings.ambientProbe.Evaluate(UpAndDown, _ambient);
        Player.Set("engine sky_color", (Vector4)_ambient[0]);
        Player.Set("engine ground_color", (Vector4)_ambient[1]);
    }
}
