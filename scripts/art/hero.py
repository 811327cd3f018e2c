"""A young travelling mage, with a dye region for each thing she wears."""

from cel import LIGHT, SHADOW, Cel, Material, flat
from shapes import Sheet

SHEET = Sheet(512, 512, samples=4)
blob, stroke, ellipse, shift = SHEET.blob, SHEET.stroke, SHEET.ellipse, SHEET.shift

CLOAK = Material("#242743", "#141628", "#3b456c", region=1)
SCARF = Material("#b42828", "#6e1423", "#dc5038", region=2)
HAIR = Material("#e8873c", "#b4502e", "#ffc66e", region=3)
LEATHER = Material("#7d4b32", "#502c2a", "#a87048", region=4)
TRIM = Material("#e6b446", "#b0742e", "#ffe896", region=5)
TUNIC = Material("#e1d7be", "#a89aa0", "#faf4dc", region=6)
GEM = Material("#3cc8d2", "#2382b4", "#beffee", region=7)
SKIN = Material("#ffd9b8", "#eba58e", "#ffe8d0")
WOOD = Material("#946846", "#5e3c34", "#c4986a")
LEGGINGS = Material("#4a3c58", "#302640", "#645678")
EYE_WHITE = Material("#ffffff", "#cfcbe6", "#ffffff")
IRIS = Material("#27a08e", "#175060", "#8cf0c0")
BLUSH = flat("#fcae9c")
FRECKLE = flat("#d4836a")


def paint() -> Cel:
    cel = Cel(SHEET)
    for layer in (
        _scarf_tails,
        _cloak_back,
        _brim_underside,
        _hair_back,
        _legs,
        _tunic,
        _belt,
        _staff,
        _arms,
        _mantle,
        _scarf,
        _face,
        _fringe,
        _hat,
        _sparks,
    ):
        layer(cel)
    cel.contour(1.4)
    return cel


def _sparkle(x: float, y: float, size: float) -> str:
    waist = size * 0.27
    return (
        f"{x},{y - size}! {x + waist},{y - waist} {x + size},{y}! {x + waist},{y + waist} "
        f"{x},{y + size}! {x - waist},{y + waist} {x - size},{y}! {x - waist},{y - waist}"
    )


def _scarf_tails(cel: Cel) -> None:
    lower = blob(
        "200,290! 160,304 122,310 92,320 66,340! 84,339! 77,355! 94,349! 94,364! 124,341 165,329 204,306!"
    )
    cel.part(lower, SCARF, depth=9)
    upper = blob(
        "204,278! 168,282 128,266 88,254 46,264! 61,273! 45,285! 63,287! 54,302! 88,290 126,300 168,310 "
        "204,300!"
    )
    cel.part(upper, SCARF, depth=7, drop=7)
    cel.shade(upper & stroke("196,294 160,296 112,277", width=6))
    for stripe in ("76,250 78,275 84,300", "89,248 90,275 95,300"):
        cel.part(upper & stroke(stripe, width=4, taper=0), TRIM, depth=0, line=1.3)


def _cloak_back(cel: Cel) -> None:
    cloak = blob(
        "200,296! 166,330 128,368 78,398! 104,417 136,421! 160,436 196,434! 250,438 300,431! 334,432 "
        "362,416! 336,376 314,330 286,296!"
    )
    cel.part(cloak, CLOAK, depth=0)
    cel.light(cloak & blob("180,318! 136,368 92,396! 104,402! 146,368", "176,352! 160,386 146,414! 158,418!"))
    cel.light(cloak & blob("310,330! 328,374 348,416! 370,416! 330,330!"))
    cel.shade(cloak & blob("178,336! 150,380 116,420! 136,424! 158,382"))
    hem = cloak & ~shift(cloak, 0, -8) & (SHEET.y > 390)
    cel.part(hem, TRIM, depth=2.5, line=1.5)
    cel.fill(stroke("170,352 155,388 136,421", width=2.2))
    for x, y, size in ((124, 396, 6), (166, 410, 5)):
        cel.part(blob(_sparkle(x, y, size)), TRIM, depth=0, line=1.2)
    lining = blob("214,310! 190,370 182,436! 196,434! 250,438 300,431! 318,433! 304,370 276,310!")
    cel.part(lining, CLOAK, depth=0)
    cel.shade(lining)


def _brim_underside(cel: Cel) -> None:
    brim = blob("88,208! 150,168 240,142 320,138 376,158! 352,192 300,214 220,228 140,228")
    cel.part(brim, CLOAK, depth=0)
    cel.shade(brim & shift(brim, 0, -7))


def _hair_back(cel: Cel) -> None:
    hair = blob(
        "172,170! 158,210 154,244 140,266! 158,266! 156,284! 176,280! 186,292! 240,280! 298,288! 308,274! "
        "326,276! 322,258! 338,254! 325,228 316,190 302,150!"
    )
    cel.part(hair, HAIR, depth=6)
    cel.shade(hair & ellipse(240, 246, 76, 62))


def _legs(cel: Cel) -> None:
    cel.part(blob("208,392! 207,430! 228,430! 236,392!", "252,392! 258,430! 279,430! 280,392!"), LEGGINGS)
    boots = (
        "206,428! 204,446 194,454 189,466! 208,468 228,466! 229,448 230,428!",
        "257,428! 258,448 259,466! 282,468 302,465! 296,453 283,445 281,428!",
    )
    for outline in boots:
        boot = blob(outline)
        cel.part(boot, LEATHER, depth=6)
        cel.fill(boot & ~shift(boot, 0, -2.5))
    cel.light(ellipse(204, 455, 5, 2.5) | ellipse(286, 455, 5, 2.5))
    cuffs = (
        "200,420! 218,423 235,421! 232,436! 217,438 203,435!",
        "252,421! 270,422 286,419! 284,434! 270,438 255,436!",
    )
    for cuff in cuffs:
        cel.part(blob(cuff), LEATHER, depth=5, drop=4)
    cel.part(ellipse(209, 429, 2.6) | ellipse(277, 428, 2.6), TRIM, depth=0, line=1.2)


def _tunic(cel: Cel) -> None:
    tunic = blob(
        "214,296! 210,346 203,372 191,397! 216,406 244,408 272,405 297,395! 284,370 277,346 272,296!"
    )
    cel.part(tunic, TUNIC, depth=10, drop=8)
    cel.shade(tunic & blob("226,362! 214,406! 228,408!", "262,362! 264,408! 276,406!"))
    hem = tunic & ~shift(tunic, 0, -7) & (SHEET.y > 386)
    cel.part(hem, SCARF, depth=0, line=1.4)
    cel.fill(stroke("229,370 227,382 227,394", "264,370 270,381 273,392", width=1.6))


def _belt(cel: Cel) -> None:
    cel.part(blob("208,351! 244,355 279,350! 282,363! 244,369 205,364!"), LEATHER, depth=4, drop=4)
    cel.part(blob("236,352! 256,352! 256,372! 236,372!"), TRIM, depth=3, line=1.8)
    cel.part(blob("243,359! 249,359! 249,365! 243,365!"), LEATHER, depth=0, line=1.4)
    flask = ellipse(280, 381, 10.5) | blob("275,362! 283,362! 284,374! 276,374!")
    cel.part(flask, GEM, depth=4, line=2, drop=3)
    cel.light(ellipse(284, 378, 2.2, 3))
    cel.part(blob("274,358! 284,358! 284,364! 274,364!"), LEATHER, depth=2, line=1.6)


def _staff(cel: Cel) -> None:
    shaft = stroke("352,464 362,400 374,336 390,284 402,250", width=10, taper=0.15)
    crook = blob(
        "394,262! 384,238 381,212 389,186 406,169! 396,191 394,214 402,234 420,241 438,231 447,210 444,186! "
        "456,204 456,230 440,251 408,264!"
    )
    cel.part(shaft | crook, WOOD, depth=4.5)
    cel.fill(
        stroke("365,385 361,402 360,416", "390,222 394,238 403,249", "418,250 432,246 443,237", width=1.3)
    )
    for band in ("390,263 408,269", "388,273 403,278", "348,452 360,454"):
        cel.part(stroke(band, width=6, taper=0.1), TRIM, depth=2.5, line=1.8)
    gem = blob("428,160! 438,197! 419,230! 407,192!")
    cel.part(gem, GEM, depth=0)
    cel.shade(gem & blob("400,191! 424,201! 419,232!"))
    cel.light(gem & blob("427,158! 442,195! 424,201!"))
    cel.light(gem & stroke("421,178 414,191", width=2.5))


def _arms(cel: Cel) -> None:
    cel.part(blob("188,368 198,364 205,373 202,385 191,387 184,379"), SKIN, depth=4)
    cel.fill(stroke("198,375 197,381 199,385", width=1.5))
    cel.part(blob("196,316! 184,342 176,366! 192,372 210,368! 212,340 218,316!"), TUNIC, depth=8, drop=4)
    sleeve = blob("278,304! 314,320 352,322! 354,342 344,364! 308,352 276,334!")
    cel.part(sleeve, TUNIC, depth=10, drop=6)
    cel.fill(stroke("314,333 321,341 331,346", width=1.6))
    cel.part(blob("346,321! 355,321! 357,343 347,366! 338,363! 347,343"), SCARF, depth=3, line=1.8)
    hand = blob("358,332 368,323 383,324 388,334 384,348 372,352 360,346")
    cel.part(hand, SKIN, depth=4, drop=4)
    cel.fill(
        stroke("375,332 382,333 388,335", "373,340 380,341 386,343", "362,333 369,331 372,325", width=1.5)
    )


def _mantle(cel: Cel) -> None:
    halves = (
        "204,284! 182,304 160,334! 182,346 208,343 230,330 244,308! 240,284!",
        "282,284! 306,300 326,322! 308,338 282,341 258,329 244,308! 246,284!",
    )
    for outline in halves:
        half = blob(outline)
        cel.part(half, CLOAK, depth=0, drop=7)
        cel.light(half & ~shift(half, 0, 8))
        cel.part(half & ~shift(half, 0, -6.5) & (SHEET.y > 310), TRIM, depth=2, line=1.5)


def _scarf(cel: Cel) -> None:
    wrap = blob("190,276 210,266 244,266 280,264 298,274 295,292 274,307 244,313 212,307 192,293")
    cel.part(wrap, SCARF, depth=7, drop=6)
    cel.shade(wrap & stroke("194,284 222,299 262,298", width=8))
    cel.light(wrap & stroke("248,303 274,296 292,281", width=4))
    cel.fill(stroke("194,281 220,295 254,297 286,283", width=1.9))
    cel.part(ellipse(244, 317, 10), TRIM, depth=3, line=2, drop=3)
    cel.part(ellipse(244, 317, 4.8), GEM, depth=2.5, line=1.4)


def _face(cel: Cel) -> None:
    face = blob("178,200 180,240 194,266 220,280 248,283 276,276 298,258 308,230 305,188 244,156")
    cel.part(face, SKIN, depth=4, drop=6)
    cel.fill(ellipse(204, 257, 12, 6.5) | ellipse(287, 250, 11, 6.5), BLUSH)
    for x, y in ((200, 256), (207, 259), (210, 254), (281, 250), (287, 253), (291, 248)):
        cel.fill(ellipse(x, y, 1.1), FRECKLE)
    _eye(cel, 214, 232, outward=-1)
    _eye(cel, 276, 227, outward=1)
    cel.fill(stroke("247,245 249,248 247,250", width=2), FRECKLE)
    mouth = blob("237,259! 248,259 259,256! 256,266 249,270 241,267")
    cel.part(mouth, flat("#8c2438"), depth=0, line=1.5)
    cel.fill(mouth & ellipse(250, 270, 8, 6), flat("#f4827c"))


def _eye(cel: Cel, x: float, y: float, outward: int) -> None:
    def path(*offsets: tuple[float, float]) -> str:
        return " ".join(f"{x + dx * outward},{y + dy}" for dx, dy in offsets)

    white = blob(path((-14, -4), (-7, -15), (6, -16), (16, -6), (15, 8), (6, 16), (-6, 16), (-13, 9)))
    cel.fill(white, EYE_WHITE)
    centre = x - outward + 1
    iris = white & ellipse(centre, y + 0.5, 10.3, 14.8)
    cel.fill(white & SHEET.grow(iris, 1.3))
    cel.fill(iris, IRIS)
    cel.fill(iris & ellipse(centre, y + 14, 8.5, 7), IRIS, LIGHT)
    cel.fill(iris & (SHEET.y < y - 2), IRIS, SHADOW)
    cel.shade(white & ~shift(white, 0, 7))
    cel.fill(ellipse(centre, y - 0.5, 4.8, 7.5))
    cel.fill(stroke(path((-15, -5), (-7, -15), (6, -16), (15, -9), (18, 0)), width=5.2, taper=0.65))
    cel.fill(stroke(path((10, -13), (17, -11), (22, -14)), width=3.6))
    cel.fill(ellipse(centre + 5, y - 7, 4, 4.4) | ellipse(centre - 5, y + 7, 1.8), flat("#ffffff"))


def _fringe(cel: Cel) -> None:
    hair = blob(
        "168,176! 164,220 171,254 188,276! 184,248 187,224 196,202! 199,209 205,213! 212,200 224,187! "
        "230,207 248,222! 247,204 253,184! 264,199 284,208! 282,198 283,190! 298,210 304,238 300,268! "
        "317,242 323,206 313,152! 240,148!"
    )
    cel.part(hair, HAIR, depth=3.5, line=2, drop=5)
    strands = ("178,204 175,218 176,234", "204,188 201,196 203,204", "236,184 237,194 241,205",
               "266,181 270,190 276,197", "302,188 308,202 310,218")  # fmt: skip
    cel.light(hair & stroke(*strands, width=4.5, taper=0.95))
    cel.fill(
        stroke("196,202 200,190 206,180", "224,187 226,180 230,172", "253,184 252,176 253,168", width=1.8)
    )


def _hat(cel: Cel) -> None:
    brim = blob(
        "86,208! 122,172 176,143 240,126 310,124 352,136 378,158! 330,155 280,158 228,168 170,184 124,202"
    )
    cel.part(brim, CLOAK, depth=0, drop=10)
    cel.light(brim & ~shift(brim, -5, 7) & (SHEET.x > 240))
    cel.light(brim & stroke("104,192 132,170 164,156", width=5))
    cel.part(brim & ~shift(brim, 0, -5), TRIM, depth=1.5, line=1.5)

    cel.fill(stroke("121,92 119,102 119,114", width=2, taper=0))
    cel.part(blob(_sparkle(119, 124, 14)), TRIM, depth=3, line=1.8)
    crown = blob(
        "172,152! 182,118 186,92 180,80! 152,82 120,96! 140,66 174,47 208,44 234,58 260,88 294,130! "
        "268,142 232,151 198,155"
    )
    cel.part(crown, CLOAK, depth=13, drop=5)
    cel.shade(crown & blob("180,80! 200,84 222,96! 202,94 184,98!"))
    cel.light(crown & stroke("212,56 232,72 252,100", width=7))
    cel.fill(stroke("176,79 192,80 210,88", "184,106 196,103 208,104", width=2.2))
    cel.part(blob("177,128! 228,125 276,107! 295,130! 264,144 220,154 170,153!"), SCARF, depth=6)
    cel.part(blob("232,119! 258,112! 267,142! 239,150!"), TRIM, depth=3, line=2, drop=3)
    cel.part(blob("241,126! 253,123! 257,137! 244,141!"), SCARF, depth=4, line=1.5)


def _sparks(cel: Cel) -> None:
    for x, y, size in ((455, 158, 10), (404, 140, 7), (448, 278, 7)):
        cel.part(blob(_sparkle(x, y, size)), GEM, depth=0, line=0.6)
        cel.light(ellipse(x, y, size * 0.3))
