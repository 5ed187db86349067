"""`python -m mazemage`."""

from mazemage.cli.main import main

if __name__ == "__main__":
    main()
