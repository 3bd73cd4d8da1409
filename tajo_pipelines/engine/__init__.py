"""What every run shares, whatever it syncs: lease, attempts, scan and delivery."""
