"""HELM's commands spend a third of their start on reading their own YAML in pure Python. This lets libyaml do it."""

import yaml

yaml.SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
