"""Questions about the IR that passes need answered. Nothing here changes it."""
