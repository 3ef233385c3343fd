"""List the split estimators, smoothers, samplers and models, built in and installed.

Each installed plugin is loaded, so that a broken one shows, with the reason.
"""

import argparse
import textwrap
from collections.abc import Callable
from importlib import metadata

from pycorelearn import extending, plugins
from pycorelearn.checks import choose
from pycorelearn.errors import CoreLearnError
from pycorelearn.plugins import Registry

_REGISTRIES = {
    f"{each.kind}s": each for each in (plugins.estimators, plugins.smoothers, plugins.samplers, plugins.models)
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", metavar="KIND", help=f"list only one of: {', '.join(_REGISTRIES)}")
    parser.add_argument(
        "--check", action="store_true", help="also hold each installed plugin to its contract; exit 1 if one fails"
    )


def run(args: argparse.Namespace) -> int:
    all_passed = True
    for kind in _REGISTRIES if args.kind is None else [choose("KIND", args.kind, list(_REGISTRIES))]:
        registry = _REGISTRIES[kind]
        built_in = [name for name in registry.names() if _is_built_in(registry, name)]
        print(f"{kind} (entry points: {registry.group})")
        print(_wrapped("built in: " + ", ".join(built_in)))
        for name in registry.names():
            offers = metadata.entry_points(group=registry.group, name=name)
            if name in built_in and not offers:
                continue
            fault = "the built-in one has this name" if name in built_in else _fault(registry, name, args.check)
            sources = ", ".join(f"{offer.dist.name} {offer.dist.version}" for offer in offers if offer.dist)
            verdict = f": BROKEN: {fault}" if fault else ": passes its check" * args.check
            print(f"  {name} (from {sources or 'a decorator'}){verdict}", flush=True)
            all_passed &= not fault
    return int(args.check and not all_passed)


def _is_built_in(registry: Registry, name: str) -> bool:
    try:
        return plugins.is_built_in(registry.get(name))
    except CoreLearnError:
        return False


def _fault(registry: Registry, name: str, thorough: bool) -> str:
    attempt: Callable[[str], object] = getattr(extending, f"check_{registry.kind}") if thorough else registry.get
    try:
        attempt(name)
    except CoreLearnError as error:
        return " ".join(str(error).splitlines())
    return ""


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
