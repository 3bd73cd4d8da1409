"""A seeded simulation: the real engine on a fake clock, with people, faults and rival workers.

    python -m tajo_pipelines_tests.simulation --seeds 0 1000    a range
    python -m tajo_pipelines_tests.simulation --seeds 17        one seed, with its trace

story.py, people.py, commands.py, stoppages.py and weather.py decide what happens. oracle.py, opt_outs.py,
audience.py, erasures.py and versions.py judge each call, waiting.py and unread.py each tick, silence.py each
round, and ending.py, with bars.py, the end state. With --lists, --commerce, --rewrite or --priority, it plays
the story of that name instead.
"""
