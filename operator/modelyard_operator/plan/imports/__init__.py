"""The steps of a ModelImport: inspect, download, serve, repair and report."""
