"""Tries a grammar in a separate process, since a long chain of rules overflows llguidance's stack.

It reads the grammar from standard input. With the argument `convert`, it prints the grammar in Lark's syntax.
"""

import os
import resource
import sys
import threading

from llguidance import LLMatcher
from llguidance.gbnf_to_lark import any_to_lark

# A far smaller stack than the server's threads have, so that a grammar that passes here is safe there.
STACK_BYTES = 2**20
MAX_BYTES = 2**30
REFUSED = 3


def main() -> None:
    os.nice(10)
    text = sys.stdin.buffer.read().decode()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    if sys.argv[1:] == ["convert"]:
        try:
            sys.stdout.buffer.write(any_to_lark(text).encode())
        except Exception as error:
            sys.stdout.buffer.write(str(error).encode())
            sys.exit(REFUSED)
    else:
        threading.stack_size(STACK_BYTES)
        threading.Thread(target=LLMatcher.validate_grammar, args=(text,)).start()


if __name__ == "__main__":
    main()
