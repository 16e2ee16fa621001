#!python
"""The `moulage` command. It finds the package's program without the wait of importing NumPy."""

import os
import signal
import sys
from importlib.util import find_spec

package = find_spec("moulage")
assert package and package.origin
signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and a program inherits that.
os.execv(os.path.join(os.path.dirname(package.origin), "bin/moulage"), ["moulage", *sys.argv[1:]])
