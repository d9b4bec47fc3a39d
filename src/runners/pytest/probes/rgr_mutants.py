"""Serves rgr's requests to run tests on a mutant. Each run is a fork of a process that has collected the tests.

A mutant of code that runs on import needs a reloading request, which forks before any conftest.py is loaded.

PYTEST_DONT_REWRITE
"""
import gc
import os
import re
import sys
import threading
from os import write
from time import monotonic, sleep

import pytest
import rgr_pytest

# After this long without a request, rgr is assumed to have been killed.
MAX_IDLE_SECONDS = 600
JOURNAL = os.open(os.environ.pop("RGR_JOURNAL"), os.O_WRONLY | os.O_APPEND)
REQUEST_FILE = os.environ.pop("RGR_REQUEST")
SWITCH_STATE = sys.__dict__.setdefault("_rgr_mutants", {})
BROKEN_FILES = set()


class Run:
    fails_fast = False
    # Maps each file to its selected test ids, which are empty to select all.
    selections = None
    warm_up_files = []
    outcome = None
    completion_writer = None


def format_field(value):
    return re.sub(r"[\t\r\n]", " ", str(value))


def record(*fields):
    write(JOURNAL, ("\t".join(map(format_field, fields)) + "\n").encode("utf-8", "replace"))


def record_error(error):
    while error.__cause__ and not isinstance(error, SyntaxError):
        error = error.__cause__
    if isinstance(error, SyntaxError):
        record("invalid", "%s:%s" % (error.filename, error.lineno))
    record("error")


def fork_for_each_request(request_file, collector_pid=None):
    """Returns only in a child process, which must exit with code 0 after a complete run."""
    gc.freeze()
    while True:
        idle_since = monotonic()
        while not os.path.exists(request_file):
            idle_seconds = monotonic() - idle_since
            if os.waitpid(collector_pid, os.WNOHANG)[0] if collector_pid else idle_seconds > MAX_IDLE_SECONDS:
                os._exit(1)
            sleep(min(0.02, 0.0005 + idle_seconds / 20))
        with open(request_file, encoding="utf-8") as request:
            (flag, *Run.warm_up_files), *lines = [line.split("\t") for line in request.read().split("\n")]
        Run.fails_fast, Run.selections = flag == "1", {file: set(ids) for file, *ids in lines}
        completion_reader, Run.completion_writer = os.pipe()
        pid = os.fork()
        if pid == 0:
            return SWITCH_STATE.clear()
        os.close(Run.completion_writer)
        os.waitpid(pid, 0)
        os.set_blocking(completion_reader, False)
        # A test can exit the process with any code.
        if os.read(completion_reader, 1) != b"1":
            os._exit(1)
        os.close(completion_reader)
        os.remove(request_file)


def finish_run():
    write(Run.completion_writer, b"1")
    os._exit(0)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    if early_config.pluginmanager.hasplugin("xdist"):
        args.append("-n0")
    args.append("--tb=native")
    record("reloadable")
    SWITCH_STATE.clear()
    collector_pid = os.fork()
    if collector_pid:
        fork_for_each_request(REQUEST_FILE + "-reload", collector_pid)
    raised = (yield).excinfo
    if raised:
        record_error(raised[1])
        if Run.selections:
            finish_run()


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session):
    if Run.selections:
        session.config.args[:] = dict.fromkeys([*Run.warm_up_files, *Run.selections])


def pytest_exception_interact(node, call):
    if call.when == "collect":
        record_error(call.excinfo.value)
        # Every request for the file then fails too.
        record("file", rgr_pytest.get_node_path(node))
        BROKEN_FILES.add(rgr_pytest.get_node_path(node))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    report = (yield).get_result()
    if call.when == "setup":
        Run.outcome = "skipped"
    if report.failed:
        Run.outcome = "failed"
    elif Run.outcome != "failed" and call.when == "call" and (report.passed or hasattr(report, "wasxfail")):
        Run.outcome = "passed"


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    items_by_file = {}
    for item in session.items:
        items_by_file.setdefault(rgr_pytest.get_node_path(item), []).append(item)
    for plugin in (rgr_pytest, session.config.pluginmanager.getplugin("terminalreporter")):
        session.config.pluginmanager.unregister(plugin)
    if not Run.selections:
        # A fork has only the calling thread.
        if threading.active_count() > 1:
            os._exit(1)
        for file in items_by_file:
            record("file", file)
        os.remove(REQUEST_FILE)
        fork_for_each_request(REQUEST_FILE)
    if BROKEN_FILES.intersection(Run.selections):
        record("error")
    items = [
        item
        for file, ids in Run.selections.items()
        for item in items_by_file.get(file, [])
        if not ids or format_field(item.nodeid) in ids
    ]
    for file in Run.warm_up_files if items else []:
        for item in items_by_file.get(file, [])[:1]:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=items[0])
    for item, next_item in zip(items, items[1:] + [None]):
        record("start", item.nodeid)
        # Only a trace needs the switches again for each test. Key 0 is the selected mutant.
        for switch_id in [] if Run.fails_fast else list(SWITCH_STATE):
            if switch_id:
                del SWITCH_STATE[switch_id]
        start_time = monotonic()
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=next_item)
        record(Run.outcome, item.nodeid, 1000 * (monotonic() - start_time), " > ".join(rgr_pytest.get_titles(item)))
        if Run.outcome == "failed" and Run.fails_fast:
            session._setupstate.teardown_exact(None)
            break
    finish_run()
