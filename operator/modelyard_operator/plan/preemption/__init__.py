"""Model preemption: puts idle models to sleep early, to free capacity for one that is waking or new."""
