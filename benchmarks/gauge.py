"""`python gauge.py COMMAND...` runs a command and prints the peak megabytes of its largest process.

A child's peak starts at its parent's, so the parent must be a process as small as this one.
"""

import resource
import subprocess
import sys

if __name__ == "__main__":
    status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(peak >> (20 if sys.platform == "darwin" else 10))
    sys.exit(status)
