"""ModelImport, ModelDeployment and ModelRoute, from which the CRDs and their reference are generated."""
