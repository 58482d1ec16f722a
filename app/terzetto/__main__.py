"""Makes `python -m terzetto` the same as `terzetto`."""

from terzetto.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
