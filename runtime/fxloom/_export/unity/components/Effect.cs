using System;
using UnityEngine;
using UnityEngine.Events;

/// <summary>What every component that plays a frame program has: a clock, parameters and a player.</summary>
/// <remarks>A private field starts with an underscore, so that it never has a parameter's name.</remarks>
public abstract class Effect : MonoBehaviour
{
    public bool playing = true;
    public bool loop;
    [Tooltip("In seconds. After a jump, an effect with state takes some frames to catch up."), Min(0)]
    public float time;
    [Tooltip("Keep playing while Time.timeScale is 0.")]
    public bool unscaledTime;
    [Tooltip("The time has reached the effect's duration.")]
    public UnityEvent finished = new UnityEvent();

    // A float would lose whole steps after some hours.
    double _clock;
    Vector2Int _canvas;
    bool _hasFinished, _isCatchingUp;

    /// <summary>In seconds. It may follow the picture's size and the parameters, from the next frame on.</summary>
    public float Duration { get; protected set; }

    /// <summary>Null while the component is disabled.</summary>
    public Player Player { get; private set; }

    protected abstract Program Program { get; }

    /// <summary>The time, with all its digits.</summary>
    protected double Clock => _clock;

    /// <summary>Whether the program's second result, if it has one, is the duration.</summary>
    protected virtual bool HasEnd => true;

    /// <summary>Gives the player the parameters that are not pictures.</summary>
    protected abstract void SetValues(Player player);

    /// <summary>Calls SetPicture for each picture parameter but `source`.</summary>
    protected abstract void SetPictures();

    protected virtual void SetPicture(string input, Texture texture, PictureKind kind) =>
        Player.SetPicture(input, texture, kind);

    /// <summary>Plays from the start, with fresh state.</summary>
    public virtual void Restart()
    {
        playing = true;
        Rewind();
    }

    void Rewind()
    {
        (time, _clock, _hasFinished, _isCatchingUp) = (0, 0, false, false);
        Player?.Restart();
    }

    /// <summary>Makes the editor save, and able to undo, the changes that follow.</summary>
    protected void BeforeEdit()
    {
#if UNITY_EDITOR
        if (!Application.isPlaying) UnityEditor.Undo.RecordObject(this, "Use palette");
#endif
    }

    protected virtual void OnEnable() => Player = new Player(Program);

    /// <summary>Like a particle system, an effect starts again when it is enabled again.</summary>
    protected virtual void OnDisable()
    {
        Player?.Dispose();
        (Player, _canvas) = (null, default);
        if (Application.isPlaying) Rewind();
    }

    /// <summary>Starts afresh if the graphics device has been reset. It may replace Player.</summary>
    protected void Recover()
    {
        if (!Player.device.IsLost) return;
        float kept = Player.HasState ? 0 : time;
        OnDisable();
        OnEnable();
        time = kept;
    }

    /// <summary>State has the canvas's size, so it starts again when that changes.</summary>
    protected void SetCanvas(Vector2Int size)
    {
        if (Player.HasState && _canvas != default && _canvas != size) Rewind();
        _canvas = size;
        Player.Set("canvas", size.x, size.y);
    }

    /// <summary>Moves the clock on by one frame of the game.</summary>
    protected void Advance()
    {
        if (time != (float)_clock) _clock = time;
        if (!playing || !Application.isPlaying || _isCatchingUp) return;
        double delta = unscaledTime ? Time.unscaledDeltaTime : Time.deltaTime;
        _clock += Player.HasState ? Math.Min(delta, Player.LongestFrame) : delta;
        time = (float)_clock;
    }

    /// <summary>Draws the frame at the present time. Its picture is `Player.Result("result0")`.</summary>
    protected void DrawFrame()
    {
        if (time != (float)_clock) _clock = time;
        SetValues(Player);
        SetPictures();
        double wanted = loop && playing && Duration > 0 ? _clock % Duration : _clock;
        _isCatchingUp = Player.Draw(wanted, playing) < wanted;
        Items<double> end = HasEnd ? Player.Numbers("result1") : null;
        if (end != null) Duration = (float)end[0];
    }

    /// <summary>
    /// Raises `finished` once each time the end is reached, even if it was the end that moved.
    /// Call this last in a frame, since a listener may disable the component.
    /// </summary>
    protected void CheckEnd()
    {
        bool hasEnded = time >= Duration, isNew = hasEnded && !_hasFinished;
        if (hasEnded && (!playing || !Application.isPlaying)) return;
        _hasFinished = hasEnded;
        if (hasEnded && loop && Duration > 0)
        {
            _clock = Math.Max(_clock, Duration) % Duration;
            (time, _hasFinished) = ((float)_clock, false);
        }
        if (isNew) finished.Invoke();
    }
}
