"""The steps of a ModelImport: inspect, download, relocate, repair and report."""
