"""`python -m pyopt`."""

from pyopt.cli import main

if __name__ == "__main__":
    main()
