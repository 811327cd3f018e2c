using UnityEngine;

/// <summary>An effect that can be played and stopped as a particle system is. Once it has finished, it costs nothing.</summary>
public abstract class StoppableEffect : WorldEffect
{
    /// <summary>In seconds.</summary>
    const float LongestFade = 0.5f;

    [Tooltip("Without this, it shows nothing until Play() is called.")]
    public bool autoplay = true;
    [Tooltip("It finishes at its Duration. Otherwise it plays until Stop() is called.")]
    public bool oneShot;
    public bool destroyWhenFinished;

    float _stoppedAt;

    /// <summary>False from Stop() on.</summary>
    public bool Emitting { get; private set; } = true;

    /// <summary>Whether it has finished, or has not been played yet.</summary>
    public bool Idle { get; private set; }

    /// <summary>It falls from 1 to 0 after Stop(), for the lights.</summary>
    protected float Fade => Emitting ? 1 : Mathf.Max(1 - (time - _stoppedAt) / Mathf.Max(Mathf.Min(Linger, LongestFade), 0.001f), 0);

    float Linger => Vector(ResultOf("linger")).x;

    /// <summary>Goes on playing and emitting. If it has finished, it starts again.</summary>
    public void Play()
    {
        if (Idle) Restart();
        (playing, Emitting) = (true, true);
    }

    /// <summary>Stops emitting. It finishes once the last particle has died.</summary>
    public void Stop()
    {
        if (Emitting) (Emitting, _stoppedAt) = (false, time);
    }

    public override void Restart()
    {
        base.Restart();
        (Emitting, Idle) = (true, false);
    }

    /// <summary>Takes away what stays in the scene from frame to frame.</summary>
    protected abstract void Hide();

    protected override void OnEnable()
    {
        base.OnEnable();
        (Emitting, Idle) = (true, Application.isPlaying && !autoplay);
    }

    protected override void LateUpdate()
    {
        if (Player == null || Idle) return;
        Player.Set("engine emitting", Emitting);
        base.LateUpdate();
        if (ResultOf("duration") is string end) Duration = Vector(end).x;
        if (!playing || !Application.isPlaying) return;
        bool hasRunOut = oneShot && !loop && time >= Duration, hasDiedDown = !Emitting && time >= _stoppedAt + Linger;
        if (hasRunOut || hasDiedDown) Finish();
        else if (oneShot && loop && Emitting) CheckEnd();
    }

    void Finish()
    {
        (Emitting, Idle) = (false, true);
        Hide();
        finished.Invoke();
        if (destroyWhenFinished && Idle) Destroy(gameObject);
    }
}
