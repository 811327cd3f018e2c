"""What the text nodes' pictures in the reference show."""

from uses import use

_WAVE = use("expression", a=use("letter", "index"), formula="vec2(0, sin(a * 1.3) * 0.2)")

EXAMPLES_TEXT = {
    "text": use("text", text="Text\nΛέξη\nЖизнь", size=0.22),
    "number_text": use("number_text", value=1250, thousands=",", plus=True),
    "letter": use("fill", shape=use("text", text="Waves", letter_offset=_WAVE)),
}
