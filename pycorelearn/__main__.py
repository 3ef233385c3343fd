import sys

from pycorelearn.cli import main

sys.exit(main())
