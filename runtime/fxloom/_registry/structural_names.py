"""The names of the node types that give a graph its structure. No other type is known to the runtime."""

PARAMETER, OUTPUT, GROUP = "parameter", "output", "group"
"""The node types that make a graph a function: its arguments, its results, and calls of other graphs."""
REPEAT, REPEAT_ROUND = "repeat", "repeat_round"
GROUP_TYPES = (GROUP, REPEAT)
"""The node types that call another graph."""
REPEAT_PART = "part of a repeat"
"""The type of the nodes that expanding puts around a repeat's body. No file names it."""
REROUTE = "reroute"
