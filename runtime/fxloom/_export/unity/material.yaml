%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!21 &2100000
Material:
  serializedVersion: 6
  m_Name: $name
  m_Shader: {fileID: 4800000, guid: $shader, type: 3}
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs:$textures
    m_Ints:$ints
    m_Floats:$floats
    m_Colors:$colors
