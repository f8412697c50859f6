import re
from pathlib import Path

import worldcodec

PAGE = Path(__file__).parents[3] / "docs" / "python.md"


def test_the_examples_of_the_manual_run_in_turn(samples):
    examples = re.findall(
        r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL
    )
    assert len(examples) >= 5
    exec("\n".join(examples), {})  # noqa: S102
    assert worldcodec.check(samples, allow="warnings")
    assert (samples / "patch-4.MPQ").exists()
