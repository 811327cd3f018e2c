// Textures, meshes, materials and command buffers. They send what they are told to `unity_replay.py`, which draws it.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace StandIn
{
    /// <summary>Each command is a JSON list on standard output: the name of a method of the replayer, and its arguments.</summary>
    public static class Gpu
    {
        /// <summary>While this is set, draws are counted and not sent, so that the stand-in makes no garbage of its own.</summary>
        internal static bool isMuted;
        internal static int draws;

        public static void Send(params object[] command) => Console.WriteLine(Json(command));

        public static byte[] Ask(params object[] command)
        {
            Send(command);
            return Convert.FromBase64String(Console.ReadLine());
        }

        internal static string Json(object value) => value switch
        {
            null => "null",
            bool flag => flag ? "true" : "false",
            string text => $"\"{string.Concat(text.Select(c => c < ' ' || c > '~' || c == '"' || c == '\\' ? $"\\u{(int)c:x4}" : c.ToString()))}\"",
            byte[] bytes => $"\"{Convert.ToBase64String(bytes)}\"",
            Enum member => Json(member.ToString()),
            Vector4 v => Json(new[] { v.x, v.y, v.z, v.w }),
            Texture texture => Json(new Dictionary<string, object> { ["id"] = texture.LiveId, ["filter"] = texture.filterMode, ["wrap"] = texture.wrapMode }),
            IDictionary table => $"{{{string.Join(",", table.Keys.Cast<object>().Select(key => $"{Json(key)}:{Json(table[key])}"))}}}",
            IEnumerable items => $"[{string.Join(",", items.Cast<object>().Select(Json))}]",
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };
    }

    /// <summary>The values of a material or a property block.</summary>
    sealed class Properties
    {
        public readonly Dictionary<int, Vector4> vectors = new Dictionary<int, Vector4>();
        public readonly Dictionary<int, Vector4[]> arrays = new Dictionary<int, Vector4[]>();
        public readonly Dictionary<int, Texture> textures = new Dictionary<int, Texture>();

        /// <summary>As in Unity, an array keeps the length that it was first given.</summary>
        public void SetArray(int id, Vector4[] values)
        {
            if (values.Length == 0 || values.Length > 1023) throw new ArgumentException("An array must have 1 to 1023 values.");
            if (!arrays.TryGetValue(id, out Vector4[] own)) arrays[id] = own = new Vector4[values.Length];
            Array.Copy(values, own, Math.Min(values.Length, own.Length));
        }

        public void Become(Properties other)
        {
            vectors.Clear();
            arrays.Clear();
            textures.Clear();
            if (other == null) return;
            foreach (var (id, value) in other.vectors) vectors[id] = value;
            foreach (var (id, value) in other.arrays) SetArray(id, value);
            foreach (var (id, value) in other.textures) textures[id] = value;
        }

        public void AddTo(Dictionary<string, object> named)
        {
            foreach (var (id, value) in vectors) named[Shader.names[id]] = value;
            foreach (var (id, value) in arrays) named[Shader.names[id]] = value.Clone();
            foreach (var (id, value) in textures) named[Shader.names[id]] = value == null ? null : value;
        }
    }
}

namespace UnityEngine.Experimental.Rendering
{
    public enum GraphicsFormat
    {
        None, R8G8B8A8_SRGB, R8_UNorm, R8G8B8A8_UNorm, R16G16B16A16_UNorm, R16G16B16A16_SFloat, R32_SFloat, R32G32_SFloat, R32G32B32A32_SFloat,
    }

    public enum TextureCreationFlags { None }
#if UNITY_2023_2_OR_NEWER
    public enum GraphicsFormatUsage { Linear, Render, Blend }
#else
    public enum FormatUsage { Linear, Render, Blend }
#endif

    public static partial class GraphicsFormatUtility
    {
        public static bool IsSRGBFormat(GraphicsFormat format) => format == GraphicsFormat.R8G8B8A8_SRGB;
    }
}

namespace UnityEngine
{
    public enum ColorSpace { Gamma, Linear }
    public enum FilterMode { Point, Bilinear, Trilinear }
    public enum TextureWrapMode { Repeat, Clamp, Mirror }

    public static partial class QualitySettings
    {
        public static ColorSpace activeColorSpace { get; internal set; }
    }

    public static partial class SystemInfo
    {
        public static bool graphicsUVStartsAtTop { get; internal set; }
        public static bool usesReversedZBuffer => graphicsUVStartsAtTop;
        public static GraphicsDeviceType graphicsDeviceType => graphicsUVStartsAtTop ? GraphicsDeviceType.Direct3D11 : GraphicsDeviceType.OpenGLCore;
        public static int maxTextureSize => 16384;
#if UNITY_2023_2_OR_NEWER
        public static bool IsFormatSupported(GraphicsFormat format, GraphicsFormatUsage usage) => true;
#else
        public static bool IsFormatSupported(GraphicsFormat format, FormatUsage usage) => true;
#endif
    }

    public partial class Texture : Object
    {
        public int width { get; internal set; }
        public int height { get; internal set; }
        public int mipmapCount { get; internal set; } = 1;
        public GraphicsFormat graphicsFormat { get; internal set; }
        public uint updateCount { get; internal set; }
        public FilterMode filterMode { get; set; } = FilterMode.Bilinear;
        public TextureWrapMode wrapMode { get; set; }
        public TextureDimension dimension => TextureDimension.Tex2D;
        public int anisoLevel { get; set; }
        internal override void Destroyed() => Gpu.Send("delete", id);
    }

    public sealed partial class Texture2D : Texture
    {
        static Texture2D white;
        byte[] data;
        bool isReadable = true;

        public Texture2D(int width, int height, GraphicsFormat format, TextureCreationFlags flags) =>
            (this.width, this.height, graphicsFormat) = (width, height, format);

        public static Texture2D whiteTexture
        {
            get
            {
                if (white is null)
                {
                    white = new Texture2D(4, 4, GraphicsFormat.R8G8B8A8_UNorm, 0) { isAsset = true };
                    white.LoadRawTextureData(Enumerable.Repeat((byte)255, 64).ToArray());
                    white.Apply(false, false);
                }
                return white;
            }
        }

        byte[] Data => isReadable ? data : throw new InvalidOperationException("The texture is not readable.");
        public void LoadRawTextureData(byte[] data) => this.data = data;
        public byte[] GetRawTextureData() => Data;

        public void Apply(bool updateMipmaps, bool makeNoLongerReadable)
        {
            Gpu.Send("texture", LiveId, width, height, graphicsFormat, 1, Data);
            isReadable = !makeNoLongerReadable;
            updateCount++;
        }

        public void ReadPixels(Rect source, int destX, int destY, bool recalculateMipMaps)
        {
            RenderTexture from = RenderTexture.active;
            if ((source.width, source.height, graphicsFormat) != (from.width, from.height, from.graphicsFormat))
                throw new NotSupportedException("The stand-in reads only whole textures, in their own format.");
            data = Gpu.Ask("read", from.LiveId);
        }

        public Color GetPixel(int x, int y)
        {
            int at = 4 * (y * width + x);
            if (graphicsFormat != GraphicsFormat.R32G32B32A32_SFloat) return new Color32(Data[at], data[at + 1], data[at + 2], data[at + 3]);
            float Channel(int index) => BitConverter.ToSingle(Data, 4 * (at + index));
            return new Color(Channel(0), Channel(1), Channel(2), Channel(3));
        }
    }

    public partial struct RenderTextureDescriptor
    {
        public RenderTextureDescriptor(int width, int height, GraphicsFormat colorFormat, int depthBufferBits, int mipCount) : this() =>
            (this.width, this.height, graphicsFormat, this.mipCount, autoGenerateMips) = (width, height, colorFormat, mipCount, true);

        public int width { get; set; }
        public int height { get; set; }
        public int mipCount { get; set; }
        public GraphicsFormat graphicsFormat { get; set; }
        public bool useMipMap { get; set; }
        public bool autoGenerateMips { get; set; }
    }

    public partial class RenderTexture : Texture
    {
        internal bool isCreated, autoGeneratesMips;

        public RenderTexture(RenderTextureDescriptor desc)
        {
            if (desc.width < 1 || desc.height < 1) throw new ArgumentException("A render texture's size must be positive.");
            (width, height, graphicsFormat, useMipMap) = (desc.width, desc.height, desc.graphicsFormat, desc.useMipMap);
            (mipmapCount, autoGeneratesMips) = (useMipMap ? desc.mipCount : 1, desc.autoGenerateMips);
        }

        public static RenderTexture active { get; set; }
        public bool useMipMap { get; }
        public bool IsCreated() => isCreated;

        public bool Create()
        {
            if (!isCreated) Gpu.Send("texture", LiveId, width, height, graphicsFormat, mipmapCount, null);
            return isCreated = true;
        }

        public void Release()
        {
            isCreated = false;
            Gpu.Send("delete", id);
        }
    }

    public sealed partial class Mesh : Object
    {
        readonly Dictionary<string, Vector4[]> attributes = new Dictionary<string, Vector4[]>();
        int[] indices = { };
        bool isSent;

        public IndexFormat indexFormat { get; set; }
        public void SetVertices(List<Vector3> inVertices) => SetVertices(inVertices.ToArray());
        public void SetVertices(Vector3[] inVertices) => Set("POSITION", inVertices.Select(v => new Vector4(v.x, v.y, v.z, 1)));
        public void SetUVs(int channel, List<Vector2> uvs) => Set($"TEXCOORD{channel}", uvs.Select(uv => (Vector4)uv));
        public void SetUVs(int channel, Vector4[] uvs) => Set($"TEXCOORD{channel}", uvs);
        public void SetTriangles(List<int> triangles, int submesh) => SetTriangles(triangles.ToArray(), submesh);

        public void SetTriangles(int[] triangles, int submesh)
        {
            int limit = Math.Min(attributes["POSITION"].Length, indexFormat == IndexFormat.UInt16 ? 65536 : int.MaxValue);
            if (triangles.Any(index => index >= limit)) throw new ArgumentException("An index is out of range.");
            (indices, isSent) = (triangles.ToArray(), false);
        }

        public void Clear()
        {
            attributes.Clear();
            (indices, isSent) = (new int[0], false);
        }

        internal void Set(string semantic, IEnumerable<Vector4> values)
        {
            (attributes[semantic], isSent) = (values.ToArray(), false);
            if (attributes[semantic].Length != attributes["POSITION"].Length) throw new ArgumentException("The array's length is not the vertex count.");
        }

        /// <summary>Sends the mesh if it has changed, and returns its id.</summary>
        internal int Upload()
        {
            if (!isSent) Gpu.Send("mesh", LiveId, attributes, indices);
            isSent = true;
            return LiveId;
        }

        internal override void Destroyed() => Gpu.Send("delete", id);
    }

    public sealed partial class Shader : Object
    {
        internal static readonly List<string> names = new List<string>();
        internal static readonly Properties globals = new Properties();
        /// <summary>Null for the stand-in's own shader, which draws a tinted texture.</summary>
        internal readonly string path;

        internal Shader(string path) => (this.path, isAsset) = (path, true);

        public static int PropertyToID(string name)
        {
            if (!names.Contains(name)) names.Add(name);
            return names.IndexOf(name);
        }

        public static Texture GetGlobalTexture(int nameID) => globals.textures.GetValueOrDefault(nameID);
        public static Shader Find(string name) => name == "Sprites/Default" ? Stage.DefaultMaterial.shader : null;
    }

    public partial class Material : Object
    {
        internal readonly Properties values = new Properties();
        public Material(Shader shader) => this.shader = shader;
        public Shader shader { get; set; }
        public bool HasTexture(int nameID) => values.textures.ContainsKey(nameID);
        public Texture GetTexture(int nameID) => values.textures[nameID];
        public void SetTexture(string name, Texture value) => values.textures[Shader.PropertyToID(name)] = value;
        public void SetVector(string name, Vector4 value) => values.vectors[Shader.PropertyToID(name)] = value;
    }

    public sealed partial class MaterialPropertyBlock
    {
        internal readonly Properties values = new Properties();
        public void Clear() => values.Become(null);
        public void SetFloat(int nameID, float value) => values.vectors[nameID] = new Vector4(value, 0);
        public void SetVector(int nameID, Vector4 value) => values.vectors[nameID] = value;
        public void SetVectorArray(int nameID, Vector4[] values) => this.values.SetArray(nameID, values);
        public void SetTexture(int nameID, Texture value) => values.textures[nameID] = value == null ? throw new ArgumentNullException(nameof(value)) : value;
        public void SetTexture(string name, Texture value) => SetTexture(Shader.PropertyToID(name), value);
        public Texture GetTexture(string name) => values.textures.GetValueOrDefault(Shader.PropertyToID(name));
    }

    public static partial class Graphics
    {
        public static void ExecuteCommandBuffer(CommandBuffer buffer)
        {
            foreach (Action command in buffer.commands) command();
        }

        public static void Blit(Texture source, RenderTexture dest) => Gpu.Send("copy", source, dest);
    }
}

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType { Direct3D11, OpenGLCore }
    public enum TextureDimension { Tex2D }
    public enum IndexFormat { UInt16, UInt32 }
    public enum RenderBufferLoadAction { Load, Clear, DontCare }
    public enum RenderBufferStoreAction { Store }
    public enum ShadowCastingMode { Off, On, TwoSided, ShadowsOnly }

    public partial struct RenderTargetIdentifier
    {
        internal Texture texture;
        public static implicit operator RenderTargetIdentifier(Texture tex) => new RenderTargetIdentifier { texture = tex };
    }

    /// <summary>As in Unity, a block is copied when a draw is recorded, and materials, meshes and textures are read when it runs.</summary>
    public partial class CommandBuffer
    {
        internal static int unreleased;
        internal readonly List<Action> commands = new List<Action>();

        public CommandBuffer() => unreleased++;
        public string name { get; set; }
        public int sizeInBytes => commands.Count;
        public void Clear() => commands.Clear();
        public void Release() => unreleased--;

        public void SetRenderTarget(RenderTargetIdentifier rt, RenderBufferLoadAction loadAction, RenderBufferStoreAction storeAction)
        {
            if (!Gpu.isMuted) Record("target", (RenderTexture)rt.texture, loadAction);
        }

        public void ClearRenderTarget(bool clearDepth, bool clearColor, Color backgroundColor)
        {
            if (clearColor && !Gpu.isMuted) Record("clear", (Vector4)backgroundColor);
        }

        public void GenerateMips(RenderTexture rt)
        {
            if (!rt.useMipMap || rt.autoGeneratesMips) throw new InvalidOperationException("The texture must have mipmaps that are not automatic.");
            if (!Gpu.isMuted) Record("mipmaps", rt);
        }

        public void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int submeshIndex, int shaderPass, MaterialPropertyBlock properties) =>
            DrawMeshInstancedProcedural(mesh, submeshIndex, material, shaderPass, 1, properties);

        public void DrawMeshInstancedProcedural(Mesh mesh, int submeshIndex, Material material, int shaderPass, int count, MaterialPropertyBlock properties = null)
        {
            if (count <= 0) throw new ArgumentOutOfRangeException(nameof(count));
            Gpu.draws++;
            if (!Gpu.isMuted) RecordDraw(mesh, material, shaderPass, count, properties);
        }

        void Record(params object[] command) => commands.Add(() => Gpu.Send(command));

        void RecordDraw(Mesh mesh, Material material, int shaderPass, int count, MaterialPropertyBlock block)
        {
            var copy = new Properties();
            copy.Become(block?.values);
            commands.Add(() =>
            {
                var named = new Dictionary<string, object>();
                foreach (Properties each in new[] { Shader.globals, material.values, copy }) each.AddTo(named);
                Gpu.Send("draw", material.LiveId > 0 ? material.shader.path : null, shaderPass, mesh.Upload(), count, named);
            });
        }
    }
}
