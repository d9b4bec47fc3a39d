"""The paths of the current run. The adapter writes the settings files next to this file."""
import os
import sys

PROBE_DIRECTORY = os.path.dirname(os.path.abspath(__file__))


def read_setting(name):
    with open(os.path.join(PROBE_DIRECTORY, name), encoding="utf-8") as file:
        return file.read().split("\0")


ROOT, CHECKOUT, CACHE_DIRECTORY = read_setting("directories")
IS_COPY = ROOT != CHECKOUT
# True if an installed package pointed to the checkout and was redirected to the scratch copy.
IS_REDIRECTED = False


def is_within(directory, path):
    return (path + os.sep).startswith(directory + os.sep)


# An interpreter or a virtualenv may be inside the project.
_PREFIXES = [
    prefix for prefix in map(os.path.realpath, (sys.prefix, sys.base_prefix)) if is_within(CHECKOUT, prefix) and prefix != CHECKOUT
]


def is_installed(path):
    parts = path.split(os.sep)
    return "site-packages" in parts or "dist-packages" in parts or any(is_within(prefix, path) for prefix in _PREFIXES)


def is_in_root(path):
    return is_within(ROOT, path) and not is_installed(path)


def is_in_checkout(path):
    return is_within(CHECKOUT, path) and not is_installed(path)


def to_copy_path(path):
    return ROOT + path[len(CHECKOUT) :]


def to_checkout_path(path):
    return CHECKOUT + path[len(ROOT) :]
