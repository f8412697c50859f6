import re
from pathlib import Path

import worldcodec

PAGE = Path(__file__).parents[3] / "docs" / "python.md"


def program():
    text = PAGE.read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) >= 5
    return "\n".join(examples)


def test_the_examples_of_the_manual_run_in_turn(samples):
    exec(program(), {})  # noqa: S102
    assert worldcodec.check(samples, allow="warnings")
    assert (samples / "patch-4.MPQ").exists()


if __name__ == "__main__":
    # For prove.sh, which gives it to mypy.
    print(program())
