// $mark
Shader "$name"
{
    Properties
    {
$properties        [HideInInspector] _FxMirror ("Reflection", 2D) = "black" {}
    }

    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" $tags }
        Cull $cull
$passes    }
$built_in}
