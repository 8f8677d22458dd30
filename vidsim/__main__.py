"""`python -m vidsim`, the same as the `vidsim` command."""

from vidsim.cli.main import main

if __name__ == "__main__":
    main(prog_name="vidsim")
