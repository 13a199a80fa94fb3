"""Prints each relative link in the given Markdown files that leads to no file or no heading.

cmark-gfm renders the files, and headings get the anchors that GitHub gives them.
"""
import functools
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.links, self.anchors, self.heading = [], set(), None

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag in HEADINGS:
            self.heading = ""

    def handle_data(self, data):
        if self.heading is not None:
            self.heading += data

    def handle_endtag(self, tag):
        if tag not in HEADINGS:
            return
        anchor = first = re.sub(r"[^\w -]", "", self.heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in self.anchors:
            repeats += 1
            anchor = f"{first}-{repeats}"
        self.anchors.add(anchor)
        self.heading = None


@functools.cache
def read(path):
    page = Page()
    command = ["cmark-gfm", "--unsafe", "--extension", "table", path]
    page.feed(subprocess.check_output(command, encoding="utf-8"))
    return page


def faults(path):
    for link in read(path.resolve()).links:
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = (path.parent / unquote(url.path) if url.path else path).resolve()
        if not target.exists():
            yield f"{path}: {link}: no such file"
        elif url.fragment and target.suffix == ".md":
            if unquote(url.fragment) not in read(target).anchors:
                yield f"{path}: {link}: no such heading"


found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
for fault in found:
    print(fault)
sys.exit(1 if found else 0)
