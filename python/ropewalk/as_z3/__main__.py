"""Runs a Python program whose `z3` works on Ropewalk.

python -m ropewalk.as_z3 SCRIPT [ARGUMENTS]
python -m ropewalk.as_z3 -m MODULE [ARGUMENTS]
python -m ropewalk.as_z3 -c CODE [ARGUMENTS]
"""

import os
import runpy
import sys
from types import ModuleType

USAGE_ERROR = 2


def main() -> None:
    match sys.argv[1:]:
        case ["-m", module, *arguments]:
            sys.argv = [module, *arguments]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *arguments]:
            sys.argv = ["-c", *arguments]
            program = sys.modules["__main__"] = ModuleType("__main__")
            exec(code, vars(program))
        case ["-h" | "--help"]:
            print(__doc__, end="")
        case [script, *arguments] if os.path.exists(script):
            sys.argv = [script, *arguments]
            # Python puts a script's folder on the path, where it has put the working one for `-m`.
            if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
                sys.path[0] = os.path.dirname(os.path.realpath(script))
            runpy.run_path(script, run_name="__main__")
        case [script, *_] if not script.startswith("-"):
            print(f"ropewalk.as_z3: there is no file {script}", file=sys.stderr)
            sys.exit(USAGE_ERROR)
        case _:
            print(__doc__, end="", file=sys.stderr)
            sys.exit(USAGE_ERROR)


if __name__ == "__main__":
    main()
