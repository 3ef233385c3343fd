"""Seeded tables with every kind of column, and new rows that are hard to get right."""

import numpy as np
import pandas as pd

from pycorelearn.trees.splits import SplitKind

TEXTS = ["it's", 'a "b"', "back\\slash\\", "100%s", "two\r\nlines", "Red", "red", " red", "é😀", "NULL", "{0}", "--;"]
LABELS = ["n'o\\", 'Y"es%', 'y"es%\n?']
NUMBER, TEXT = "x'; --\"%s\n{}", "v1"


def random_table(seed, n_rows=200, n_classes=3):
    """With no classes, the target is a number."""
    rng = np.random.default_rng(seed)
    x, z, text, grade = *rng.normal(size=(2, n_rows)), rng.integers(12, size=n_rows), rng.integers(3, size=n_rows)
    flag, code, day, moment = rng.random(n_rows) < 0.5, rng.integers(4, size=n_rows), *rng.normal(size=(2, n_rows))
    start = pd.Timestamp("2024-02-28")
    columns = {
        NUMBER: x.round(2),
        "source": z * 1e-7,
        TEXT: np.array(TEXTS)[text],
        "select": pd.Categorical.from_codes(grade, ["low", "mid", "high"], ordered=True),
        "_0_0": pd.array(flag),
        "code" * 20: pd.Categorical.from_codes(code, [7, -1, 30, 4]),
        "day": start + pd.to_timedelta((day * 20).round(), unit="D"),
        "moment": (start + pd.to_timedelta((moment * 1e9).round(), unit="us")).tz_localize("Asia/Kolkata"),
        "wait": pd.to_timedelta(rng.integers(10**7, size=n_rows), unit="ms"),
    }
    frame = pd.DataFrame(columns).mask(rng.random((n_rows, len(columns))) < 0.08)
    score = x + z + 2 * (text % 2) + grade + flag + code % 2 + day + moment + rng.normal(scale=0.5, size=n_rows)
    return frame.assign(y=pd.qcut(score, n_classes, labels=LABELS[:n_classes]) if n_classes else score)


def hard_rows(model, table, seed=0):
    """Values on thresholds and beside them, unseen levels, many gaps, and a row of nothing but gaps."""
    rng, splits = np.random.default_rng(seed), model.fitted.view().splits
    rows = table[:90].drop(columns="y").astype({TEXT: object, "code" * 20: "Int64"})
    rows.loc[::7, TEXT], rows.loc[::9, "code" * 20] = "RED", 5
    for place, attribute in enumerate(model.schema.attributes):
        cuts = splits.cut[(splits.kind == SplitKind.THRESHOLD) & (splits.attribute == place)]
        if len(cuts) and attribute.name in (NUMBER, "source"):
            near = np.concatenate([cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf)])
            rows.loc[30:, attribute.name] = rng.choice(near, 60)
    return rows.mask(rng.random(rows.shape) < np.resize([0, 0, 0.4], (90, 1))).reindex(range(91))
