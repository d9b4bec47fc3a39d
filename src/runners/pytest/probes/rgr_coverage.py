"""Measures each Python process of a test run with the project's coverage.py. As a script, it combines their data."""
import os
import sys

PROBE_DIRECTORY = os.path.dirname(os.path.abspath(__file__))
CONFIG_FILE = os.path.join(PROBE_DIRECTORY, "coverage.ini")


def get_concurrency(coverage):
    """The only project setting that is honoured: without it, lines after a greenlet switch are not recorded."""
    try:
        configured = coverage.Coverage().get_option("run:concurrency")
    except Exception:
        configured = None
    return sorted({"multiprocessing", *(configured or ["thread"])})


def start_coverage():
    try:
        import coverage
    except ImportError:
        return
    # The default core, sysmon, records no jump into a function, so a call of a one-line function would be missed.
    os.environ["COVERAGE_CORE"] = "ctrace"
    coverage.Coverage(config_file=CONFIG_FILE, auto_data=True, concurrency=get_concurrency(coverage)).start()


def report_interpreter():
    """Tells rgr which interpreter runs pytest, and exits immediately if it lacks coverage.py."""
    can_measure = hasattr(sys.modules.get("coverage"), "Coverage")
    with open(os.path.join(PROBE_DIRECTORY, "python-with-coverage" if can_measure else "python-without-coverage"), "w", encoding="utf-8") as marker:
        marker.write(sys.executable)
    if not can_measure:
        os._exit(1)


def format_one_line_functions(name, arcs):
    """Yields lcov records. A one-line function's line runs at definition, so only an arc into or out of it shows a call."""
    import ast

    try:
        with open(name, "rb") as source:
            nodes = list(ast.walk(ast.parse(source.read())))
    except (SyntaxError, ValueError):
        return
    for node in nodes:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and node.body[0].lineno == node.lineno:
            line, edge = node.lineno, -min(part.lineno for part in [node, *node.decorator_list])
            # The module itself is entered from -1.
            called = (line, edge) in arcs or (edge != -1 and (edge, line) in arcs)
            yield "FN:%d,%d\nFNDA:%d,%d\n" % (line, line, called, line)


def write_report(root, outfile):
    import coverage

    combined = coverage.Coverage(config_file=CONFIG_FILE)
    combined.combine()
    files = [name for name in combined.get_data().measured_files() if name.startswith(root + os.sep) and os.path.isfile(name)]
    if files:
        combined.xml_report(files, outfile=outfile, ignore_errors=True)
        with open(outfile + ".info", "w", encoding="utf-8") as calls:
            for name in files:
                counts = "".join(format_one_line_functions(name, set(combined.get_data().arcs(name) or [])))
                if counts:
                    calls.write("SF:%s\n%send_of_record\n" % (name, counts))


if __name__ == "__main__":
    write_report(*sys.argv[1:])
