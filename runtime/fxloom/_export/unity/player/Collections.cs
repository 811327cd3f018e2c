using System;
using System.Collections.Generic;
using UnityEngine;

/// <summary>An object that the frame program makes, and that a pool takes back once nothing refers to it.</summary>
public abstract class Pooled
{
    public bool kept;

    /// <summary>Calls Pool.Keep for each object that this one refers to.</summary>
    public abstract void KeepParts();

    public virtual void Clear() { }
}

/// <summary>
/// Recycles the frame program's lists and records, so that a steady frame makes no garbage.
/// After a frame, the player marks what it still needs with Keep, and Sweep frees the rest.
/// </summary>
public sealed class Pool
{
    /// <summary>The pool of the player that is drawing. Players run only on the main thread.</summary>
    public static Pool current;

    sealed class Bin
    {
        public readonly List<Pooled> objects = new List<Pooled>();
        public int used;
    }

    readonly Dictionary<Type, Bin> bins = new Dictionary<Type, Bin>();

    public static T Take<T>() where T : Pooled, new()
    {
        if (!current.bins.TryGetValue(typeof(T), out Bin bin)) current.bins[typeof(T)] = bin = new Bin();
        if (bin.used == bin.objects.Count) bin.objects.Add(new T());
        Pooled taken = bin.objects[bin.used++];
        taken.Clear();
        return (T)taken;
    }

    public static void Keep(object value)
    {
        if (!(value is Pooled pooled) || pooled.kept) return;
        pooled.kept = true;
        pooled.KeepParts();
    }

    public void Sweep()
    {
        foreach (var (_, bin) in bins)
        {
            List<Pooled> objects = bin.objects;
            int kept = 0;
            for (int index = 0; index < bin.used; index++)
            {
                if (!objects[index].kept) continue;
                objects[index].kept = false;
                (objects[kept], objects[index]) = (objects[index], objects[kept]);
                kept++;
            }
            bin.used = kept;
        }
    }
}

/// <summary>Becomes a new, empty collection of whichever type is needed.</summary>
public struct EmptyCollection { }

/// <summary>A list that is compared by its items.</summary>
public sealed class Items<T> : Pooled, IEquatable<Items<T>>
{
    static readonly bool HoldsPooled = typeof(Pooled).IsAssignableFrom(typeof(T));
    readonly List<T> items = new List<T>();

    public Items() { }
    public Items(params T[] given) => items.AddRange(given);
    public static implicit operator Items<T>(EmptyCollection _) => Pool.Take<Items<T>>();

    public long Count => items.Count;
    public T this[long index] { get => items[(int)index]; set => items[(int)index] = value; }
    public List<T>.Enumerator GetEnumerator() => items.GetEnumerator();
    public void CopyTo(T[] array) => items.CopyTo(array);
    public void Reverse() => items.Reverse();
    public override void Clear() => items.Clear();

    public Items<T> With(T item)
    {
        items.Add(item);
        return this;
    }

    public void Extend(Items<T> more)
    {
        foreach (T item in more) items.Add(item);
    }

    public Items<TResult> Map<TPassed, TResult>(TPassed passed, Func<T, TPassed, TResult> change)
    {
        var made = Pool.Take<Items<TResult>>();
        foreach (T item in items) made.With(change(item, passed));
        return made;
    }

    public Items<T> Filter<TPassed>(TPassed passed, Func<T, TPassed, bool> test)
    {
        var made = Pool.Take<Items<T>>();
        foreach (T item in items)
            if (test(item, passed)) made.With(item);
        return made;
    }

    public bool Equals(Items<T> other)
    {
        if (Count != other.Count) return false;
        for (int index = 0; index < items.Count; index++)
            if (!Builtins.Same(items[index], other.items[index])) return false;
        return true;
    }

    public override void KeepParts()
    {
        if (HoldsPooled)
            foreach (T item in items) Pool.Keep(item);
    }
}

/// <summary>A dictionary whose keys are names. It also serves as a set.</summary>
public sealed class Table<T> : Pooled
{
    static readonly bool HoldsPooled = typeof(Pooled).IsAssignableFrom(typeof(T));
    readonly Dictionary<string, T> entries = new Dictionary<string, T>();

    public static implicit operator Table<T>(EmptyCollection _) => Pool.Take<Table<T>>();

    public T this[string name] { get => entries[name]; set => entries[name] = value; }
    public Dictionary<string, T>.Enumerator GetEnumerator() => entries.GetEnumerator();
    public bool Has(string name) => entries.ContainsKey(name);
    public T Get(string name, T otherwise) => entries.TryGetValue(name, out T value) ? value : otherwise;
    public void Remove(string name) => entries.Remove(name);
    public override void Clear() => entries.Clear();

    public void Update(Items<string> names)
    {
        foreach (string name in names) entries[name] = default;
    }

    public bool Isdisjoint(Items<string> names)
    {
        foreach (string name in names)
            if (entries.ContainsKey(name)) return false;
        return true;
    }

    public override void KeepParts()
    {
        if (HoldsPooled)
            foreach (var (_, value) in entries) Pool.Keep(value);
    }
}

/// <summary>What the generated code calls.</summary>
public static class Builtins
{
    public static EmptyCollection Empty => default;
    public static Items<T> Of<T>(T first) => Pool.Take<Items<T>>().With(first);
    public static bool Same<T>(T a, T b) => EqualityComparer<T>.Default.Equals(a, b);

    public static Vector4 Floats(double x, double y, double z, double w) =>
        new Vector4((float)x, (float)y, (float)z, (float)w);

    static readonly Dictionary<(string, int), string> RoundNames = new Dictionary<(string, int), string>();

    /// <summary>The name of an image in one round of a repeat. Each name is made only once.</summary>
    public static string InRound(string name, double round)
    {
        var key = (name, (int)round);
        if (!RoundNames.TryGetValue(key, out string made)) RoundNames[key] = made = name + "@" + key.Item2;
        return made;
    }

    /// <summary>The low 32 bits of a number's whole part.</summary>
    public static uint Bits(double number) =>
        double.IsFinite(number) ? unchecked((uint)(long)(number % 4294967296.0)) : 0;

    public static double ToUint(double number) => Bits(number);
    public static double ToInt(double number) => unchecked((int)Bits(number));

    /// <summary>The indices of some numbers from the largest to the smallest. Equal ones keep their order.</summary>
    public static Items<long> DescendingOrder(Items<double> numbers)
    {
        Items<long> order = Empty;
        for (long index = 0; index < numbers.Count; index++)
        {
            long place = order.With(index).Count - 1;
            for (; place > 0 && numbers[order[place - 1]] < numbers[index]; place--) order[place] = order[place - 1];
            order[place] = index;
        }
        return order;
    }
}
