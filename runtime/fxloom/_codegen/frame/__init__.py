"""The frame program: everything that a host does to play a Plan, other than talking to its graphics API.

It has two halves, and both are emitted in each host language (see `_codegen/syntax/`):

- `program.py` builds the half that depends on the Plan: functions that turn the inputs into the size, the
  uniforms and the images of every pass.
- `runtime.py` is the half that is the same for every Plan: `init`, `step` and `frame`, with pass culling,
  change tests, texture lifetime and ping-pong. Python runs it as it is, and `translate.py` writes it in the
  other languages.

`interface.py` defines the records that the halves exchange, and the device and the host that they call.
"""
