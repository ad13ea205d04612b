"""Runs a file as `python -m` would, with the working folder as its package. Arguments: the file, then its own."""

import os
import runpy
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location

PACKAGE = "solution_package"

del sys.argv[0]
root = os.getcwd()
if os.path.exists("__init__.py"):
    spec = spec_from_file_location(PACKAGE, os.path.join(root, "__init__.py"))
else:
    spec = ModuleSpec(PACKAGE, None, is_package=True)
assert spec is not None
spec.submodule_search_locations = [root]
package = sys.modules[PACKAGE] = module_from_spec(spec)
if spec.loader is not None:
    spec.loader.exec_module(package)
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
runpy.run_module(".".join([PACKAGE, *sys.argv[0].rpartition(".")[0].split("/")]), run_name="__main__", alter_sys=True)
