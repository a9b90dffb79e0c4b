"""The gateway: one endpoint for all models. It holds requests while a model wakes."""
