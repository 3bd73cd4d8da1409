"""A person's look at a stale lease, and their decision on it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from tajo_pipelines.engine.ledger import amendments
from tajo_pipelines.engine.run import recovery
from tajo_pipelines.engine.run.recovery import Evidence, Liveness
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Refused
from tajo_pipelines.state.sync import leases, trail
from tajo_pipelines.state.sync.leases import LeaseState

Decision = Literal["resume", "release"]

_OPEN_TO: dict[Decision, tuple[LeaseState, ...]] = {
    "resume": (LeaseState.MANUAL_REVIEW,),
    "release": (LeaseState.MANUAL_REVIEW, LeaseState.RESUME_PENDING),
}


class Case(BaseModel):
    sync: str
    state: str
    token: int
    expires_at: datetime | None
    evidence: Evidence
    trail: list[trail.Entry]

    @property
    def needs_person(self) -> bool:
        return self.state == LeaseState.MANUAL_REVIEW


def examine(sync: Sync, is_alive: Liveness) -> Case:
    lease = recovery.advance(sync, sync.name, is_alive, actor="tajo recover")
    alive = is_alive(lease.owner) if lease.owner else None
    with sync.db.read() as tx:
        return Case(
            sync=sync.name,
            state=lease.state,
            token=lease.token,
            expires_at=lease.expires_at,
            evidence=recovery.gather_evidence(tx, sync, lease, alive),
            trail=trail.latest(tx, sync.name),
        )


def decide(sync: Sync, is_alive: Liveness, decision: Decision, *, actor: str, why: str) -> Case:
    """`resume` lets the next run go on, on the same connections. `release` also allows other ones.

    Either way the keys stay in doubt, so each contact is read back before it is written again.
    """
    evidence = examine(sync, is_alive).evidence
    with sync.db.write() as tx:
        lease = leases.lock(tx, sync.name)
        if lease.state not in _OPEN_TO[decision]:
            raise Refused(
                "nothing_to_decide",
                f"The lease on {sync.name} is {lease.state}, which needs no decision.",
                "A lease that a run still holds is recovered by itself once that run is dead or it expires.",
            )
        state = LeaseState.RESUME_PENDING if decision == "resume" else LeaseState.AVAILABLE
        amendments.end_review(tx, sync.name)
        leases.change(tx, sync.name, state=state)
        entry = trail.Entry(sync.db.time(tx), state, actor, why, evidence.model_dump(mode="json"))
        trail.append(tx, sync.name, entry)
    return examine(sync, is_alive)
