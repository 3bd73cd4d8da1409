"""What every run shares, whatever it syncs: reading, the delivery loop, the lease and recovery."""
