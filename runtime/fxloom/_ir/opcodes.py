"""Every operation of the intermediate representation (IR).

An expression is an `Op`, a result type, argument expressions and, for some operations, a payload: data that
is fixed at compile time. Each comment below gives the arguments in brackets, and names the attribute of
`Expr` through which the payload is read. `payloads.py` has the payloads' types.
"""

from enum import StrEnum, auto


class Op(StrEnum):
    # Values that come from outside the expression.
    CONSTANT = auto()  # A literal. `_numbers` has one number for each component.
    INPUT = auto()  # A value that the host supplies for each frame, such as the time. `_name`.
    PICTURE = auto()  # (size) An image that the host uploads: a file or a table. `_name`.
    TEXTURE = auto()  # (size, rounds...) An image that a pass has drawn. `_name`, or a sampler's `_index`.
    ATTRIBUTE = auto()  # The vertex attribute named `_attribute`. If that is None, the instance's number.
    FRAGMENT = auto()  # The centre of the pixel being shaded, in pixels from the target's top left.
    ITERATION = auto()  # Which repeat of its pass is being drawn, from 0.
    ROUND = auto()  # (count, enclosing round if any) The round of the repeat `_name`. Only in a Plan.
    UNIFORM = auto()  # The vec4 at `_index` in a shader's array of uniforms.

    # Primitives, which work on each component separately. `ops.py` has their type rules and spellings.
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    NEGATE = auto()
    ABS = auto()
    MIN = auto()
    MAX = auto()
    FLOOR = auto()
    FRACT = auto()
    SIGN = auto()
    STEP = auto()  # (edge, x)
    LERP = auto()  # (a, b, t)
    SQRT = auto()
    EXP = auto()
    LOG = auto()
    POW = auto()
    SIN = auto()
    COS = auto()
    ATAN2 = auto()  # (y, x)
    LESS = auto()
    AT_MOST = auto()
    EQUAL = auto()
    FINITE = auto()  # Whether a float is neither NaN nor infinite.
    AND = auto()
    OR = auto()
    NOT = auto()
    BIT_AND = auto()
    BIT_OR = auto()
    BIT_XOR = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()

    # Conversions, vectors and matrices.
    CAST = auto()  # (scalar) Converts to the result's type. A float is truncated towards zero.
    CONSTRUCT = auto()  # (parts...) A vector or a colour made of the components of its parts.
    SWIZZLE = auto()  # (vector) The components at `_indices`.
    DOT = auto()  # (a, b)
    MATRIX = auto()  # (four columns)
    COLUMN = auto()  # (matrix) The column at `_index`.
    TRANSFORM = auto()  # (matrix, vec4 or matrix) Their product.

    # Control flow and functions.
    SELECT = auto()  # (condition, if true, if false)
    VARIABLE = auto()  # (default, if any) The value that an enclosing scope gives to `_name`.
    LOOP = auto()  # (count, start values..., next values...) One result of a counted loop. `_loop`.
    CALL = auto()  # (arguments...) Calls the shared function `_function`.
    CODE = auto()  # (arguments...) One output of a function in a user's GLSL. `_code`.
    INTRINSIC = auto()  # (arguments...) A target's own code. In `_text`, `{0}` is the first argument.

    # Work that only a GPU can do.
    DDX = auto()  # (value) The change from this pixel to the one on its right.
    DDY = auto()  # (value) The change from this pixel to the one below.
    INTERPOLATE = auto()  # (value) Computed at each vertex, and interpolated across the triangle.
    SAMPLE = auto()  # (image, uv, mip level if any) A filtered read. `_sampling`.
    FETCH = auto()  # (image, position in pixels) One pixel. `_once` allows its raster to be inlined.

    # Drawing. `raster_parts.py` names their arguments. Scheduling turns each raster into a pass.
    DRAW = auto()  # (instance count, distance, vertex position, keep, colours...) One draw call. `_draw`.
    RASTER = auto()  # (size, repeats, start image, start depth, clear colours..., draws...) `_textures`.
    TARGET = auto()  # (raster) The image in its colour attachment at `_index`, or in its depth attachment.
    REPEAT = auto()  # (size, count, start images..., next images...) One result of a repeat. `_repeat`.

    # Everything below exists only in a trace. Resolving (`_compile/resolve.py`) removes it.
    BIND = auto()  # (field, values...) The field, with the variables in `_names` set to the values.
    REFUSAL = auto()  # Raises an error with the message `_text`, if the result turns out to need it.
    SIZE = auto()  # (image) The size of an image that is not known yet.
    ON_PIXEL = auto()  # (position) Whether it resolves to exactly the pixel being shaded.
    ON_GRID = auto()  # (position) Whether it resolves to a whole number of pixels from that pixel.
    FINITENESS = auto()  # (vec4) The cheapest test that it has no NaN or infinity.

    # Marks. Each has the value of its first argument, and records a fact about that value.
    WRAPS = auto()  # (field, condition) If the condition always holds, the field wraps as `_wrap_kind` says.
    NORMAL = auto()  # (vec3) It is a normal, so a file of integers stores it as n × 0.5 + 0.5.
    MINIFIABLE = auto()  # (field, is far, size, variables to keep…) Mipmapped where it is far. `_wrap`.
    MIPMAPPED = auto()  # (field, the same at mip level 0) Read at just one place, it is the second.
    # (field, image, place, pixel size, and the variables that resolving needs) `_area_read`.
    AREA_READ = auto()  # The field is that image at that place, and is averaged where it is shrunk.
    PICTURE_READ = auto()  # (field, picture) It is that picture, read at uv with `_filter`.
    UNFILTERED = auto()  # (field) The pixels of its pictures are never blended.
    PER_PIXEL = auto()  # (field, source, is nearest if known) Filtered after it is computed. `_stated`.
