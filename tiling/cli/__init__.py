"""The `tiling` command: a thin module for each subcommand."""
