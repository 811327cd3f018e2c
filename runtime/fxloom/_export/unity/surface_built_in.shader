
    // The Built-in pipeline.
    SubShader
    {
        Tags { $tags }
        Cull $cull
$passes    }
