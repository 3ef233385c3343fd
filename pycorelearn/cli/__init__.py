"""The command line. Results go to standard output, and progress, warnings and errors to standard error."""

import argparse
import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence

from pycorelearn.cli.commands import (
    compile,
    cv,
    demo,
    export,
    fit,
    install_r,
    j48,
    j48consolidated,
    j48partiallyconsolidated,
    parity,
    plugins,
    predict,
    rank,
    rule,
    show,
    study,
    tune,
)
from pycorelearn.errors import CoreLearnError

BAD_INPUT, INTERRUPTED, READER_GONE = 2, 130, 141
_COMMANDS = (
    compile,
    cv,
    demo,
    export,
    fit,
    install_r,
    j48,
    j48consolidated,
    j48partiallyconsolidated,
    parity,
    plugins,
    predict,
    rank,
    rule,
    show,
    study,
    tune,
)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # the process is ours, so no collection need look at its modules, or at anything on exit
        gc.freeze()
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    args = _parser().parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"pycorelearn: warning: {message}", file=sys.stderr)
            return args.run(args) or 0
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more at exit, and must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE
    except (CoreLearnError, OSError) as error:
        print(f"pycorelearn: error: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pycorelearn", description="CORElearn's models and consolidated trees.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        description = str(command.__doc__)
        subparser = subparsers.add_parser(
            command.__name__.rpartition(".")[2].replace("_", "-"),
            help=description.splitlines()[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
