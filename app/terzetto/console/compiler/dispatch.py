"""Gives each case of an interpreter's `match` its own jump to the next case.

That saves a jump for each instruction, and the host can predict each case's successor separately.
LLVM copies the jump only if no range check comes before it, so the `match` must list every value.
"""

import re

_FEWEST_CASES = 16

# In LLVM's text, a switch on a byte: its value, its default's label and its cases.
_SWITCH = re.compile(r"switch i8 (\S+), label %(\S+) \[\n((?: +i8 .*\n)+) +\].*")
_CASE = re.compile(r"i8 (-?\d+),")


def list_every_case(module: str) -> str:
    """Rewrite each long switch on a byte, so that the values of its default are cases too."""

    def complete(switch: re.Match[str]) -> str:
        value, default, cases = switch.groups()
        listed = set(map(int, _CASE.findall(cases)))
        # A block that starts with a phi would have to name each new way into it.
        has_phi = re.search(rf"\n{re.escape(default)}:.*\n.* = phi ", module)
        if len(listed) < _FEWEST_CASES or has_phi:
            return switch[0]
        others = "".join(f"i8 {n}, label %{default}\n" for n in range(-128, 128) if n not in listed)
        never = f"never.{switch.start()}"
        return f"switch i8 {value}, label %{never} [\n{cases}{others}]\n{never}:\nunreachable"

    return _SWITCH.sub(complete, module)
