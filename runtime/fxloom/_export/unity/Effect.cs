// $mark
using UnityEngine;
using UnityEngine.UI;

/// <summary>Tells the shader this object's own time, and which cell of its sheet its sprite is.</summary>
[ExecuteAlways, DisallowMultipleComponent]
public class $name : MonoBehaviour, IMaterialModifier
{
    public const float Duration = ${duration}f;

    public bool playing = true;
    public bool loop = $loop;
    [Min(0)] public float time;

    static readonly int TimeId = Shader.PropertyToID("_FxTime");
    static readonly int CellId = Shader.PropertyToID("_FxCell");

    MaterialPropertyBlock block;
    // UI has no property blocks, so it draws with a copy of its material.
    Material original, copy;

    public void Restart()
    {
        time = 0;
        playing = true;
    }

    void LateUpdate()
    {
        if (playing && Application.isPlaying)
            time = loop ? (time + Time.deltaTime) % Duration : time + Time.deltaTime;
        if (TryGetComponent(out Renderer drawn))
        {
            if (block == null) block = new MaterialPropertyBlock();
            drawn.GetPropertyBlock(block);
            block.SetFloat(TimeId, time);
            block.SetVector(CellId, Cell());
            drawn.SetPropertyBlock(block);
        }
        UpdateCopy();
    }

    public Material GetModifiedMaterial(Material baseMaterial)
    {
        if (!isActiveAndEnabled) return baseMaterial;
        if (copy == null) copy = new Material(baseMaterial) { hideFlags = HideFlags.HideAndDontSave };
        original = baseMaterial;
        copy.shader = original.shader;
        UpdateCopy();
        return copy;
    }

    void UpdateCopy()
    {
        if (copy == null || original == null) return;
        copy.CopyPropertiesFromMaterial(original);
        copy.SetFloat(TimeId, time);
        copy.SetVector(CellId, Cell());
    }

    Vector4 Cell()
    {
        Sprite sprite = null;
        if (TryGetComponent(out SpriteRenderer drawn)) sprite = drawn.sprite;
        else if (TryGetComponent(out Image image)) sprite = image.overrideSprite;
        // A tightly packed sprite has no rectangle.
        if (sprite == null || (sprite.packed && sprite.packingMode == SpritePackingMode.Tight))
            return new Vector4(0, 0, 1, 1);
        Rect cell = sprite.textureRect;
        Vector2 texel = sprite.texture.texelSize;
        return new Vector4(cell.x * texel.x, cell.y * texel.y, cell.width * texel.x, cell.height * texel.y);
    }

    void OnEnable()
    {
        if (TryGetComponent(out Graphic graphic)) graphic.SetMaterialDirty();
    }

    void OnDisable()
    {
        if (Application.isPlaying) Destroy(copy);
        else DestroyImmediate(copy);
        copy = null;
        if (TryGetComponent(out Graphic graphic)) graphic.SetMaterialDirty();
    }
}
