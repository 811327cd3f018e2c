// $mark
Shader "fxloom/$stem/$use"
{
    Properties
    {
        ${hidden}_MainTex ("source", 2D) = "white" {}
$properties        [HideInInspector] _FxCell ("Cell", Vector) = (0, 0, 1, 1)
        [HideInInspector] _FxTime ("Time", Float) = -1
$more_properties    }

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha
        Cull Off
        ZWrite Off
$state
        // With no LightMode, both the 2D renderer and the universal one draw it.
        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
$program            #include "$stem.hlsl"
            ENDHLSL
        }
    }
}
