import sys

from parity_lab.cli import main

if __name__ == "__main__":
    sys.exit(main())
