import argparse
import gc
import logging
import sys
import time
import traceback
from collections import Counter

from .commerce_story import CommerceStory
from .lists_story import ListsStory
from .priority_story import PriorityStory
from .rewrite_story import RewriteStory
from .rig import rig
from .story import Story, play
from .trace import Broken


def main():
    parser = argparse.ArgumentParser(description="Run the seeded simulation.")
    explanation = "one seed, to print its trace; or the first, and the one to stop before"
    parser.add_argument("--seeds", type=int, nargs="+", required=True, metavar="N", help=explanation)
    parser.set_defaults(kind=Story)
    for flag, kind, what in (
        ("--lists", ListsStory, "tag changes and hand edits on three lists"),
        ("--commerce", CommerceStory, "products, checkouts and order events"),
        ("--rewrite", RewriteStory, "changed rules that update contacts by import"),
        ("--priority", PriorityStory, "new changes that arrive during bulk work"),
    ):
        parser.add_argument(flag, dest="kind", action="store_const", const=kind, help=f"play {what}")
    arguments = parser.parse_args()
    first, *rest = arguments.seeds
    logging.getLogger("tajo_pipelines").setLevel(logging.ERROR)
    seeds, failed, tally = range(first, rest[0] if rest else first + 1), [], Counter()
    excuses = Counter()
    gc.set_threshold(50_000)
    with rig() as shared:
        for seed in seeds:
            story, failure = play(shared, seed, arguments.kind)
            tally.update({what: n for what, n in story.tally.items() if isinstance(what, str)})
            excuses.update(story.trace.excuses)
            if not rest:
                say(story.trace)
            if failure:
                failed.append(seed)
                why = failure if isinstance(failure, Broken) else "".join(traceback.format_exception(failure))
                say(f"Seed {seed}: {why}")
            if seed % 500 == 499:
                say(f"... {seed + 1 - first} seeds, {len(failed)} failed")
    say(f"{len(seeds)} seeds, {len(failed)} failed, {time.process_time():.0f} s of CPU. {dict(tally)}")
    for why, count in excuses.most_common():
        say(f"Excused in {count / len(seeds):.1%} of the seeds: {why}")
    return 1 if failed else 0


def say(text):
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()


sys.exit(main())
