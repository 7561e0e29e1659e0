"""The examples in docs/api.md. A comment after a `print` is what it prints."""

import re
from pathlib import Path

import pytest

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8"), re.S
)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_prints_and_writes_what_it_says(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    printed, files = re.findall(r"print\(.*\)  # (.*)", example), re.findall(r'"([\w-]+\.\w+)"', example)
    assert printed or files
    assert capsys.readouterr().out.splitlines()[: len(printed)] == printed
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(files)
