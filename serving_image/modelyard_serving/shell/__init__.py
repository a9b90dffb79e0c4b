"""What all task apps share: probes, limits, cancellation, metrics, errors and draining."""
