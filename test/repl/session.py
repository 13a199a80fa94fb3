"""session.py COMMAND...: types each line of stdin at a Julia prompt, and prints what comes back."""
import os
import pty
import re
import sys

lines = sys.stdin.read().splitlines()
pid, terminal = pty.fork()
if pid == 0:
    os.execvpe(sys.argv[1], sys.argv[1:], {**os.environ, "TERM": "xterm"})


def read_until(pattern):
    seen = b""
    while not re.search(pattern, seen, re.S):
        seen += os.read(terminal, 65536)
    return re.sub(rb"\x1b\[[0-9;?]*[A-Za-z]|\r", b"", seen).decode(errors="replace")


# The REPL leaves bracketed paste on while it waits for a line.
read_until(rb"julia> ")
for line in lines:
    os.write(terminal, line.encode() + b"\r")
    print(read_until(rb"\x1b\[\?2004l.*\x1b\[\?2004h"))
os.write(terminal, b"\x04")
try:
    read_until(rb"(?!)")
except OSError:
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
