"""Optional packages. Under `./run` they are installed when they are first needed."""

import os
import subprocess
from importlib import invalidate_caches
from importlib.util import find_spec


def has_extra(extra: str, *modules: str) -> bool:
    """Whether the modules of one of the project's extras can be imported."""
    if not all(map(find_spec, modules)) and (script := os.environ.get("MOMENTUM_RUN")):
        subprocess.run([script, "--with", extra, "true"], env=os.environ, stdin=subprocess.DEVNULL, check=False)
        invalidate_caches()
    return all(map(find_spec, modules))
