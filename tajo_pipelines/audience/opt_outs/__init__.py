"""The opt-out lane: it reads only consent, and can only block. `runs/opt_outs.py` runs it."""
