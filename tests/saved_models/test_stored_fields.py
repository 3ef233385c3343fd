import inspect

import pytest

from pycorelearn.io.model_file import upgrades
from pycorelearn.io.model_file.archive import FORMAT, current_document
from pycorelearn.io.model_file.upgrades import VERSION, Step, upgraded
from tests.saved_models.stored_fields import list_of, stored_names, stored_types


def test_every_stored_name_is_listed():
    listed = list_of(VERSION).read_text().split()
    assert stored_names() == listed, "If the change is meant, run: python -m tests.saved_models.stored_fields"


@pytest.mark.parametrize("version", range(1, VERSION))
def test_every_record_of_an_earlier_format_can_be_built_after_its_upgrade(version):
    records, today = {}, stored_names()
    for name in list_of(version).read_text().split():
        record, dot, field = name.partition(".")
        if dot:
            records.setdefault(record, {})[field] = None
        else:
            assert name in today
    document = {"version": version, "all": [{"record": name, "fields": fields} for name, fields in records.items()]}
    for each in upgraded(document)["all"]:
        assert {f"{each['record']}.{field}" for field in each["fields"]} <= set(today)
        for kind in stored_types():
            if kind.__name__ == each["record"]:
                parameters = inspect.signature(kind).parameters.values()
                assert {one.name for one in parameters if one.default is one.empty} <= each["fields"].keys()


def test_a_step_renames_drops_and_adds_at_any_depth_and_only_in_older_files(monkeypatch):
    step = Step(records={"Old": "New"}, fields={"Old": {"a": "b", "gone": None}}, added={"Old": {"c": 3}})
    monkeypatch.setattr(upgrades, "STEPS", (step,))
    old = {"record": "Old", "fields": {"a": "Old", "gone": 2}}
    new = {"record": "New", "fields": {"b": "Old", "c": 3}}
    for version, expected in ((1, new), (2, old)):
        document = {"format": FORMAT, "version": version, "fitted": {"record": "Outer", "fields": {"a": [old]}}}
        assert current_document(document)["fitted"] == {"record": "Outer", "fields": {"a": [expected]}}
