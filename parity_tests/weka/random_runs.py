"""Small awkward tables, and option strings to go with them. Each is a function of its seed alone."""

import random

from parity_tests.weka.live import BAGGING

_LABELS = ["a", "b c", "it's", "50%", "x,y", "{z}", "?", "", "größe", "𝛑", "back\\slash", "1", "2.0", "tab\there"]
_DATE = "yyyy-MM-dd HH:mm"


def random_run(seed):
    """A run without its answer, and its data as ARFF text."""
    rng = random.Random(seed)
    n_classes = rng.choice([2, 2, 2, 3, 4, 6])
    arff, class_index = _table(rng, n_classes)
    classifier = rng.choice(["J48", "J48Consolidated", "J48Consolidated"])
    options = _tree_options(rng, classifier == "J48") + (
        [] if classifier == "J48" else _sampling_options(rng, n_classes)
    )
    run = {"classifier": classifier, "data": f"random{seed}", "class_index": class_index, "options": " ".join(options)}
    return run, arff


def weighted_run(seed):
    """As `random_run`, with a weight after the rows."""
    run, arff = random_run(seed)
    return run, _with_weights(random.Random(f"weights {seed}"), arff)


def bagging_run(seed):
    """A run of PCTBagging. One in four has weights."""
    rng = random.Random(f"bagging {seed}")
    n_classes = rng.choice([2, 2, 2, 3, 4, 6])
    arff, class_index = _table(rng, n_classes)
    tree = _tree_options(rng, is_plain=False)
    options = " ".join(tree + _sampling_options(rng, n_classes) + _top_options(rng, " ".join(tree).split()))
    run = {"classifier": BAGGING, "data": f"random{seed}", "class_index": class_index, "options": options}
    return run, _with_weights(rng, arff) if rng.random() < 0.25 else arff


KINDS = {"plain": random_run, "weighted": weighted_run, "pctb": bagging_run}


def _with_weights(rng, arff):
    draw = rng.choice(
        [
            lambda: rng.choice([1, 1, 2, 3, 10]),
            lambda: rng.choice([0, 0.25, 0.5, 1, 1, 4]),
            lambda: rng.choice([0.1, 0.3, 1, 1.7]),
            lambda: round(rng.lognormvariate(0, 1), 4),
            lambda: round(rng.uniform(20, 3000), 2),
            lambda: 2.5,
        ]
    )
    header, rows = arff.split("@data\n")
    return f"{header}@data\n" + "".join(f"{row},{{{draw()}}}\n" for row in rows.splitlines())


def _top_options(rng, tree_flags):
    criterion, percentage = rng.randrange(8), f"-PCTB-BP -PCTB-C {rng.choice([0, 10, 33.3, 50, 75, 100])}"
    shown = [f"-PCTB-PC {criterion}", f"-PCTB-V {rng.choice([1, 2, 3, 3, 3])}"] + ["-PCTB-P"] * (rng.random() < 0.7)
    if criterion == 0 and rng.random() < 0.9:  # it refuses all other choices
        return [percentage, *shown] + ["-PCTB-CU"] * ("-U" in tree_flags) + ["-PCTB-CC"] * ("-O" not in tree_flags)
    size = rng.choice([percentage, *[f"-PCTB-C {rng.choice([0, 1, 2, 3, 3, 5, 8, 30])}"] * 2])
    return [size, *shown, *(flag for flag in ("-PCTB-HC", "-PCTB-CU", "-PCTB-CC", "-PCTB-WP") if rng.random() < 0.5)]


def _quoted(label):
    return "'" + label.replace("\\", "\\\\").replace("'", "\\'").replace("\t", "\\t") + "'"


def _table(rng, n_classes):
    n_rows = rng.choice([6, 12, 25, 40, 60, 100, 150, 250, 400])
    priors = [1, 1] + [rng.choice([0, 0.03, 0.3, 1]) for _ in range(n_classes - 2)]
    priors[0] = rng.choice([0.03, 0.1, 0.4, 1])
    rng.shuffle(priors)
    classes = (
        [i % n_classes for i in range(n_rows)]
        if rng.random() < 0.15
        else rng.choices(range(n_classes), priors, k=n_rows)
    )
    used = [label for label in range(n_classes) if priors[label]]
    classes[:2] = used[:2]
    columns = [_with_gaps(rng, *_column(rng, classes), [0, 0, 0, 0.05, 0.3, 0.7, 1]) for _ in range(rng.randint(1, 7))]
    kind, cells = _with_gaps(rng, *_nominal(rng.sample(_LABELS, n_classes), classes), [0, 0, 0, 0.1], spared=2)
    class_index = rng.choice([len(columns), rng.randint(0, len(columns))])
    columns.insert(class_index, (kind, cells))
    header = "".join(f"@attribute 'col {i}' {kind}\n" for i, (kind, _) in enumerate(columns))
    rows = list(zip(*(cells for _, cells in columns), strict=True))
    if rng.random() < 0.1:
        lines = ["{" + ",".join(f"{i} {cell}" for i, cell in enumerate(row) if cell != "0") + "}" for row in rows]
    else:
        lines = [",".join(row) for row in rows]
    return f"@relation random\n{header}@data\n" + "\n".join(lines) + "\n", class_index


def _column(rng, classes):
    strength = rng.choice([0, 0.5, 1, 2])
    centres = [rng.gauss(0, strength) for _ in range(max(classes) + 1)]
    signal = [centres[label] + rng.gauss(0, 1) for label in classes]
    kind = rng.choice(["real", "real", "coarse", "close", "large", "nominal", "nominal", "many", "date"])
    if kind in ("nominal", "many"):
        labels = (
            rng.sample(_LABELS, rng.randint(1, 6))
            if kind == "nominal"
            else [f"v{i}" for i in range(rng.randint(8, 50))]
        )
        return _nominal(labels, [int(value * len(labels) / 5 + 50) % len(labels) for value in signal])
    if kind == "date":
        return f"date '{_DATE}'", [f"'{2000 + round(3 * value)}-03-{rng.randint(10, 12)} 08:30'" for value in signal]
    patterns = {
        "real": (1, f".{rng.randint(1, 9)}f"),
        "coarse": (1, ".0f"),
        "close": (1e-4, ".7f"),
        "large": (1e8, ".3e"),
    }
    scale, pattern = patterns[kind]
    return "numeric", [format(value * scale, pattern) for value in signal]


def _nominal(labels, codes):
    return "{" + ",".join(map(_quoted, labels)) + "}", [_quoted(labels[code]) for code in codes]


def _with_gaps(rng, kind, cells, rates, spared=0):
    rate = rng.choice(rates)
    return kind, ["?" if i >= spared and rng.random() < rate else cell for i, cell in enumerate(cells)]


def _tree_options(rng, is_plain):
    flags = ["-O", "-A", "-J", "-J", "-doNotMakeSplitPointActualValue", "-L"] + ["-B"] * is_plain
    options = list(dict.fromkeys(flag for flag in flags if rng.random() < 0.3))
    confidence = f"-C {rng.choice([0.001, 0.1, 0.25, 0.25, 0.4, 0.5, 0.7])}"
    held_out = [f"-R -N {rng.randint(2, 5)} -Q {rng.randint(1, 9)}"] * is_plain
    pruning = rng.choice(["-U", confidence, confidence, confidence, f"-S {confidence}", *held_out])
    return [*options, pruning, f"-M {rng.choice([0, 1, 1, 2, 2, 2, 3, 7])}"]


def _sampling_options(rng, n_classes):
    count = rng.choice(
        [f"-RM-N {rng.choice([1, 2, 4, 8, 21])}", f"-RM-C -RM-N {rng.choice([0, 50, 90, 99, 99, 99.9])}"]
    )
    size = rng.choice([10, 29, 50, 75, 90, 100])
    share = rng.choice([50, 50, 10, 33.3, 70]) if n_classes == 2 else 50
    changed = f"-RM-B {rng.choice([-2, -2, -2, -1, size])} -RM-D {share}"
    unchanged = f"{rng.choice(['', '-RM-R '])}-RM-B {size} -RM-D {rng.choice([-1, -2])}"
    return [f"-Q {rng.choice([1, 7, -3, 2147483647])}", count, rng.choice([changed, changed, unchanged])]
