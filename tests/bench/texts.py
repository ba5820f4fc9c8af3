"""Replies and pastes, the same on every run."""

import random
from functools import cache

WORDS = "the build fails when a **test** reads `config` before its folder exists 注释".split()
PLAIN = [word for word in WORDS if word.isascii() and word.isalpha()]


def sentence(dice: random.Random) -> str:
    return " ".join(dice.choices(WORDS, k=30)) + "."


def prose(kib: int) -> str:
    dice = random.Random(kib)
    return "\n\n".join(sentence(dice) for _ in range(kib * 8))[: kib * 1024]


def code(kib: int) -> str:
    lines = (f'\tif (count > {i}) puts("many"); /* so far */\n' for i in range(kib * 32))
    return f"```c\n{''.join(lines)[: kib * 1024]}\n```"


def section(number: int) -> str:
    dice = random.Random(number)

    def plain(count: int) -> str:
        return " ".join(dice.choices(PLAIN, k=count))

    return f"""\
## Finding {number}: {plain(3)}

Here {plain(20)} `load_{number}` {plain(16)}. So **{plain(3)}** {plain(22)} *{plain(2)}*.

1. {plain(9)}
2. {plain(10)}

```c
bool load_{number}(struct config *config, const char *path)
{{
    // {plain(7)}
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    return parse(config, file, {dice.randrange(100)});
}}
```

> {plain(14)}

- {plain(7)} 🔧 🎉
- 設定ファイルを読む前に {plain(5)}
- {plain(10)}

"""


@cache
def report(length: int) -> str:
    """This many characters of Markdown, of every common kind. It ends outside a code block."""
    sections: list[str] = []
    left = length
    while len(more := section(len(sections) + 1)) <= left:
        sections.append(more)
        left -= len(more)
    return "".join(sections) + " ".join(PLAIN * left)[:left]


def cut(text: str, size: int) -> list[str]:
    return [text[at : at + size] for at in range(0, len(text), size)]
