"""ModelCallers: who sent a request, whether it may run, and what it is charged."""
