"""The ABI guard: what include/voxcue.h promises, one fact a line, against the facts on record in abi-1.txt.

A field's position and type fix its offset, so the facts fix every layout. After an addition to the header, run this
file to record it. It refuses to record a change that would break programs built against libvoxcue.so.1.
"""

import re
import sys
from pathlib import Path

RECORD = Path(__file__).with_name("abi-1.txt")
HEADER = Path(__file__).parents[2] / "include" / "voxcue.h"


def declarations(header: str) -> str:
    return re.sub(r"//.*", "", header)


def split_declarator(declarator: str) -> tuple[str, str]:
    """The type and the name: `const char *set` gives `const char *` and `set`."""
    match = re.fullmatch(r"(.*?)(\w+)(\[\w+\])?", " ".join(declarator.split()))
    assert match, declarator
    return (match[1].strip() + (match[3] or "")) or match[2], match[2]


def structs(header: str) -> dict[str, list[tuple[str, str]]]:
    found = re.findall(r"typedef struct (\w+) \{(.*?)\}", declarations(header), re.DOTALL)
    return {name: [split_declarator(field) for field in body.split(";")[:-1]] for name, body in found}


def signatures(header: str) -> dict[str, str]:
    """Functions and callback types, without the parameters' names."""
    found = re.findall(r"^([\w *]+?)(voxcue_\w+|\(\*voxcue_\w+\))\((.*?)\);", declarations(header), re.M | re.S)
    return {
        name: f"{result.strip()} ({', '.join(split_declarator(each)[0] for each in parameters.split(','))})"
        for result, name, parameters in found
    }


def facts(header: str) -> set[str]:
    code = declarations(header)
    found = {f"constant {name} = {value}" for name, value in re.findall(r"^#define (\w+) (.+)", code, re.M)}
    found |= {f"type {name} = {kind}" for kind, name in re.findall(r"^typedef (\w+) (\w+);", code, re.M)}
    found |= {f"function {name}: {signature}" for name, signature in signatures(header).items()}
    for struct, fields in structs(header).items():
        for index, (kind, name) in enumerate(fields):
            found.add(f"struct {struct} field {index:02}: {kind} {name}")
        if fields[0][1] != "struct_size":
            found.add(f"struct {struct} has {len(fields)} fields and cannot grow")
    return found


def broken(header: str, record: set[str]) -> list[str]:
    """The recorded facts that no longer hold. A field called `reserved` may be given a name."""
    now = facts(header)
    slots = {fact.rpartition(" ")[0] + " reserved" for fact in now}
    return sorted(record - now - slots)


def recorded() -> set[str]:
    return set(RECORD.read_text().splitlines())


if __name__ == "__main__":
    if lost := broken(HEADER.read_text(), recorded()):
        sys.exit("This breaks the ABI, so it needs a new soname and a new record:\n  " + "\n  ".join(lost))
    RECORD.write_text("".join(f"{fact}\n" for fact in sorted(facts(HEADER.read_text()))))
