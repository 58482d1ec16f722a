"""YAML text: parsing it into nodes, and changing values while leaving the rest as it was typed."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode

from terzetto.names import plain

NULL_TAG = "tag:yaml.org,2002:null"
BOM = "\ufeff"

_UNICODE_BREAKS = "\x85\u2028\u2029"
_BREAKS = f"\r\n{_UNICODE_BREAKS}"
_FLOW_WORD = re.compile(rf"(?:[^\0 \t{_BREAKS},\[\]{{}}:]|:(?![\0 \t{_BREAKS}]))*")
_ANCHOR = re.compile(rf"[^\0 \t{_BREAKS},\[\]{{}}]*")
_SPACE = re.compile(r"[ \t]+")
_TRAILING_SPACE = re.compile(rf"[ \t]++(?=[#\0{_BREAKS}])")
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_GAP = rf"(?:\s|#[^{_BREAKS}]*)*+"  # white space and comments
_PROPERTIES = re.compile(r"(?:[&!]\S* *)+")  # an anchor and a tag
_COLON = re.compile(rf"{_GAP}:")
_COMMA = re.compile(rf"{_GAP}(, *)")
_COMMENT_ON_LINE = re.compile(rf"[^{_BREAKS}]*?( #[^{_BREAKS}]*)")
_BLANK_REST = re.compile(rf"[ \t]*(?:{_LINE_END.pattern})")


class _Loader(yaml.SafeLoader):
    """Adds what YAML 1.2 allows and PyYAML refuses, such as `{server: rtmp://host/live?a=b}`."""

    def __init__(self, contents: bytes) -> None:
        super().__init__(contents)
        self.aliases: list[tuple[ScalarNode, ScalarNode]] = []  # each with the scalar that it names

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if not isinstance(event, yaml.AliasEvent):
            self.anchors.pop(event.anchor, None)  # an anchor's name may be used again
        node = super().compose_node(parent, index)
        if not (isinstance(event, yaml.AliasEvent) and isinstance(node, ScalarNode)):
            return node
        marks: Any = event.start_mark, event.end_mark
        self.aliases.append((alias := ScalarNode(node.tag, node.value, *marks), node))
        return alias

    def scan_to_next_token(self) -> None:
        scan: Any = super().scan_to_next_token
        scan()
        while self.peek() == "\t":  # a tab may not indent, but is white space anywhere else
            may_indent = self.allow_simple_key and not self.flow_level
            if not self._take(_TRAILING_SPACE if may_indent else _SPACE):
                return
            scan()

    def scan_line_break(self) -> Any:
        character, line, column = self.peek(), self.line, self.column
        found = super().scan_line_break()  # type: ignore[no-untyped-call]
        if character in _UNICODE_BREAKS:  # in YAML 1.2 these start no line
            self.line, self.column = line, column + 1
        return found

    def check_value(self) -> bool:
        follows_key = self.flow_level in self.possible_simple_keys
        return self.peek(1) in f"\0 \t{_BREAKS}" or bool(self.flow_level and follows_key)

    def check_plain(self) -> Any:
        return self.peek() == ":" or super().check_plain()

    def scan_anchor(self, token: Any) -> Any:
        start = self.get_mark()
        self.forward()
        return token(self._take(_ANCHOR), start, self.get_mark())

    def scan_plain(self) -> Any:
        if not self.flow_level:
            return super().scan_plain()
        start = end = self.get_mark()
        text, spaces = "", [""]
        while spaces and self.peek() != "#" and (word := self._take(_FLOW_WORD)):
            text += "".join(spaces) + word
            self.allow_simple_key, end = False, self.get_mark()
            spaces = self.scan_plain_spaces(0, start) or []
        return yaml.ScalarToken(text, True, start, end)

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.buffer, self.pointer)
        text = match[0] if match else ""
        self.forward(len(text))
        return text


def compose(contents: bytes) -> Node | None:
    return _Loader(contents).get_single_node()


@dataclass
class Edit:
    """Changes to one mapping. A value of None removes its key, and an Edit goes a level deeper."""

    values: dict[str, Any] = field(default_factory=dict)
    keeps_empty: bool = False  # else a mapping goes with its last key
    normalise: Callable[[str], str] = plain  # makes the spellings of one key equal
    removes_all: bool = False


def edited(contents: bytes, edit: Edit, if_empty: str) -> bytes:
    """The document with these changes. One with no value in it is first given `if_empty`."""
    editor = _Editor(contents)
    if editor.root is None or _is_empty(editor.root):
        end = editor.root.start_mark.index - 1 if editor.root else len(editor.text)
        editor.append(end, if_empty.splitlines())
        editor = _Editor(editor.result())
    if not isinstance(editor.root, MappingNode):
        raise yaml.YAMLError("The document is not a mapping.")
    editor.edit_mapping(editor.root, edit)
    return editor.result()


class _Splice(NamedTuple):
    start: int
    end: int
    text: str


class _Editor:
    """Gathers splices at the nodes' marks, and then makes them all at once."""

    def __init__(self, contents: bytes) -> None:
        loader = _Loader(contents)
        self.root = loader.get_single_node()
        self._aliases, self._encoding = loader.aliases, str(loader.encoding)
        self.text = contents.decode(self._encoding)
        first_break = re.search(r"\r\n?|\n", self.text)
        self._newline = first_break[0] if first_break else "\n"
        self._step = 2  # of indentation
        self._splices: list[_Splice] = []

    def result(self) -> bytes:
        for alias, anchored in self._aliases:
            if self._is_replaced(anchored) and not self._is_replaced(alias):
                self._replace(alias, _scalar(None if alias.tag == NULL_TAG else alias.value, True))
        pieces, done = [], 0
        for start, end, text in sorted(self._splices, key=lambda splice: splice[:2]):
            pieces += [self.text[done:start], text]
            done = max(done, end)
        return "".join([*pieces, self.text[done:]]).encode(self._encoding)

    def edit_mapping(self, node: MappingNode, edit: Edit) -> bool:
        """Returns whether any key is left in it."""
        wanted = {edit.normalise(name): (name, value) for name, value in edit.values.items()}
        stays = []
        for key, value in node.value:
            name, new = wanted.pop(edit.normalise(str(key.value)), (None, None))
            stays.append(
                (name is None and not edit.removes_all)
                or self._set(node, key, value, new)
                or self._remove(node, key, value, may_stay=not edit.removes_all)
            )
        added = _additions(Edit(dict(wanted.values())))
        if node.flow_style:
            self._finish_flow(node, stays, added)
        elif added:
            self.append(self._end(node), self._block(added, self._column(node)))
        return any(stays) or bool(added)

    def append(self, position: int, lines: list[str]) -> None:
        """Add lines after the one that this position is in."""
        line_end = _LINE_END.search(self.text, position)
        assert line_end
        end = line_end.end()
        is_open = self.text[end - 1 : end] not in f"\r\n{BOM}"
        self._splice(end, end, self._newline.join([""] * is_open + lines + [""]))

    def _set(self, parent: MappingNode, key: Node, value: Node, new: Any) -> bool:
        """Returns whether the key has a value afterwards. If not, `_remove` has to follow."""
        if new is None and isinstance(value, MappingNode):
            new = Edit(removes_all=True)
        if isinstance(new, Edit) and isinstance(value, MappingNode):
            if not value.flow_style:
                self._step = self._column(value) - self._column(parent)
            has_keys = self.edit_mapping(value, new)
            if new.keeps_empty and not has_keys and not value.flow_style:
                self._clear(key, value)
                self._splice(colon := self._colon(key), colon, " {}")
            return has_keys or new.keeps_empty
        if isinstance(new, Edit):
            new = _additions(Edit({"": new})).get("")
        if new is None:
            return False
        in_flow = bool(parent.flow_style)
        if isinstance(new, dict) and new and not in_flow:
            self._replace(value, "")
            self.append(self._end(value), self._block(new, self._column(parent) + self._step))
        elif _is_empty(value):
            colon = self._colon(key)
            start = ": " if colon == key.end_mark.index else " "
            self._splice(colon, colon, start + _inline(new, in_flow))
        else:
            self._replace(value, _inline(new, in_flow, getattr(value, "style", None)))
        return True

    def _remove(self, parent: MappingNode, key: Node, value: Node, may_stay: bool) -> bool:
        """Comments stay, and so may a key that has one beside it. Returns whether the key does."""
        colon, end = self._colon(key), self._clear(key, value)
        rest = _BLANK_REST.match(self.text, end)
        has_comment = bool(self._header_comment(value)) or not (rest or parent.flow_style)
        inside_end = end if isinstance(value, MappingNode) else min(end, value.start_mark.index)
        if has_comment or "#" in self.text[colon:inside_end]:
            if not may_stay:
                self._splice(key.start_mark.index, colon, "")
            return may_stay
        if rest and not parent.flow_style:
            self._splice(self._line_start(key), rest.end(), "")
        else:
            self._splice(key.start_mark.index, end, "")
        return False

    def _clear(self, key: Node, value: Node) -> int:
        """Remove a value, or what is left of a mapping without keys. Returns where that ends."""
        start, end = self._span(value)
        if not isinstance(value, MappingNode):
            self._replace(value, "")
        elif value.flow_style:
            self._splice(start, self.text.index("{", start) + 1, "")
            self._splice(end - 1, end, "")
        else:
            properties = _PROPERTIES.match(self.text, start, value.value[0][0].start_mark.index)
            self._splice(start, end := properties.end() if properties else start, "")
        return end if start < end else self._colon(key)

    def _finish_flow(self, node: MappingNode, stays: list[bool], added: dict[str, Any]) -> None:
        """Put new entries after the last that stays, and remove the commas that are left over."""
        ends = [max(self._colon(key), self._end(value, 0)) for key, value in node.value]
        commas = [_COMMA.match(self.text, end) for end in ends]
        last = max((place for place, each in enumerate(stays) if each), default=None)
        for place, comma in enumerate(commas):
            if comma and (not stays[place] or (place == last and not commas[-1])):
                self._splice(*comma.span(1), "")
        if added:
            position = node.end_mark.index - 1 if last is None else ends[last]
            # The space keeps a comma apart from the colon of a key without a value.
            comma_text = "" if last is None else " , " if self.text[position - 1] == ":" else ", "
            self._splice(position, position, comma_text + _inline(added, True)[1:-1])

    def _block(self, values: dict[str, Any], column: int) -> list[str]:
        return list(_block_lines(values, " " * column, " " * self._step))

    def _splice(self, start: int, end: int, text: str) -> None:
        if self.text.startswith("#", end) and self.text[end - 1] not in _BREAKS:
            text += " "  # or the comment would become part of a value
        self._splices.append(_Splice(start, end, text))

    def _replace(self, node: Node, text: str) -> None:
        start, end = self._span(node)
        text += self._header_comment(node)
        if start < end:
            takes_space = (
                not text and self.text[start - 1] == " " and self.text[end : end + 1] in " \r\n"
            )
            self._splice(start - takes_space, end, text)

    def _header_comment(self, node: Node) -> str:
        """The comment after a block scalar's `|` or `>`, which lies within the node's marks."""
        is_block = isinstance(node, ScalarNode) and node.style in ("|", ">")
        comment = is_block and _COMMENT_ON_LINE.match(self.text, node.start_mark.index)
        return comment[1] if comment else ""

    def _is_replaced(self, node: Node) -> bool:
        return any(start <= node.start_mark.index < end for start, end, _ in self._splices)

    def _span(self, node: Node) -> tuple[int, int]:
        return node.start_mark.index, self._end(node)

    def _end(self, node: Node, if_empty: int | None = None) -> int:
        """A block's own end mark lies past the comments and blank lines that follow it."""
        if _is_empty(node):
            return node.end_mark.index if if_empty is None else if_empty
        if isinstance(node, yaml.CollectionNode) and not node.flow_style:
            last = node.value[-1]
            return self._end(last[1] if isinstance(node, MappingNode) else last)
        start: int = node.start_mark.index
        return start + len(self.text[start : node.end_mark.index].rstrip(f" {_BREAKS}"))

    def _colon(self, key: Node) -> int:
        """The position after a key's colon, or after the key if it has none."""
        colon = _COLON.match(self.text, key.end_mark.index)
        return colon.end() if colon else key.end_mark.index

    def _line_start(self, node: Node) -> int:
        return int(node.start_mark.index - node.start_mark.column)

    def _column(self, block: MappingNode) -> int:
        key = block.value[0][0]
        return len(self.text[self._line_start(key) : key.start_mark.index].split("?")[0])


def _is_empty(node: Node) -> bool:
    return bool(node.start_mark.index == node.end_mark.index)


def _additions(edit: Edit) -> dict[str, Any]:
    """What an edit makes of an empty mapping."""
    added = {}
    for name, value in edit.values.items():
        if not isinstance(value, Edit):
            if value is not None:
                added[name] = value
        elif (inner := _additions(value)) or value.keeps_empty:
            added[name] = inner
    return added


def _block_lines(values: dict[str, Any], indent: str, step: str) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield f"{indent}{_scalar(name, False)}:"
            yield from _block_lines(value, indent + step, step)
        else:
            yield f"{indent}{_scalar(name, False)}: {_inline(value, False)}"


def _inline(value: Any, in_flow: bool, style: str | None = None) -> str:
    if isinstance(value, dict):
        entries = (f"{_scalar(key, True)}: {_inline(each, True)}" for key, each in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, tuple):
        return f"[{', '.join(_inline(each, True) for each in value)}]"
    return _scalar(value, in_flow, style)


def _scalar(value: Any, in_flow: bool, style: str | None = None) -> str:
    """One line. Text keeps the quotes of `style`, and gets quotes wherever it needs them."""
    value = value.value if isinstance(value, Enum) else value
    if not isinstance(value, str) or style not in ("'", '"'):
        style = None
    if isinstance(value, str) and not value.isprintable():
        style = '"'
    text = yaml.safe_dump(
        [value],
        default_flow_style=in_flow,
        default_style=style,
        allow_unicode=True,
        width=sys.maxsize,
    )
    return text[1:-2] if in_flow else text[2:-1]
