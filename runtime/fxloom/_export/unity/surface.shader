// $mark
Shader "fxloom/$stem"
{
    Properties
    {
$properties        [HideInInspector] _FxCell ("Cell", Vector) = (0, 0, 1, 1)
        [HideInInspector] _FxTime ("Time", Float) = -1
    }

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "$queue" }
        Cull $cull

        Pass
        {
            Tags { "LightMode" = "UniversalForwardOnly" }
            $blend

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile_fragment _ _SHADOWS_SOFT
            #pragma multi_compile_fog
            #include "$stem.hlsl"
            ENDHLSL
        }
$more_passes    }
}
