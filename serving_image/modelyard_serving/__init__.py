"""What runs in the pods: the model server, its task apps and engines, and the importer."""

from modelyard_serving import old_imports

old_imports.install()
