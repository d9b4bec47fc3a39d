"""Writes the events of a pytest run to a journal of JSON lines. xdist workers share the journal.

PYTEST_DONT_REWRITE
"""
import os
import sys
import traceback
from json import dumps
from os import write
from pathlib import PurePath

import pytest
import rgr_bytecode
import rgr_paths as paths
from _pytest.assertion import rewrite

MAX_MESSAGE_LENGTH = 4000
MAX_FRAMES = 200
# Options that addopts may enable and that would stop the run early, wait for input, or make a test pass with any code.
DISABLED_OPTIONS = "maxfail lf stepwise stepwise_skip usepdb trace looponfail update_snapshots snapshot_update force_regen regen_all"

JOURNAL = os.open(os.path.join(paths.PROBE_DIRECTORY, "journal"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
SELECTED_FILES = set(filter(None, paths.read_setting("files")))
UNCONFIRMED_FILES = set(paths.read_setting("unconfirmed"))
DESELECTED_TESTS = set(filter(None, paths.read_setting("deselected")))


def record_event(event, **fields):
    write(JOURNAL, (dumps(dict(fields, event=event)) + "\n").encode())


def serialize_error(error):
    while type(error).__name__ in ("CollectError", "ConftestImportFailure") and error.__cause__:
        error = error.__cause__
    frames = [(frame.f_code.co_filename, line or 0) for frame, line in traceback.walk_tb(error.__traceback__)]
    try:
        message = str(error)
    except Exception:
        message = "(str() of the exception failed)"
    return {
        "types": [kind.__name__ for kind in type(error).__mro__],
        "message": message[:MAX_MESSAGE_LENGTH],
        "module": error.name if isinstance(error, ImportError) else None,
        "frames": frames[::-1][:MAX_FRAMES],
    }


def get_node_path(node):
    return str(getattr(node, "path", None) or node.fspath)


def get_titles(item):
    chain = item.listchain()
    files = [index for index, node in enumerate(chain) if isinstance(node, pytest.File)]
    return [node.name for node in chain[files[-1] + 1 if files else -1 :] if node.name != "()"]


class RunState:
    started = False
    is_xdist_controller = False


rgr_bytecode.install_in_pytest(rewrite)
if paths.IS_REDIRECTED:
    import rgr_children

    rgr_children.install()
if "rgr_coverage" in sys.modules:
    sys.modules["rgr_coverage"].report_interpreter()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    # A coverage threshold would fail every partial run.
    if getattr(early_config.known_args_namespace, "cov_source", None):
        early_config.known_args_namespace.no_cov = True
        args.append("--no-cov")
    raised = (yield).excinfo
    if raised and type(raised[1]).__name__ == "ConftestImportFailure":
        record_event("startupFailed", path=os.path.dirname(str(raised[1].path)), error=serialize_error(raised[1]))


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    config.option.continue_on_collection_errors = True
    for name in DISABLED_OPTIONS.split():
        if getattr(config.option, name, None):
            setattr(config.option, name, False)
    if os.environ.pop("RGR_FAIL_FAST", None):
        config.option.maxfail = 1


def is_excluded(config, argument):
    """pytest treats every file argument as a test file, even a helper that it would not discover by itself."""
    path = os.path.abspath(argument)
    has_doctests = not path.endswith(".py") or getattr(config.option, "doctestmodules", False)
    patterns = config.getini("python_files")
    return path in UNCONFIRMED_FILES and not has_doctests and not any(PurePath(path).match(pattern) for pattern in patterns)


def pytest_sessionstart(session):
    session.config.args[:] = [argument for argument in session.config.args if not is_excluded(session.config, argument)]
    # xdist's controller collects nothing, and only forwards its workers' reports.
    RunState.is_xdist_controller = session.config.pluginmanager.hasplugin("dsession")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # A path in addopts adds to the files that were selected.
    if SELECTED_FILES:
        items[:] = [item for item in items if os.path.normpath(get_node_path(item)) in SELECTED_FILES]
    if DESELECTED_TESTS:
        items[:] = [item for item in items if "%s::%s" % (get_node_path(item), " > ".join(get_titles(item))) not in DESELECTED_TESTS]


def pytest_collection_finish(session):
    for item in session.items:
        declaring_file, line, _ = item.reportinfo()
        is_declared_in_file = str(declaring_file) == get_node_path(item) and line is not None and line >= 0
        record_event("collected", id=item.nodeid, path=get_node_path(item), titles=get_titles(item), line=line + 1 if is_declared_in_file else None)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtestloop():
    RunState.started = True
    yield


def pytest_exception_interact(node, call):
    if call.when == "collect":
        raised = call.excinfo.value
        is_conftest = type(raised).__name__ == "ConftestImportFailure"
        record_event("collectionFailed", path=os.path.dirname(str(raised.path)) if is_conftest else get_node_path(node), error=serialize_error(raised))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    # Some plugins that retry hide the failed attempts' reports, but each attempt is set up.
    if call.when == "setup":
        record_event("attempt", id=item.nodeid)
    if call.excinfo:
        report.rgr_error = serialize_error(call.excinfo.value)


def pytest_runtest_logreport(report):
    if RunState.is_xdist_controller:
        return
    error = None
    if report.failed:
        fallback_error = {"types": ["Failed"], "message": str(report.longrepr)[:MAX_MESSAGE_LENGTH], "frames": []}
        error = getattr(report, "rgr_error", fallback_error)
    record_event("phase", id=report.nodeid, when=report.when, outcome=report.outcome, xfail=hasattr(report, "wasxfail"), subtest=hasattr(report, "context"), error=error)


def pytest_sessionfinish(session, exitstatus):
    crashed = exitstatus in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.INTERRUPTED)
    if RunState.started and not crashed and not hasattr(session.config, "workerinput"):
        record_event("end")
