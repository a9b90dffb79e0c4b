"""What runs in the pods: the model server, its task apps and engines, and the importer."""
