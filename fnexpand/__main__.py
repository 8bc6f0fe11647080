"""`python -m fnexpand`, the same as the `fnexpand` command."""

from fnexpand.cli import main

if __name__ == "__main__":
    main(prog_name="fnexpand")
