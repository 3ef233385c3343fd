import re

from pycorelearn.cli import main


def test_the_demo_shows_rfauto_ahead_of_the_default_forest_and_a_tree(capsys):
    main(["demo"])
    shown = capsys.readouterr().out
    areas = {kind: float(area) for kind, area in re.findall(r"^  (rfAuto|rf|ctc) +(0\.\d+)", shown, re.MULTILINE)}
    assert list(areas) == ["rfAuto", "rf", "ctc"]
    assert areas["rfAuto"] > areas["rf"] + 0.03
    assert "J48Consolidated" in shown
