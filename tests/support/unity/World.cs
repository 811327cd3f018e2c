// What 3D objects and skies use: cameras with any projection, lights, the scene's settings and physics rays.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Rendering;
using N = System.Numerics;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    public enum FogMode { Linear = 1, Exponential, ExponentialSquared }
    public enum LightShadows { None, Hard, Soft }
    public enum LightType { Spot, Directional, Point }
    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

    public static partial class Mathf
    {
        public const float Deg2Rad = MathF.PI / 180;
        public static float Tan(float f) => MathF.Tan(f);
        public static float LinearToGammaSpace(float value) => new Color(value, 0, 0, 1).gamma.r;
    }

    public partial struct Vector3
    {
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 down => new Vector3(0, -1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public static Vector3 operator -(Vector3 a) => a * -1;
        public static float Dot(Vector3 lhs, Vector3 rhs) => N.Vector3.Dot(lhs.Numeric, rhs.Numeric);
        public static Vector3 Reflect(Vector3 inDirection, Vector3 inNormal) => inDirection - inNormal * (2 * Dot(inDirection, inNormal));
    }

    public partial struct Vector4
    {
        public static Vector4 operator -(Vector4 a, Vector4 b) => a + b * -1;
        public static Vector4 operator *(Vector4 a, float d) => new Vector4(a.x * d, a.y * d, a.z * d, a.w * d);
    }

    public partial struct Quaternion
    {
        public static Quaternion LookRotation(Vector3 forward, Vector3 upwards)
        {
            var q = N.Quaternion.CreateFromRotationMatrix(N.Matrix4x4.CreateWorld(default, -forward.Numeric, upwards.Numeric));
            return new Quaternion(q.X, q.Y, q.Z, q.W);
        }
    }

    public partial struct Matrix4x4
    {
        public static Matrix4x4 Scale(Vector3 vector) => TRS(default, Quaternion.identity, vector);
        public static bool operator ==(Matrix4x4 lhs, Matrix4x4 rhs) => lhs.numeric == rhs.numeric;
        public static bool operator !=(Matrix4x4 lhs, Matrix4x4 rhs) => !(lhs == rhs);
        public override bool Equals(object other) => other is Matrix4x4 m && this == m;
        public override int GetHashCode() => numeric.GetHashCode();

        public Vector4 GetRow(int index)
        {
            N.Vector4 row = N.Vector4.Transform(new N.Vector4(index == 0 ? 1 : 0, index == 1 ? 1 : 0, index == 2 ? 1 : 0, index == 3 ? 1 : 0), N.Matrix4x4.Transpose(numeric));
            return new Vector4(row.X, row.Y, row.Z, row.W);
        }

        internal Vector4[] Rows => new[] { GetRow(0), GetRow(1), GetRow(2), GetRow(3) };

        internal static Matrix4x4 OfRows(Vector4 a, Vector4 b, Vector4 c, Vector4 d) =>
            new Matrix4x4 { numeric = new N.Matrix4x4(a.x, b.x, c.x, d.x, a.y, b.y, c.y, d.y, a.z, b.z, c.z, d.z, a.w, b.w, c.w, d.w) };
    }

    public partial struct Color
    {
        public Color gamma => new Color(Encoded(r), Encoded(g), Encoded(b), a);
        static float Encoded(float v) => v <= 0.0031308f ? v * 12.92f : 1.055f * MathF.Pow(v, 1 / 2.4f) - 0.055f;
    }

    public partial struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, this.size) = (center, size);
    }

    public partial class Transform
    {
        public Vector3 forward => TransformVector(Vector3.forward).normalized;
        public Vector3 right => TransformVector(new Vector3(1, 0, 0)).normalized;
        public Vector3 up => TransformVector(Vector3.up).normalized;

        public Quaternion rotation
        {
            get => parent == null ? localRotation : throw new NotSupportedException("The stand-in turns only objects without a parent.");
            set => localRotation = parent == null ? value : rotation;
        }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
        public bool IsChildOf(Transform parent) => this == parent || (this.parent != null && this.parent.IsChildOf(parent));
    }

    public partial class Component
    {
        public void GetComponentsInChildren<T>(bool includeInactive, List<T> result)
        {
            result.Clear();
            foreach (Object each in all)
                if (each is T found && each is Component own && own.transform.IsChildOf(transform) && (includeInactive || own.gameObject.activeInHierarchy))
                    result.Add(found);
        }
    }

    public partial class Material
    {
        public void SetTexture(int nameID, Texture value) => values.textures[nameID] = value;
        public void SetVectorArray(int nameID, Vector4[] values) => this.values.SetArray(nameID, values);
    }

    public partial class Renderer
    {
        public void GetSharedMaterials(List<Material> m)
        {
            m.Clear();
            m.Add(sharedMaterial);
        }
    }

    public partial class SkinnedMeshRenderer : Renderer { }

    public sealed partial class Light : Behaviour
    {
        public Color color { get; set; } = Color.white;
        public float intensity { get; set; } = 1;
        public bool useColorTemperature { get; set; }
        public LightShadows shadows { get; set; }
        public LightType type { get; set; }
        public float range { get; set; }
        public float spotAngle { get; set; }
        public float innerSpotAngle { get; set; }
    }

    public static partial class RenderSettings
    {
        public static Material skybox { get; set; }
        public static Light sun { get; set; }
        public static AmbientMode ambientMode { get; set; }
        public static Color ambientSkyColor { get; set; }
        public static Color ambientEquatorColor { get; set; }
        public static Color ambientGroundColor { get; set; }
        public static SphericalHarmonicsL2 ambientProbe { get; set; }
        public static bool fog { get; set; }
        public static FogMode fogMode { get; set; }
        public static Color fogColor { get; set; }
        public static float fogDensity { get; set; }
    }

    public sealed partial class Camera
    {
        Matrix4x4? ownProjection;

        public float fieldOfView { get; set; } = 60;
        public float depth { get; set; }
        public int cullingMask { get; set; } = -1;
        public bool useOcclusionCulling { get; set; }
        public Rect rect { get; set; }
        public Matrix4x4 worldToCameraMatrix => Matrix4x4.Scale(new Vector3(1, 1, -1)) * transform.localToWorldMatrix.inverse;
        public void ResetWorldToCameraMatrix() { }

        /// <summary>As for OpenGL, whatever the graphics API.</summary>
        public Matrix4x4 projectionMatrix
        {
            get
            {
                float y = 1 / Mathf.Tan(fieldOfView * Mathf.Deg2Rad / 2), near = nearClipPlane, far = farClipPlane;
                if (orthographic && ownProjection == null)
                    return Matrix4x4.OfRows(new Vector4(pixelHeight / (orthographicSize * pixelWidth), 0), new Vector4(0, 1 / orthographicSize),
                        new Vector4(0, 0, 2 / (near - far), (far + near) / (near - far)), new Vector4(0, 0, 0, 1));
                var z = new Vector4(0, 0, (far + near) / (near - far), 2 * far * near / (near - far));
                return ownProjection ?? Matrix4x4.OfRows(new Vector4(y * pixelHeight / pixelWidth, 0), new Vector4(0, y), z, new Vector4(0, 0, -1, 0));
            }
            set => ownProjection = value;
        }

        public void CopyFrom(Camera other)
        {
            (orthographic, fieldOfView, nearClipPlane, farClipPlane) = (other.orthographic, other.fieldOfView, other.nearClipPlane, other.farClipPlane);
            (depth, cullingMask, backgroundColor, targetTexture) = (other.depth, other.cullingMask, other.backgroundColor, other.targetTexture);
            (ownProjection, orthographicSize, clearFlags) = (other.ownProjection, other.orthographicSize, other.clearFlags);
            transform.SetPositionAndRotation(other.transform.position, other.transform.rotation);
        }

        /// <summary>Lengyel, "Oblique view frustum depth projection and clipping" (2005).</summary>
        public Matrix4x4 CalculateObliqueMatrix(Vector4 clipPlane)
        {
            var (plane, rows) = (new N.Vector4(clipPlane.x, clipPlane.y, clipPlane.z, clipPlane.w), projectionMatrix.Rows);
            N.Vector4 corner = N.Vector4.Transform(new N.Vector4(Math.Sign(plane.X), Math.Sign(plane.Y), 1, 1), projectionMatrix.inverse.numeric);
            return Matrix4x4.OfRows(rows[0], rows[1], clipPlane * (2 / N.Vector4.Dot(plane, corner)) - rows[3], rows[3]);
        }
    }

    public partial struct RenderParams
    {
        public RenderParams(Material mat) : this() => material = mat;
        public Material material { get; set; }
        public int layer { get; set; }
        public Bounds worldBounds { get; set; }
        public ShadowCastingMode shadowCastingMode { get; set; }
        public bool receiveShadows { get; set; }
    }

    public static partial class Graphics
    {
        internal static readonly List<(int frame, RenderParams settings, Mesh mesh, int count)> queued = new();

        public static void RenderMeshPrimitives(in RenderParams rparams, Mesh mesh, int submeshIndex, int instanceCount = 1)
        {
            if (queued.Count > 0 && queued[0].frame != Time.frameCount) queued.Clear();
            queued.Add((Time.frameCount, rparams, mesh, instanceCount));
        }
    }

    /// <summary>Every collider is the square of side 1 in the plane y = 0 of its own space.</summary>
    public partial class Collider : Component { }

    public partial class CharacterController : Collider
    {
        public bool isGrounded { get; internal set; }
    }

    public partial struct RaycastHit
    {
        public Collider collider { get; internal set; }
        public Vector3 point { get; set; }
        public float distance { get; set; }
    }

    public static partial class Physics
    {
        public const int AllLayers = -1;
        static (Collider collider, Matrix4x4 toOwn)[] colliders = { };
        internal static int rays;

        public static void SyncTransforms() =>
            colliders = Object.all.OfType<Collider>().Select(each => (each, each.transform.localToWorldMatrix.inverse)).ToArray();

        public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance, int layerMask, QueryTriggerInteraction queryTriggerInteraction)
        {
            int count = 0;
            rays++;
            foreach (var (collider, toOwn) in colliders)
            {
                Vector3 from = toOwn.MultiplyPoint3x4(origin), way = toOwn.MultiplyVector(direction);
                float distance = -from.y / way.y;
                Vector3 at = from + way * distance;
                if (distance > 0 && distance < maxDistance && Math.Abs(at.x) < 0.5f && Math.Abs(at.z) < 0.5f)
                    results[count++] = new RaycastHit { collider = collider, point = origin + direction * distance, distance = distance };
            }
            return count;
        }
    }
}

namespace UnityEngine.Rendering
{
    public enum AmbientMode { Skybox = 0, Trilight = 1, Flat = 3 }

    public class RenderPipelineAsset { }

    public static partial class GraphicsSettings
    {
        static readonly RenderPipelineAsset universal = new RenderPipelineAsset();
        public static RenderPipelineAsset currentRenderPipeline => Stage.Pipeline == PipelineKind.BuiltIn ? null : universal;
        public static bool lightsUseLinearIntensity => Stage.Pipeline != PipelineKind.BuiltIn;
    }

    public partial struct SphericalHarmonicsL2
    {
        public void Evaluate(Vector3[] directions, Color[] results) => Array.Fill(results, Color.black);
    }

    public partial class CommandBuffer
    {
        public void DrawRenderer(Renderer renderer, Material material, int submeshIndex, int shaderPass)
        {
            var block = new MaterialPropertyBlock();
            block.SetVectorArray(Shader.PropertyToID("unity_ObjectToWorld"), renderer.transform.localToWorldMatrix.Rows);
            DrawMesh(Stage.Quad, Matrix4x4.identity, material, submeshIndex, shaderPass, block);
        }
    }
}

namespace StandIn
{
    public static partial class Stage
    {
        static Mesh quad, dome;

        public static int Rays => Physics.rays;

        /// <summary>What a Mesh Renderer holds.</summary>
        internal static Mesh Quad => quad ??= AssetMesh(Sprite.CornersOf(new Rect(-0.5f, -0.5f, 1, 1)).Select(each => (Vector3)each), 0, 1, 2, 2, 3, 0);

        static Mesh Dome => dome ??= AssetMesh(
            new[] { new Vector3(1, 1, 1), new Vector3(1, -1, -1), new Vector3(-1, 1, -1), new Vector3(-1, -1, 1) }.Select(each => each * 900),
            0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3);

        internal static Mesh AssetMesh(IEnumerable<Vector3> vertices, params int[] triangles)
        {
            var made = new Mesh { isAsset = true };
            made.SetVertices(vertices.ToArray());
            made.SetTriangles(triangles, 0);
            return made;
        }

        /// <summary>Runs a frame, has each camera draw the queued meshes and the skybox, and hands over the screen.</summary>
        public static void Shot3D(string title, float seconds = 0)
        {
            Update(seconds);
            RenderTexture screen = NewScreen(Screen.width, Screen.height);
            foreach (Camera each in Object.all.OfType<Camera>().Where(each => each.enabled).OrderBy(each => each.depth).ToList())
                Render3D(each, each.targetTexture != null ? each.targetTexture : screen);
            Shot(title, screen);
            Object.DestroyImmediate(screen);
            EndFrame();
        }

        /// <summary>Whether anything is to be drawn with a shader of an export, and not with the stand-in's own.</summary>
        internal static bool HasExportedShaders => Queued.Any() || WithExportedShaders.Any() || RenderSettings.skybox != null;

        static IEnumerable<(int frame, RenderParams settings, Mesh mesh, int count)> Queued =>
            Graphics.queued.Where(each => each.frame == Time.frameCount && each.settings.material != null);

        static IEnumerable<Renderer> WithExportedShaders => Object.all.OfType<Renderer>().Where(each => each.sharedMaterial.shader.path != null);

        internal static void Render3D(Camera camera, RenderTexture target)
        {
            Color Given(Color color) => IsLinear ? color.linear : color;
            Vector4[] rows = camera.projectionMatrix.Rows;
            Matrix4x4 projection = SystemInfo.graphicsUVStartsAtTop
                ? Matrix4x4.OfRows(rows[0], rows[1] * -1, (rows[2] + rows[3]) * 0.5f, rows[3]) : camera.projectionMatrix;
            var (near, far, sun) = (camera.nearClipPlane, camera.farClipPlane, RenderSettings.sun);
            Vector4 light = sun != null ? (Vector4)sun.color.linear * sun.intensity : default;

            object[] Described(Material material, Mesh mesh, int count, Vector3 origin, Properties block = null)
            {
                var named = new Dictionary<string, object>
                {
                    ["view"] = camera.worldToCameraMatrix.Rows,
                    ["view_projection"] = (projection * camera.worldToCameraMatrix * Matrix4x4.TRS(origin, Quaternion.identity, Vector3.one)).Rows,
                    ["projection"] = camera.projectionMatrix.Rows,
                    ["camera_to_world"] = camera.transform.localToWorldMatrix.Rows,
                    ["unity_OrthoParams"] = new Vector4(0, 0, 0, camera.orthographic ? 1 : 0),
                    ["unity_FogColor"] = (Vector4)Given(RenderSettings.fogColor),
                    ["fog"] = new Vector4(RenderSettings.fog ? RenderSettings.fogDensity : 0, 0),
                    ["eye"] = (Vector4)camera.transform.position,
                    ["screen"] = new Vector4(target.width, target.height),
                    ["_ProjectionParams"] = new Vector4(-1, near, far, 1 / far),
                    ["_ZBufferParams"] = new Vector4(0, 0, (1 - far / near) / far, 1 / near),
                    ["sun_direction"] = sun != null ? (Vector4)(-sun.transform.forward) : default,
                    ["sun_color"] = (Vector4)Given(new Color(light.x, light.y, light.z, 1).gamma),
                };
                foreach (Properties each in new[] { Shader.globals, material.values, block }) each?.AddTo(named);
                return new object[] { material.shader.path, mesh.Upload(), count, named };
            }

            // Unity promises no order for equal distances, so here they are reversed.
            var draws = Queued.Where(each => (camera.cullingMask >> each.settings.layer & 1) != 0)
                .Where(each => each.settings.shadowCastingMode != ShadowCastingMode.ShadowsOnly).Reverse()
                .OrderByDescending(each => (each.settings.worldBounds.center - camera.transform.position).magnitude)
                .Select(each => Described(each.settings.material, each.mesh, each.count, default)).ToList();
            foreach (Renderer each in WithExportedShaders.ToList()) draws.Add(Described(each.sharedMaterial, each.MeshInWorld(), 1, default, each.AllValues()));
            if (RenderSettings.skybox != null && camera.clearFlags == CameraClearFlags.Skybox) draws.Add(Described(RenderSettings.skybox, Dome, 1, camera.transform.position));
            Gpu.Send("camera", target, (Vector4)Given(camera.backgroundColor), draws, IsLinear ? new string[0] : new[] { "UNITY_COLORSPACE_GAMMA" });
        }
    }
}
