"""The routes of image generation, which local and hosted models share, and meshes."""
