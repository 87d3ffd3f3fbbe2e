"""Reads the manual."""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^ *```$", re.M | re.S)


@dataclass
class Snippet:
    place: str
    language: str
    text: str


def place_of(page, text, match):
    return f"{page.relative_to(SOURCE)}:{text.count(chr(10), 0, match.start()) + 1}"


def blocks():
    for page in PAGES:
        text = page.read_text()
        for match in FENCE.finditer(text):
            yield Snippet(place_of(page, text, match), match[2], match[3])


def prose(page):
    """The page with its blocks blanked, so that lines keep their numbers."""
    return FENCE.sub(lambda match: "\n" * match[0].count("\n"), page.read_text())


def in_prose(pattern):
    for page in PAGES:
        text = prose(page)
        for match in re.finditer(pattern, text):
            yield page, place_of(page, text, match), match[1]


def spans():
    for _, place, text in in_prose(r"`([^`]+)`"):
        yield Snippet(place, "sh", " ".join(text.replace("\\|", "|").split()))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
