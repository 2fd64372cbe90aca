"""Takes out of the start of HELM's commands what no test is about."""

import gc
import sys
import types

import yaml

gc.set_threshold(50_000, 20, 20)  # Imports make many objects, and no garbage.

# The run specs for images import `datasets`, and with it pandas.
_IMAGES = "helm.benchmark.run_specs.vlm_run_specs"
sys.modules[_IMAGES] = types.ModuleType(_IMAGES)

# HELM reads its own YAML in pure Python.
yaml.SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
