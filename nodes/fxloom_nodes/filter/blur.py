"""Gaussian blur, at a cost that does not depend on its width.

A wide blur is a narrow blur of a smaller picture. The picture is halved until sigma is 2.5 to 5 texels,
blurred there horizontally and vertically, and upsampled with the GPU's bilinear filter. Downsampling and
upsampling also blur a little, so their variance is subtracted from the kernel's. The pyramid level is chosen
each frame, so sigma can change without a recompile.

A field that wraps has a pyramid of its own. Each level of that covers the canvas exactly, so that the GPU can
wrap it, and so an odd side shrinks by a little less than half.
"""

from functools import cache

from fxloom.node import (
    Draw,
    Expr,
    Float,
    Number,
    RasterFormat,
    Value,
    Wrap,
    Wrapping,
    area_filtered,
    bind,
    ceil,
    clamp,
    dot,
    exp,
    fetch,
    floor,
    lift,
    loop,
    margin,
    maximum,
    minimum,
    mix,
    node,
    pixel_art,
    port,
    raster,
    rasterize,
    resolution,
    sample,
    select,
    sign,
    size_of,
    small_filter,
    sqrt,
    to_image,
    uv,
    variable,
    vector,
    wrapping_of,
    zoom,
)
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.neighbors import (
    as_field,
    fetch_neighbor,
    fetch_or_sample,
    format_for,
    image_position,
    loop_over_disc,
    off_center,
)

_LEVELS = 12
_MIN_SIGMA = 2.5
_BOX_FILTER_SIGMA = 15
"""From this sigma up, a shift of half a pixel changes the blur of a white line by less than 1/255."""
_RADIUS_IN_SIGMAS = 3.5
"""The kernel's radius in standard deviations. Less than 0.05 % of its weight lies further out."""
_PAD = 2
"""The border of each smaller level, in texels. The outermost holds the picture's edge, for clamping."""


@node("Filter", synonyms=("gaussian", "soften", "smooth"))
def blur(image: Number = port(TEST_CARD), sigma: Float = port(4, 0, 100, uniform=True)) -> Number:
    """A Gaussian blur of `sigma` canvas pixels. Colours are weighted by alpha.

    Like every filter, it reads past the canvas's edges as its picture's `wrap` says.
    """
    return gaussian(image, sigma)


def gaussian(field: Expr, sigma: Value, halo: bool = False, stacked: bool = False) -> Expr:
    """Blur a field. Its halos share one pyramid, as do its `stacked` blurs, so each further one costs little.

    A `halo` is light that is added to a picture. It is never blurred at full size, which is four times as
    fast but always blurs by at least a pixel, and it may be kept in 16-bit floats.
    """
    width = clamp(sigma * zoom(), 0, _MIN_SIGMA * 2 ** (_LEVELS + 1))
    format: RasterFormat = "hdr" if halo else format_for(field)
    image, edges = rasterize(field, format=format), wrapping_of(field)
    if not halo and small_filter(2 * width, kernel_radius(width)):
        return (
            field if width is lift(0.0) else as_field(edges.mark(_blur_directly(image, width, edges)), field)
        )

    def blurred(wrap: Wrap) -> Expr:
        if wrap == "clamp":
            return _blur_clamped(image, width, halo, format, halo or stacked)
        return _blur_wrapped(image, width, halo, format, wrap)

    return as_field(edges.mark(edges.choose(blurred)), field)


def kernel_radius(sigma: Expr) -> Expr:
    """Return the radius in pixels of a blur in one draw. It always takes in the eight neighbours."""
    return maximum(3 * sigma + 0.5, 1.5)


def kernel_weights(offset: Expr, sigma: Expr) -> Expr:
    """Return the x and y factors of a pixel's weight in a blur, unnormalized.

    Between pixels' centres they are blended, as if the blurred picture were sampled with a bilinear filter.
    """
    shift, falloff = off_center(), -0.5 / maximum(sigma * sigma, 1e-4)
    other = offset - sign(shift)
    return mix(exp(offset * offset * falloff), exp(other * other * falloff), abs(shift))


def _blur_directly(image: Expr, sigma: Expr, edges: Wrapping) -> Expr:
    """Blur in one draw, from every pixel within the kernel's radius."""

    def add(offset: Expr, total: Expr, sum_of_weights: Expr) -> list[Expr]:
        weights = kernel_weights(offset, sigma)
        weight = weights.x * weights.y
        return [total + weight * fetch_neighbor(image, offset, edges), sum_of_weights + weight]

    total, sum_of_weights = loop_over_disc(kernel_radius(sigma), [0, 0], add)
    return total / sum_of_weights


def _blur_clamped(image: Expr, width: Expr, half_size: bool, format: RasterFormat, is_shared: bool) -> Expr:
    inner = ceil(resolution() / 2)
    use_box = False if is_shared else width >= _BOX_FILTER_SIGMA
    use_pyramid = True if half_size else width >= _MIN_SIGMA * 2
    level = select(use_box, _box_downsample(image, inner, format), _downsample(image, inner, 0, format))
    chosen, factor = select(use_pyramid, level, image), select(use_pyramid, 2, 1)
    for index in range(2, _LEVELS + 1):
        inner = ceil(inner / 2)
        level, wide_enough = _downsample(level, inner, _PAD, format), width >= _MIN_SIGMA * 2**index
        chosen, factor = select(wide_enough, level, chosen), select(wide_enough, 2**index, factor)

    # A halving adds a variance of 3/4 texel², or 1/4 with a box filter. Upsampling adds a tent filter's.
    resampling_variance = select(factor > 1, (factor * factor - 1) / 4 + factor * factor / 6 + 1 / 12, 0)
    resampling_variance -= select(use_box, 0.5, 0)
    residual_sigma = sqrt(maximum(width * width - resampling_variance, 1e-4)) / factor
    blurred = select(
        residual_sigma > 0.1,
        _blur_axis(_blur_axis(chosen, (1, 0), residual_sigma, format), (0, 1), residual_sigma, format),
        chosen,
    )
    position = image_position() / factor + select(factor > 1, _PAD, 0)
    coord = position * (1 / size_of(blurred))
    pixel = select(factor > 1, sample(blurred, coord), fetch_or_sample(blurred, position, pixel_art()))
    return area_filtered(pixel, blurred, coord)


def _blur_wrapped(image: Expr, width: Expr, half_size: bool, format: RasterFormat, wrap: Wrap) -> Expr:
    """Blur an image that wraps. The pyramid is traced only once, as a function of two variables."""
    return bind(_wrapped_pyramid(half_size, format, wrap), blur_image=image, blur_width=width)


@cache
def _wrapped_pyramid(half_size: bool, format: RasterFormat, wrap: Wrap) -> Expr:
    image, width = variable("blur_image", "image"), variable("blur_width", "float")
    padding = floor(to_image(0) * resolution() + 0.5)
    full = size = maximum(resolution() - 2 * padding, 1)
    cropped = raster(Draw(fetch(image, to_image(uv()) * full + padding)), size=full, format=format)
    chosen = level = select(dot(margin(), 1) > 0, cropped, image)
    resampling_variance = variance = lift((0, 0))
    for index in range(1, _LEVELS + 1):
        smaller = ceil(size / 2)
        shrunk = bind(_tent_downsample(wrap), blur_level=level, blur_from=size, blur_to=smaller)
        level = raster(Draw(shrunk), size=smaller, format=format)
        # The variances of a tent filter and of a pixel, in real pixels. Upsampling adds them once more.
        texel, before = full / smaller, full / size
        variance += texel * texel / 6 + before * before / 12
        wide_enough = True if half_size and index == 1 else width >= _MIN_SIGMA * 2**index
        chosen = select(wide_enough, level, chosen)
        resampling_variance = select(wide_enough, variance + texel * texel / 6 + 1 / 12, resampling_variance)
        size = smaller

    size = size_of(chosen)
    residual_sigma = sqrt(maximum(width * width - resampling_variance, 1e-4)) * size / full
    across = _blur_axis(chosen, (1, 0), residual_sigma.x, format, wrap)
    blurred = select(
        maximum(residual_sigma.x, residual_sigma.y) > 0.1,
        _blur_axis(across, (0, 1), residual_sigma.y, format, wrap),
        chosen,
    )
    exact = fetch_or_sample(blurred, Wrapping(wrap).fold(uv()) * size, pixel_art(), wrap)
    pixel = select(resampling_variance.x > 0, sample(blurred, uv(), wrap=wrap), exact)
    return area_filtered(pixel, blurred, uv(), wrap)


@cache
def _tent_downsample(wrap: Wrap) -> Expr:
    """Downsample `blur_level` by up to a half, with a tent filter that is two texels wide.

    Tents sum to 1 everywhere, so no light is lost or moved. For an exact half the weights are [1 3 3 1].
    """
    image, size = variable("blur_level", "image"), variable("blur_from", "vec2")
    ratio = size / variable("blur_to", "vec2")
    centre = to_image(uv()) * size
    first = floor(centre - ratio)

    def area_before(edge: int) -> Expr:
        x = clamp((first + edge - centre) / ratio, -1, 1)
        return 0.5 + x - x * abs(x) * 0.5

    # The tent covers five pixels along each axis. One bilinear sample reads two of them.
    one, two, three, four = map(area_before, range(1, 5))
    weights = two, four - two, 1 - four
    offsets = (
        0.5 + (two - one) / maximum(two, 1e-9),
        2.5 + (four - three) / maximum(four - two, 1e-9),
        lift(4.5),
    )
    taps = [(weight, (first + offset) / size) for weight, offset in zip(weights, offsets, strict=True)]
    reads = (
        sample(image, vector(x.x, y.y), wrap=wrap) * (across.x * down.y)
        for across, x in taps
        for down, y in taps
    )
    return sum(reads, lift(0))


def _box_downsample(image: Expr, inner: Expr, format: RasterFormat) -> Expr:
    """Halve an image with a box filter, so that a simple field need not be drawn at full size.

    That can move light by half a pixel, so it suits only a blur that is far wider.
    """
    size = inner + 2 * _PAD
    centre = (to_image(uv()) * size - _PAD) * 2
    first, second = (clamp(centre + shift, 0.5, size_of(image) - 0.5) for shift in (-0.5, 0.5))
    a, b, c, d = (fetch(image, (x.x, y.y), once=True) for x in (first, second) for y in (first, second))
    return raster(Draw((a + b + c + d) * 0.25), size=size, format=format)


def _downsample(image: Expr, inner: Expr, padding: int, format: RasterFormat) -> Expr:
    """Halve an image with a [1 3 3 1] kernel, from four bilinear samples. It aliases less than a box."""
    size = inner + 2 * _PAD
    centre = (to_image(uv()) * size - _PAD) * 2 + padding
    a, b, c, d = (
        sample(image, (centre + vector(x, y)) / size_of(image)) for x in (-0.75, 0.75) for y in (-0.75, 0.75)
    )
    return raster(Draw((a + b + c + d) * 0.25), size=size, format=format)


def _blur_axis(
    image: Expr, axis: tuple[int, int], sigma: Expr, format: RasterFormat, wrap: Wrap = "clamp"
) -> Expr:
    """Blur along one axis.

    One bilinear sample reads two texels, and the weights are computed incrementally.
    """
    coord, stride = to_image(uv()), axis / size_of(image)
    first = exp(-0.5 / (sigma * sigma))
    shrink = first * first

    def add_pair(index: Expr, total: Expr, sum_of_weights: Expr, near: Expr, ratio: Expr) -> list[Expr]:
        far = near * ratio
        weight = near + far
        offset = stride * (2.0 * index + 1 + ratio / (1 + ratio))
        total += weight * (
            sample(image, coord + offset, wrap=wrap) + sample(image, coord - offset, wrap=wrap)
        )
        return [total, sum_of_weights + 2 * weight, far * ratio * shrink, ratio * shrink * shrink]

    widest = _MIN_SIGMA * (2 if wrap == "clamp" else 4)  # A level that wraps may be up to twice as fine.
    pairs = ceil(minimum(sigma, widest) * _RADIUS_IN_SIGMAS / 2)
    total, sum_of_weights, _, _ = loop(
        pairs, [sample(image, coord, wrap=wrap), 1, first, first * shrink], add_pair
    )
    return raster(Draw(total / sum_of_weights), size=size_of(image), format=format)
