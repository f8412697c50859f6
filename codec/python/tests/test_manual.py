import re
from pathlib import Path

import worldcodec

PAGE = Path(__file__).parents[3] / "docs" / "python.md"


def program(page=PAGE, least=5):
    text = page.read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) >= least
    return "\n".join(examples)


def test_the_examples_of_the_manual_run_in_turn(samples):
    exec(program(), {})  # noqa: S102
    assert worldcodec.check(samples, allow="warnings")
    assert (samples / "patch-4.MPQ").exists()


def test_the_recipes_run(samples):
    names = {}
    exec(program(PAGE.with_name("jobs.md"), 1), names)  # noqa: S102
    assert worldcodec.check(samples / "valley.s3d", deny="warnings")
    saved = worldcodec.load(samples / "valley.s3d" / "objects.wld").fragments[-1]
    assert (saved.definition, saved.location.heading) == ("TENT_ACTORDEF", 128)
    lamp = names["lights"].add_light([0, 0, 0], 5)
    lamp.radius = 6
    assert worldcodec.load(names["lights"].write()).fragments[-1].radius == 6


if __name__ == "__main__":
    # For prove.sh, which gives it to mypy.
    print(program())
