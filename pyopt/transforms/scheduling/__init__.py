"""The scheduling primitives that change loops, and the context that all primitives share.

A primitive is a function that takes the context first. It decides, reading only, and then either returns a `Refusal`
with the IR untouched, or edits through the context's rewriter and returns the new ops. It emits no remark: that is
left to the pass or the script that drives it. Its cost depends on the ops that it touches, not on the whole function.
"""
