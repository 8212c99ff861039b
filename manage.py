#!/usr/bin/env python
"""Django's usual entry point. It is `podium manage`."""

import sys

from podium.cli import main

main(["manage", *sys.argv[1:]])
