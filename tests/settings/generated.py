"""Random settings files in the many forms that YAML allows, and random changes to them."""

import json
from itertools import count

from terzetto.controls.settings import Control
from terzetto.settings.stack import GameId

TEXTS = ["1", "no", "4:3", "a b", "é", "rtmp://h/a?b=c", "C:", ":x", "a#b", "a, b", "x: y", "it's"]
TEXTS += ["null", "~", "", "1e3", "*", "{a}", "two\nlines", "\U0001f3ae", "a\x85b", "- a"]
PLAIN_IN_FLOW = TEXTS[:9]
GAMES = [GameId(digit * 32, title) for digit, title in zip("0a1", TEXTS[9:], strict=False)]
VALUES = {
    ("video", "crop_x"): range(4),
    ("video", "custom_aspect"): [0.5, 1.25],
    ("video", "gpu"): TEXTS,
    ("video", "sliders"): [{}, {"crt-glow": 0.5}, {"crt-glow": 0.25}],
    ("sound", "muted"): [True, False],
    ("cores", "library"): TEXTS,
    ("cores", "options"): [{}, {"a_b": "on"}, {"a-b": "1", "a_b": "on"}, {"c": "?", "a_b": "2"}],
    ("bindings", "player1"): [{}, {Control("a"): "Q, Pad North"}, {Control("b"): "W"}],
}


def random_changes(random):
    keys = random.sample(list(VALUES), random.choice([1, 1, 2, 4, len(VALUES)]))
    removes = random.choice([0, 0.3, 1])
    return {key: None if random.random() < removes else random.choice(VALUES[key]) for key in keys}


def _sections(random):
    sections = {}
    for (section, name), value in random_changes(random).items():
        sections.setdefault(section, {})[name] = value
    return sections


class RandomFile:
    def __init__(self, random):
        self._random, self._numbers, self._anchors = random, count(), {}
        self.comments = []
        games = random.sample(GAMES, random.randrange(3))
        own = {game.key: {"title": game.title, **_sections(random)} for game in games}
        entries = [("version", 1), ("games", own or None), *_sections(random).items()]
        document = dict(random.sample(entries, random.randint(1, len(entries))))
        if self._chance(0.1):
            body = self._flow(document) + "\n"
        else:
            body = self._block(document, " " * self._chance(0.1), random.choice([1, 2, 4]))
        start, end = random.choice([("", "")] * 4 + [("---\n", ""), ("%YAML 1.2\n---\n", "...\n")])
        text = start + body + end + self._comment("", "\n")
        self.newline = random.choice(["\n", "\n", "\r\n", "\r"])
        self.encoding = random.choice(["utf-8", "utf-8", "utf-16-le", "utf-16-be"])
        self.bom = "\ufeff" * (self.encoding != "utf-8" or self._chance(0.3))
        if text.count("\n") > 1 and self._chance(0.2):
            text = text.removesuffix("\n")
        self.contents = (self.bom + text.replace("\n", self.newline)).encode(self.encoding)

    def _chance(self, share):
        return self._random.random() < share

    def _comment(self, before="  ", after=""):
        if not self._chance(0.2):
            return ""
        self.comments.append(f"# note {next(self._numbers)}, a: b")
        return before + self.comments[-1] + after

    def _key(self, name):
        if len(name) > 3 and self._chance(0.2):
            name = name.upper().replace("_", "-")
        return self._random.choice([name] * 6 + [f"'{name}'", f'"{name}"', f"{name} "])

    def _scalar(self, value):
        if value is None:
            return self._random.choice(["", "", "~", "null"])
        names = [name for name, each in self._anchors.items() if repr(each) == repr(value)]
        if names and self._chance(0.7):
            return f"*{names[0]}"
        forms = [json.dumps(value, ensure_ascii=False).replace("\x85", "\\N")]
        if isinstance(value, bool):
            forms.append("Yes" if value else "off")
        elif value in PLAIN_IN_FLOW and not value.endswith(":"):
            forms += [value, f"'{value}'", f"!!str {value}"]
        if not self._chance(0.3):
            return self._random.choice(forms)
        name = self._random.choice(["a", "b", "my.é"])
        self._anchors[name] = value
        return f"&{name} {self._random.choice(forms)}"

    def _flow(self, value):
        if not isinstance(value, dict):
            return self._scalar(value)
        entries = [
            f"{self._comment(' ', chr(10) + ' ' * 20)}{self._key(name)}: {self._flow(each)}"
            for name, each in value.items()
        ]
        comma = self._random.choice([", ", ",", " , ", ",\t", ",\n" + " " * 20])
        return "{" + comma.join(entries) + comma * (bool(entries) and self._chance(0.2)) + "}"

    def _block(self, mapping, indent, step):
        text = ""
        for name, value in mapping.items():
            text += "\n" * self._chance(0.1) + self._comment(indent, "\n")
            text += f"{indent}{self._key(name)}:"
            deeper = indent + " " * step
            if isinstance(value, dict) and value and self._chance(0.8):
                text += " &m" * self._chance(0.05) + self._comment() + "\n"
                text += self._block(value, deeper, step)
            elif value in PLAIN_IN_FLOW and self._chance(0.2):
                text += f" {self._random.choice(['|', '>-'])}{self._comment()}\n{deeper}{value}\n"
            else:
                text += f"{self._comment()}\n{deeper}" if self._chance(0.05) else " "
                text += f"{self._flow(value)}{self._comment()}\n"
        return text
