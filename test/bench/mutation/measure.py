"""Runs a command, and writes its CPU seconds to a file. Unlike `time`, it includes orphaned and killed descendants."""
import ctypes
import os
import resource
import subprocess
import sys
import time

PR_SET_CHILD_SUBREAPER = 36

ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
output_path, *argv = sys.argv[1:]
start_time = time.monotonic()
subprocess.run(argv, check=False)
wall_seconds = time.monotonic() - start_time
try:
    while os.waitpid(-1, os.WNOHANG)[0]:
        pass
except ChildProcessError:
    pass
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
with open(output_path, "w", encoding="utf-8") as output:
    output.write(f'{{"wall": {wall_seconds}, "cpu": {usage.ru_utime + usage.ru_stime}}}')
