"""Runs as `sitecustomize` in every Python process of a test run. Redirects the checkout's installs to a scratch copy."""
import os
import sys

PROBE_DIRECTORY = os.path.dirname(os.path.abspath(__file__))


def find_non_editable_modules():
    """Maps each root module that `pip install .` copied from the checkout to its directory in the scratch copy."""
    module_directories = {}
    for site in (entry for entry in sys.path if paths.is_installed(entry) and os.path.isdir(entry)):
        for info in (os.path.join(site, name) for name in os.listdir(site) if name.endswith(".dist-info")):
            directory = get_source_directory(info)
            if not directory or not paths.is_in_checkout(directory):
                continue
            with open(os.path.join(info, "RECORD"), encoding="utf-8") as record:
                top_level_names = {line.split(",")[0].split("/")[0] for line in record}
            for package_root in (directory, os.path.join(directory, "src")):
                for top_name in top_level_names - {"", "..", "__pycache__"}:
                    if os.path.exists(os.path.join(package_root, top_name)):
                        module_directories[os.path.splitext(top_name)[0]] = paths.to_copy_path(package_root)
    return module_directories


def get_source_directory(info):
    try:
        with open(os.path.join(info, "direct_url.json"), encoding="utf-8") as origin:
            text = origin.read()
    except OSError:
        return None
    if "dir_info" not in text or '"editable":true' in text.replace(" ", ""):
        return None
    import json
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    return os.path.realpath(url2pathname(urlparse(json.loads(text)["url"]).path))


class ScratchCopyFinder:
    """Resolves the given modules only from the scratch copy."""

    def __init__(self, module_directories):
        self.module_directories = module_directories

    def find_spec(self, name, path=None, target=None):
        if name not in self.module_directories:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, [self.module_directories[name]])
        if spec is None:
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        return spec


def redirect_to_copy():
    """Returns whether any import path pointed to the checkout."""
    redirected = []

    def redirect_path(path):
        redirected.append(paths.is_in_checkout(os.path.realpath(path)) and not paths.is_within(paths.ROOT, path))
        return paths.to_copy_path(os.path.realpath(path)) if redirected[-1] else path

    sys.path[:] = [entry and redirect_path(entry) for entry in sys.path]
    for name, module in list(sys.modules.items()):
        # setuptools' finder for an editable install.
        if name.startswith("__editable__"):
            module.MAPPING.update({key: redirect_path(path) for key, path in module.MAPPING.items()})
            for locations in getattr(module, "NAMESPACES", {}).values():
                locations[:] = map(redirect_path, locations)
        # The finder of hatchling and pdm, which assumes that its files exist.
        elif name == "editables.redirector":
            finder = module.RedirectingFinder
            targets = {key: redirect_path(path) for key, path in finder._redirections.items()}
            finder._redirections = {key: path for key, path in targets.items() if os.path.exists(path)}
    module_directories = find_non_editable_modules()
    if module_directories:
        sys.meta_path.insert(0, ScratchCopyFinder(module_directories))
    return any(redirected) or bool(module_directories)


def run_shadowed_sitecustomize():
    """The user or the system may have a `sitecustomize` too."""
    from importlib.machinery import PathFinder

    later_entries = sys.path[sys.path.index(PROBE_DIRECTORY) + 1 :] if PROBE_DIRECTORY in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in later_entries if entry != PROBE_DIRECTORY])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if sys.version_info >= (3, 7):
    import rgr_bytecode
    import rgr_paths as paths

    rgr_bytecode.install()
    paths.IS_REDIRECTED = paths.IS_COPY and redirect_to_copy()
    run_shadowed_sitecustomize()
    if os.path.exists(os.path.join(PROBE_DIRECTORY, "rgr_coverage.py")):
        import rgr_coverage

        rgr_coverage.start_coverage()
