using System;
using UnityEngine;

/// <summary>Tells a graph where its object is, for an effect whose particles stay behind in Unity's world.</summary>
public sealed class NodeMotion
{
    readonly string[] inputs;
    /// <summary>The object's position and the time in each of the last frames, from the newest.</summary>
    readonly (Vector3 place, double time)[] path;
    int count;
    float scale = 1;
    Vector3 origin;

    public NodeMotion(int pathLength)
    {
        (inputs, path) = (new string[pathLength], new (Vector3, double)[pathLength]);
        for (int index = 0; index < pathLength; index++) inputs[index] = "engine node_path_" + index;
    }

    /// <summary>From the graph's world, which has Unity's axes with z negated, and the object's scale.</summary>
    public Matrix4x4 ToWorld => Matrix4x4.TRS(origin, Quaternion.identity, new Vector3(scale, scale, -scale));

    public void Forget() => count = 0;

    public void Give(Player player, Transform node, double time)
    {
        float present = Mathf.Max(node.TransformVector(Vector3.up).magnitude, 0.0001f);
        if (count > 0 && time < path[0].time) count = 0;
        if (count == 0) (scale, origin) = (present, Vector3.zero);
        Vector3 place = (node.position - origin) * (1 / scale);
        // What has been born grows about the object.
        if (Mathf.Abs(present - scale) > 0.00001f * scale) (scale, origin) = (present, node.position - place * present);
        if (count == 0 || time > path[0].time)
        {
            Array.Copy(path, 0, path, 1, path.Length - 1);
            count = Math.Min(count + 1, path.Length);
        }
        path[0] = (place, time);
        for (int index = 0; index < path.Length; index++)
        {
            var (at, then) = path[Math.Min(index, count - 1)];
            player.Set(inputs[index], at.x, at.y, -at.z, then);
        }
        SetAxis(player, "engine node_x", node.right);
        SetAxis(player, "engine node_y", node.up);
        SetAxis(player, "engine node_z", -node.forward);
    }

    static void SetAxis(Player player, string input, Vector3 axis) => player.Set(input, axis.x, axis.y, -axis.z);
}
