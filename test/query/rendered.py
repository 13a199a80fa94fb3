"""Reads a rendered comment, and prints its text: a line for each block, with tabs before cells.

It fails on an element that jlt does not write, and on text outside code that GitHub would go on to
turn into a mention, a reference, an emoji or a formula.
"""
import re
import sys
from html.parser import HTMLParser

BLOCKS = {"h4", "p", "li", "tr", "summary", "pre"}
OTHERS = {"ul", "blockquote", "details", "table", "thead", "tbody", "th", "td", "code", "strong", "em"}
LIVE = re.compile(r"[@#$]|:\S+:|GH-\d|\b[0-9a-f]{7,}\b|www\.\S|://")


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open, self.lines = [], []

    def handle_starttag(self, tag, attributes):
        assert tag in BLOCKS | OTHERS, tag
        assert all(name in ("align", "class") for name, _ in attributes), attributes
        if tag in BLOCKS and "li" not in self.open:
            self.lines.append(tag + ": ")
        elif tag in ("th", "td"):
            self.lines[-1] += "\t"
        self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_comment(self, data):
        raise AssertionError(data)

    def handle_data(self, data):
        assert "code" in self.open or not LIVE.search(data), data
        assert "em" not in self.open or data.endswith(("fit a comment", "fit a comment.")), data
        if data != "\n":
            self.lines[-1] += data.replace("\xa0", " ")


sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8")
reader = Reader()
reader.feed(sys.stdin.read())
reader.close()
assert not reader.open, reader.open
print("".join(line + "\n" for line in reader.lines), end="")
