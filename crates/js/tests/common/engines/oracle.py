"""Answers requests with CPython's re. The protocol is in mod.rs."""

import re
import sys
import warnings


def answer(source: str, flags: str, subject: str, template: str) -> list[str]:
    options = re.NOFLAG
    for letter in flags:
        options |= re.RegexFlag[letter.upper()]
    try:
        pattern = re.compile(source, options)
    except (re.error, ValueError):
        return ["invalid"]
    found = pattern.search(subject)
    groups = [found[0], *found.groups("")] if found else []
    try:
        replaced = pattern.sub(template, subject).encode().hex()
    except (re.error, IndexError):
        replaced = "invalid"
    return [
        str(found.start() if found else -1),
        str(int(pattern.fullmatch(subject) is not None)),
        ",".join(group.encode().hex() for group in groups),
        replaced,
    ]


warnings.simplefilter("ignore")
for line in sys.stdin:
    try:
        print(*answer(*(bytes.fromhex(field).decode() for field in line[:-1].split("\t"))), sep="\t")
    except SystemError:
        print("crashed")
