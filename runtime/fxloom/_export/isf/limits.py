"""How many passes an ISF shader may have, and what to do with an effect that ISF cannot run."""

MAX_PASSES = 120
ADVICE = "bake it with `fxloom render`"
