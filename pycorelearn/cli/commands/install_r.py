"""Install the R package pycorelearn, which runs on this Python.

It needs R with the package reticulate. Run it again after upgrading or moving pycorelearn. With --as-corelearn,
library(CORElearn) and the packages that import CORElearn use pycorelearn too. A real CORElearn is never replaced.

examples:
  pycorelearn install-r
  pycorelearn install-r --as-corelearn --library ~/R/pycorelearn
"""

import argparse
from pathlib import Path

from pycorelearn.cli.commands import compile
from pycorelearn.r_package.install import install


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--library", type=Path, metavar="DIR", help="the R library (default: where R installs packages)"
    )
    parser.add_argument("--as-corelearn", action="store_true", help="also install a stand-in named CORElearn")
    parser.add_argument("--no-compile", action="store_true", help="leave each kernel to be compiled at its first use")


def run(args: argparse.Namespace) -> None:
    library = install(args.library, args.as_corelearn)
    also = ", and its stand-in CORElearn," if args.as_corelearn else ""
    print(f"The R package pycorelearn{also} is in {library}.", flush=True)
    if args.library is not None:
        print("R finds it once that folder is in R_LIBS, or in .libPaths().", flush=True)
    if not args.no_compile:
        compile.run(argparse.Namespace(portable=False, jobs=0))
