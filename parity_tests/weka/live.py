"""Asking the real Weka. The class path must hold Weka 3.9.6 and J48Consolidated; Java 17 or later must be installed."""

import json
import subprocess
from pathlib import Path

BAGGING = "J48PartiallyConsolidated"

_JAVA_FLAGS = ["-Duser.timezone=UTC", "-Duser.language=en", "-Dfile.encoding=UTF-8", "-XX:+UseSerialGC", "-Xmx3g"]


def ask_weka(class_path, questions):
    """An answer to each question, all from one JVM. Recorder.java says what a question is."""
    command = ["java", *_JAVA_FLAGS, "-cp", class_path, str(Path(__file__).with_name("Recorder.java"))]
    lines = "".join("\t".join(map(str, question)) + "\n" for question in questions)
    done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SystemExit(f"Weka did not run:\n{done.stderr[-2000:]}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def _crash_free(run):
    """J48PartiallyConsolidated dies of -S unless -L makes it keep its rows."""
    words = run["options"].split()
    return run["options"] + " -L" * (run["classifier"] == BAGGING and "-S" in words and "-L" not in words)


def answered(class_path, runs, folder):
    """These runs with Weka's answers. `folder` has their data as plain ARFF files."""
    questions = [
        ["fit", run["classifier"], _crash_free(run), Path(folder, f"{run['data']}.arff"), run.get("class_index", -1)]
        for run in runs
    ]
    return [run | answer for run, answer in zip(runs, ask_weka(class_path, questions), strict=True)]
