"""Keeps a test's child processes in the scratch copy. One without PYTHONPATH would import the checkout's source."""
import os
import subprocess
import sys

import rgr_paths as paths

# Maps each flag that ignores PYTHONPATH to flags with its other effects.
ISOLATION_FLAGS = {"-E": [], "-I": ["-s", "-P"] if sys.version_info >= (3, 11) else ["-s"]}


def replace_isolation_flag(argv, env):
    """Returns an equivalent (argv, env) that removes the PYTHON* variables instead of ignoring them."""
    if not isinstance(argv, (list, tuple)) or len(argv) < 2 or str(argv[0]) != sys.executable or argv[1] not in ISOLATION_FLAGS:
        return argv, env
    return [argv[0], *ISOLATION_FLAGS[argv[1]], *argv[2:]], {name: value for name, value in env.items() if not name.startswith("PYTHON")}


def install():
    original_execute_child = subprocess.Popen._execute_child
    env_index = original_execute_child.__code__.co_varnames.index("env") - 2

    def execute_child(self, argv, *args):
        child_env = os.environ if args[env_index] is None else args[env_index]
        argv, env = replace_isolation_flag(argv, {os.fsdecode(name): os.fsdecode(value) for name, value in child_env.items()})
        other_entries = [entry for entry in env.get("PYTHONPATH", "").split(os.pathsep) if entry not in ("", paths.PROBE_DIRECTORY)]
        env.update(PYTHONPATH=os.pathsep.join([paths.PROBE_DIRECTORY] + other_entries), PYTHONDONTWRITEBYTECODE="1")
        return original_execute_child(self, argv, *args[:env_index], env, *args[env_index + 1 :])

    subprocess.Popen._execute_child = execute_child
