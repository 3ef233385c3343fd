"""Compile every kernel ahead of use, on all cores.

Run it after installing, as the user who installed, for instance in a container's build. The kernels are then used even
if the package is read-only and the user has no home. They suit this very processor, unless they are --portable.

examples:
  pycorelearn compile
  pycorelearn compile --portable --jobs 4
"""

import argparse
import functools

from pycorelearn import _jit
from pycorelearn._jit.ahead import compile_ahead, folder_to_fill
from pycorelearn._jobs import progress, thread_count
from pycorelearn.checks import integer
from pycorelearn.cli import warm_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--portable", action="store_true", help="for any processor of this family, at some cost in speed"
    )
    parser.add_argument("--jobs", type=int, default=0, metavar="N", help="the most processes (default: all cores)")


def run(args: argparse.Namespace) -> None:
    n_processes, folder = thread_count(integer(0)("--jobs", args.jobs)), folder_to_fill()
    tasks = [functools.partial(warm_up.run, each) for each in warm_up.USES]
    list(progress(compile_ahead(folder, tasks, n_processes, args.portable), total=len(tasks), unit="parts"))
    print(f"The kernels are compiled, in {folder}.")
    if not args.portable:
        print("They are for this processor. If they are to run on another, compile with --portable.")
    elif not _jit.USES_INTERNALS:
        print("With this Numba they are used only where NUMBA_CPU_NAME=generic is set.")
