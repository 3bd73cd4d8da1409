"""The opt-out lane: it reads only consent, and can only block. `operations/opt_outs.py` runs it."""
