"""Prevents stale bytecode of project files from running, and avoids recompiling everything in a scratch copy.

Python trusts a .pyc if its source has the same size and mtime, to the second. A ctime cannot be set back, so here a .pyc
must also be newer than the source's ctime. Installed packages keep Python's default rule, and so their caches.
"""
import _imp
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash

import rgr_paths as paths

HEADER_SIZE = 16
# Tests may replace these with fakes.
_open, _stat, _replace = open, os.stat, os.replace


def read_bytes(path):
    with _open(path, "rb") as file:
        return file.read()


def is_fresh(source, pyc):
    try:
        stats = _stat(source)
        stamps = (0, int(stats.st_mtime), stats.st_size)
        header = MAGIC_NUMBER + b"".join((stamp & 0xFFFFFFFF).to_bytes(4, "little") for stamp in stamps)
        return max(stats.st_ctime_ns, stats.st_mtime_ns) < _stat(pyc).st_mtime_ns and read_bytes(pyc).startswith(header)
    except OSError:
        return False


def load_from_checkout(path, text, get_pyc_path):
    """Returns the code that the checkout compiled from identical `text`, or None."""
    checkout_path = paths.to_checkout_path(path)
    if not paths.is_in_root(path) or not is_fresh(checkout_path, get_pyc_path(checkout_path)) or read_bytes(checkout_path) != text:
        return None
    code = marshal.loads(read_bytes(get_pyc_path(checkout_path))[HEADER_SIZE:])
    _imp._fix_co_filename(code, path)
    return code


def compile_cached(path, text, get_pyc_path, compile_source):
    """Returns the code for `path` in a scratch copy. `get_pyc_path` returns a file's .pyc path, which also identifies the compilation mode."""
    key = source_hash(os.fsencode("%s\0%s\0" % (get_pyc_path(path), sys.flags.optimize)) + text).hex()
    cache_path = os.path.join(paths.CACHE_DIRECTORY, key + ".code")
    try:
        return marshal.loads(read_bytes(cache_path))
    except OSError:
        pass
    code = load_from_checkout(path, text, get_pyc_path)
    if code is None:
        code = compile_source()
        temp_path = "%s.%d.%d" % (cache_path, os.getpid(), id(code))
        try:
            with _open(temp_path, "wb") as file:
                file.write(marshal.dumps(code))
            _replace(temp_path, cache_path)
        except OSError:
            pass  # A test may have dropped its privileges. The only cost is a cache miss.
    return code


def install():
    original_get_code, original_get_data, original_compile = SourceFileLoader.get_code, SourceFileLoader.get_data, SourceFileLoader.source_to_code

    def get_code(self, name):
        if paths.IS_COPY and paths.is_in_checkout(str(self.path)):
            raise RuntimeError("rgr: a run in a scratch copy tried to import %s from the checkout" % self.path)
        return original_get_code(self, name)

    def get_data(self, path):
        source = str(self.path)
        if str(path).endswith(".pyc") and path != source and paths.is_in_root(source) and not is_fresh(source, path):
            raise FileNotFoundError(path)
        return original_get_data(self, path)

    def source_to_code(self, data, path, *args, **options):
        def compile_source():
            return original_compile(self, data, path, *args, **options)

        is_plain = isinstance(data, bytes) and isinstance(path, str) and not options
        is_cacheable = is_plain and (paths.is_in_root(path) or paths.is_installed(path))
        return compile_cached(path, data, cache_from_source, compile_source) if is_cacheable else compile_source()

    SourceFileLoader.get_data = get_data
    if paths.IS_COPY:
        SourceFileLoader.get_code = get_code
        SourceFileLoader.source_to_code = source_to_code


def install_in_pytest(rewrite):
    """pytest compiles test files itself, and has its own cache."""
    original_read_pyc, original_rewrite = rewrite._read_pyc, rewrite._rewrite_test

    def read_pyc(source, pyc, *args):
        return None if paths.is_in_root(str(source)) and not is_fresh(source, pyc) else original_read_pyc(source, pyc, *args)

    def rewrite_test(source, config):
        def get_pyc_path(path):
            file = type(source)(path)
            return rewrite.get_cache_dir(file) / (file.stem + rewrite.PYC_TAIL)

        return _stat(source), compile_cached(str(source), read_bytes(source), get_pyc_path, lambda: original_rewrite(source, config)[1])

    rewrite._read_pyc = read_pyc
    if paths.IS_COPY:
        rewrite._rewrite_test = rewrite_test
