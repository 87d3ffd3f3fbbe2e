#!/usr/bin/python3
"""Holds the public headers to the record of a release.

    api.py check INCLUDE RECORD    says what would break a program built against that release
    api.py write INCLUDE RECORD    says the same, and replaces the record

The record has one fact a line, as the compiler sees it on 64-bit Linux.
"""

import re
import sys
from pathlib import Path

from clang.cindex import CursorKind, Diagnostic, Index, TranslationUnit

NOT_CONSTANTS = re.compile(r"TRL_(API$|INIT$|VERSION)")


def spelled(kind) -> str:
    return re.sub(r"\b(struct|enum) ", "", kind.get_canonical().spelling)


def declarations(include: Path) -> list:
    text = "".join(f"#include <terrella/{h.name}>\n" for h in sorted(include.glob("terrella/*.h")))
    unit = Index.create().parse(
        "all.c", ["-std=c11", f"-I{include}"], [("all.c", text)],
        TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            sys.exit(str(diagnostic))
    return [d for d in unit.cursor.get_children()
            if d.location.file and Path(d.location.file.name).parent == include / "terrella"]


def facts_of(include: Path) -> dict[str, str]:
    found = declarations(include)
    facts = {f"function {d.spelling}": spelled(d.type)
             for d in found if d.kind == CursorKind.FUNCTION_DECL}
    handed_out = set(re.findall(r"(\w+) \*\*", " ".join(facts.values())))
    for d in found:
        if d.kind == CursorKind.MACRO_DEFINITION:
            words = [token.spelling for token in d.get_tokens()][1:]
            if words and not NOT_CONSTANTS.match(d.spelling):
                facts[f"macro {d.spelling}"] = " ".join(words)
        elif d.kind == CursorKind.TYPEDEF_DECL:
            facts[f"type {d.spelling}"] = spelled(d.type)
        elif d.kind == CursorKind.ENUM_DECL:
            facts.update({f"enum {e.spelling}": str(e.enum_value) for e in d.get_children()})
        elif d.kind == CursorKind.STRUCT_DECL and d.is_definition():
            fields = list(d.type.get_fields())
            grows = fields[0].spelling == "struct_size" or d.spelling in handed_out
            facts[f"struct {d.spelling}"] = f"{d.type.get_size()} bytes" + " or more" * grows
            for field in fields:
                start = field.get_field_offsetof() // 8
                facts[f"field {d.spelling}.{field.spelling}"] = (
                    f"{start} to {start + field.type.get_size()}, {spelled(field.type)}")
    return facts


def numbers(value: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", value)]


def may_become(key: str, old: str, new) -> bool:
    if key.endswith("._spare") or new == old:
        return True
    can_rise = old.endswith(" or more") or key.startswith("macro TRL_MAX_")
    return can_rise and new is not None and numbers(new) >= numbers(old)


def is_in_new_space(key: str, value: str, old: dict[str, str]) -> bool:
    """Padding is not new space, since an old program need not have zeroed it."""
    struct = key.split()[1].split(".")[0]
    if f"struct {struct}" not in old:
        return True
    start, end = numbers(value)[:2]
    spare = numbers(old.get(f"field {struct}._spare", "0 to 0"))
    return start >= numbers(old[f"struct {struct}"])[0] or spare[0] <= start and end <= spare[1]


def breaks(old: dict[str, str], new: dict[str, str]) -> list[str]:
    changed = [f"{key} was {value}, and is {new.get(key, 'gone')}"
               for key, value in old.items() if not may_become(key, value, new.get(key))]
    inserted = [f"{key} is new, and lies inside the released struct"
                for key, value in new.items()
                if key.startswith("field ") and key not in old and not is_in_new_space(key, value, old)]
    return changed + inserted


def main(action: str, include: str, record: str) -> bool:
    new = facts_of(Path(include).resolve())
    is_first_record = action == "write" and not Path(record).exists()
    lines = [] if is_first_record else Path(record).read_text().splitlines()
    broken = breaks(dict(line.split(": ", 1) for line in lines), new)
    for line in broken:
        print("Breaks the released API:", line)
    if action == "write":
        keys = sorted(new, key=lambda key: re.split(r"[ .]", key)[1].lower())
        Path(record).write_text("".join(f"{key}: {new[key]}\n" for key in keys))
    return action != "write" and bool(broken)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
