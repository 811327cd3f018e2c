TextureImporter:
  serializedVersion: 11
  mipmaps:
    enableMipMap: $mipmaps
    sRGBTexture: $srgb
  textureSettings:
    serializedVersion: 2
    filterMode: $filter
    wrapU: $wrap
    wrapV: $wrap
  nPOTScale: 0
  alphaUsage: 1
  alphaIsTransparency: $bleeds
  textureType: 0
  textureShape: 1
  platformSettings:
  - serializedVersion: 3
    buildTarget: DefaultTexturePlatform
    maxTextureSize: 16384
    textureFormat: $format
    textureCompression: 0
