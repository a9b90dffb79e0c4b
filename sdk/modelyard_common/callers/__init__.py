"""What callers are limited to and charged for, as the gateway, the operator and the pods all see it."""
