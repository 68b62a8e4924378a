"""`python -m mwpgen` runs the command."""

from mwpgen.cli import main

raise SystemExit(main())
