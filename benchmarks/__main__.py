"""Time pycorelearn beside the references and its peers, and print each ratio with its target.

    python -m benchmarks [PART ...] [--weka CLASS_PATH] [--pctb CLASS_PATH]

It needs the extra [benchmark], and R with CORElearn, reticulate, ranger and mlbench. The part `weka` needs Java,
and a class path with Weka 3.9.6 and J48Consolidated; the part `pctb` one with J48PartiallyConsolidated. The run fails
unless our results equal the references'.
"""

import argparse
import operator
from collections.abc import Callable

from benchmarks import (
    consolidated,
    constructs,
    contributions,
    forest,
    from_r,
    growth,
    ord_eval,
    relief,
    single_models,
    start_up,
    threads,
)
from benchmarks.timing import Comparison, Cost, print_row


def main() -> None:
    parts = {
        "forest": forest.against_corelearn,
        "r": from_r.against_corelearn,
        "estimators": forest.other_estimators,
        "rare": forest.rare_class,
        "peers": forest.against_peers,
        "relief": relief.against_others,
        "ordeval": ord_eval.against_corelearn,
        "weka": lambda: consolidated.against_weka(args.weka),
        "pctb": lambda: consolidated.bagging_against_weka(args.pctb),
        "ctc": consolidated.against_one_tree,
        "single": single_models.against_corelearn,
        "constructs": constructs.against_corelearn,
        "shap": contributions.against_shap,
        "growth": growth.against_yardsticks,
        "threads": threads.two_against_one,
        "start": start_up.first_and_later_runs,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--weka", metavar="CLASS_PATH", help="without it, the part `weka` is left out")
    parser.add_argument("--pctb", metavar="CLASS_PATH", help="without it, the part `pctb` is left out")
    args = parser.parse_args()
    print_row(["Work", "Against", "Ours, s", "Theirs, s", "Times as fast", "Target", "Met"], heading=True)
    costs = []
    for name in args.parts or [name for name in parts if getattr(args, name, True)]:
        for found in parts[name]():
            if isinstance(found, Cost):
                costs.append(found)
            else:
                print_ratio(found, found.theirs / found.ours, operator.ge)
    if costs:
        print()
        print_row(["Work", "Beside", "Seconds", "Beside, s", "Times as long", "At most", "Met"], heading=True)
    for cost in costs:
        print_ratio(cost, cost.seconds / cost.yardstick_seconds, operator.le)


def print_ratio(found: Comparison | Cost, ratio: float, meets: Callable[[float, float], bool]) -> None:
    verdict = ["", ""] if found.target is None else [found.target, "yes" if meets(ratio, found.target) else "**no**"]
    print_row([*found[:-1], ratio, *verdict])


if __name__ == "__main__":
    main()
