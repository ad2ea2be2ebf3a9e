"""usage: on_terminal.py COMMAND...

Runs the command with a pseudo-terminal for all three standard streams, and copies what it shows.
"""

import contextlib
import os
import subprocess
import sys


def main(command: list[str]) -> int:
    screen, terminal = os.openpty()
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        # Linux reports the end of a terminal's output as an error.
        with contextlib.suppress(OSError):
            while shown := os.read(screen, 4096):
                sys.stdout.buffer.write(shown)
    return process.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
