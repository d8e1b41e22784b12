"""Starting positions, hints and difficulty.

The name is singular because `tiling.challenges` is a public function.
"""
