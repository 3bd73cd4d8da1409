from datetime import timedelta
from functools import partial

from .shared_clock import SharedClock


def note_each(clock, notes, name, seconds):
    began = clock.now()
    try:
        while True:
            clock.sleep(seconds)
            notes.append((name, (clock.now() - began).total_seconds()))
    finally:
        notes.append((name, "ended"))


def test_threads_take_turns_by_time_and_end_when_the_clock_stops():
    clock, notes = SharedClock(), []
    began = clock.now()
    for name, seconds in (("quick", 2), ("slow", 3)):
        clock.start(name, partial(note_each, clock, notes, name, seconds))
    clock.sleep(7)
    assert notes == [("quick", 2), ("slow", 3), ("quick", 4), ("slow", 6), ("quick", 6)]
    clock.stop()
    assert notes[5:] == [("quick", "ended"), ("slow", "ended")]
    assert clock.now() - began == timedelta(seconds=7)


def test_a_sleep_inside_a_transaction_keeps_the_turn():
    clock, notes = SharedClock(), []
    clock.start("other", lambda: notes.append("other"))
    clock.is_in_transaction = lambda: True
    clock.sleep(5)
    assert notes == []
    clock.is_in_transaction = lambda: False
    clock.sleep(1)
    assert notes == ["other"]
