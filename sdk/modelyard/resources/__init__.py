"""ModelImport and ModelDeployment, from which the CRDs and their reference page are generated."""
