"""Times the Markdown reader beside markdown-it-py, in CPU time: starting up, and reading 2,000 rules."""

import gc
import subprocess
import sys
import time

from markdown_it import MarkdownIt

from ruleward.readers.prd.document import read_document

RUNS = 7
START = """
import re, sys, time, typing
start = time.process_time()
import markdown_it
middle = time.process_time()
from ruleward.readers.prd.document import read_document
read_document(sys.stdin.buffer.read())
print(middle - start, time.process_time() - middle)
"""


def main():
    documents = [document(range(first, first + 20)) for first in range(1, 2001, 20)]
    starts = [start_up(documents[0]) for _ in range(RUNS)]
    report("import, and 20 rules", min(ours for _, ours in starts), min(peer for peer, _ in starts))
    gc.disable()  # as the gate does
    parser = MarkdownIt()
    runs = [
        (seconds(read_document, documents), seconds(lambda data: parser.parse(data.decode()), documents))
        for _ in range(RUNS)
    ]
    report("2,000 rules", min(ours for ours, _ in runs), min(peer for _, peer in runs))


def document(numbers):
    rule = "- **REQ-{0:04}** The system MUST reject withdrawal type {0} when the amount exceeds {0}0 EUR.\n"
    return ("# Withdrawals\n\n" + "".join(map(rule.format, numbers))).encode()


def start_up(data):
    run = subprocess.run([sys.executable, "-c", START], input=data, capture_output=True, check=True)
    return tuple(map(float, run.stdout.split()))


def seconds(read, documents):
    start = time.process_time()
    for data in documents:
        read(data)
    return time.process_time() - start


def report(what, ours, peer):
    print(f"{what:22}{ours * 1000:5.0f} ms, markdown-it-py {peer * 1000:4.0f} ms: {ours / peer:.2f} times")


if __name__ == "__main__":
    main()
