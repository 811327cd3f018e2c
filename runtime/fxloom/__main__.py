"""`python -m fxloom`."""

import sys

from fxloom._cli import main

sys.exit(main())
