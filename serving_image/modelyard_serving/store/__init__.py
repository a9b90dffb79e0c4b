"""A model's folder: its files, record, checksums and confinement. The importer and the server both use it."""
