"""Forests in the files of R's `saveRF` and `loadRF`."""

import os
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pycorelearn.data.encode import CORELEARN_RULES, encode_training
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.errors import DataError, OptionError, warn
from pycorelearn.io.disk import FilePath, as_path, as_text, content_of, opened, replacing
from pycorelearn.io.model_file.saving import assembled
from pycorelearn.io.r.companion import companion_of, read_companion
from pycorelearn.io.r.writer import source_of
from pycorelearn.models.auto import AutoForest
from pycorelearn.models.forest.r_format import ForestFromR, Sizes, forest_text
from pycorelearn.models.forest.r_reader import ForestReader
from pycorelearn.options.table import OPTIONS
from pycorelearn.trained.forests import require_ensemble
from pycorelearn.trained.model import Description, TrainedModel
from pycorelearn.trees.flat import LEAF
from pycorelearn.trees.printing import r_label
from pycorelearn.trees.smoothing import smoothing_priors

_AS_IN_R = replace(CORELEARN_RULES, drop_ids=False)
_EVERY_COLUMN = replace(_AS_IN_R, drop_empty=False, drop_constant=False)


def write_r_forest(model: TrainedModel, path: FilePath) -> None:
    forest = require_ensemble(model, "saveRF")
    if isinstance(forest, AutoForest):
        raise OptionError(
            "saveRF cannot write 'rfAuto', since R's files have no place for its weights. Use model.save."
        )
    if model.model != "rf":
        raise OptionError(f"saveRF writes only the model 'rf', not {model.model!r}. Use model.save.")
    sizes, companion = _sizes(model.schema), companion_of(model)
    with replacing(path) as trees_file:
        trees_file.writelines(part.encode() for part in forest_text(forest, sizes))
        # Both are on the disk before either replaces a file, so that a full disk cannot leave an odd pair.
        trees_file.flush()
        os.fsync(trees_file.fileno())
        with replacing(_companion_path(path)) as companion_file:
            companion_file.write(companion)
    _warn_about_r(model, sizes)


def _warn_about_r(model: TrainedModel, sizes: Sizes) -> None:
    if len(sizes.n_levels) > 1:
        warn("R's loadRF cannot read a forest with more than one nominal predictor, not even its own; ours can.")
    names = ("rfPredictClass", "smoothingType", "smoothingValue")
    unseen = [name for name in names if model.options.get(name, OPTIONS[name].default) != OPTIONS[name].default]
    unseen += ["calibration"] * (model.calibration is not None)
    if unseen := unseen + ["decision costs"] * (model.decision_costs is not None):
        warn(
            f"R's loadRF does not restore this model's {', '.join(unseen)}, so it will predict differently; ours does."
        )


def read_r_forest(path: FilePath, data: Any, formula: Hashable) -> TrainedModel:
    if formula is not None and data is None:
        raise OptionError("With a formula, loadRF needs the training data too.")
    with opened(path) as file:
        reader = ForestReader(as_text(content_of(file), "latin-1"))
        trees, leaf_counts = reader.trees()
    if formula is None:
        first_tree = np.count_nonzero(trees.attribute[: trees.roots[1]] == LEAF)
        description = _saved_description(_companion_path(path), int(leaf_counts[:first_tree].sum()), data)
    else:
        schema, table = encode_training(formula, data, _AS_IN_R, regression=False)
        description = Description.of_table("rf", {}, schema, table)
    if (named := _sizes(description.schema)) != reader.sizes:
        source = "the .Rda file" if formula is None else "the formula"
        raise DataError(f"The trees are for {_in_words(reader.sizes)}, but {source} gives {_in_words(named)}.")
    options = description.options | {"rfNoTrees": len(trees.roots) - 1}
    forest = ForestFromR(trees, leaf_counts, smoothing_priors(description.counts))
    return assembled(replace(description, model="rf", options=options), forest)


def _companion_path(path: FilePath) -> Path:
    return Path(f"{as_path(path)}.Rda")


def _saved_description(path: Path, rows_per_tree: int, data: Any) -> Description:
    try:
        with opened(path) as file:
            description = read_companion(content_of(file), rows_per_tree)
    except DataError as error:
        advice = "It names the forest's columns and classes; without it, give loadRF the formula and the training data."
        raise type(error)(f"{error} {advice}") from error
    return description if data is None else replace(description, schema=_typed_like(data, description.schema))


def _typed_like(data: Any, saved: Schema) -> Schema:
    """The saved schema, with the types and labels that its terms have in `data`."""
    terms = " + ".join(source_of(attribute.term) for attribute in saved.attributes)
    seen = encode_training(f"{source_of(saved.target)} ~ {terms}", data, _EVERY_COLUMN, regression=False)[0]
    in_order = sorted(seen.attributes, key=lambda attribute: attribute.position)
    attributes = tuple(map(_typed_attribute, saved.attributes, in_order))
    return Schema(attributes, saved.target, _labels_like(seen.classes, saved.classes), seen.categorical_target)


def _typed_attribute(saved: Attribute, seen: Attribute) -> Attribute:
    if saved.nominal:
        return replace(saved, levels=_labels_like(seen.levels or (0,), saved.levels))
    if seen.nominal:
        raise DataError(
            f"The column {saved.name!r} was numeric or ordered in training, but in the data it holds unordered labels."
        )
    return replace(seen, position=saved.position) if saved.loosely_typed else saved


def _labels_like(seen: tuple[Hashable, ...], saved: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
    """R's levels are text. If the data hold numbers or truth values, the levels that spell those become them."""
    if not seen or any(isinstance(label, str) for label in seen):
        return saved
    by_text = {r_label(label): label for label in (False, True, *seen)}
    whole = {label: int(label) for label in saved if isinstance(label, str) and label.isdecimal() and len(label) < 19}
    typed = tuple((whole | by_text).get(r_label(label), label) for label in saved)
    return typed if len(set(typed)) == len(saved) else saved


def _sizes(schema: Schema) -> Sizes:
    n_levels = tuple(len(attribute.levels) for attribute in schema.attributes if attribute.nominal)
    return Sizes(len(schema.classes), n_levels, len(schema.attributes) - len(n_levels))


def _in_words(sizes: Sizes) -> str:
    levels = f" with {', '.join(map(str, sizes.n_levels[:8]))} levels" if sizes.n_levels else ""
    predictors = f"{sizes.n_numeric:,} numeric and {len(sizes.n_levels):,} nominal predictors"
    return f"{sizes.n_classes:,} classes, {predictors}{levels}"
