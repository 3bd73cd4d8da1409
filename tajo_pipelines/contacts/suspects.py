"""Which customers may differ from Brevo: a join of Shopify, our state and the directory."""

from collections.abc import Sequence

import pandas as pd

from tajo_pipelines.contacts.consent import Consent
from tajo_pipelines.contacts.mapping import Wanted
from tajo_pipelines.contacts.memory import value_hash
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.state.contacts import ContactState
from tajo_pipelines.state.directory import Seen
from tajo_pipelines.state.hash_key import Hasher


def suspects(
    rule: ContactsRule,
    people: Sequence[Wanted],
    states: Sequence[ContactState],
    listed: Sequence[Seen],
    hasher: Hasher,
) -> set[str]:
    """Errs towards suspicion: each suspect is then read afresh and put to the consent table."""
    names = list(rule.attributes)

    def hashed(person: Wanted, name: str) -> str:
        value = person.attributes.get(name)
        return "" if value is None else value_hash(hasher, name, value)

    shopify = pd.DataFrame(
        [
            (
                p.customer_id,
                hasher(p.email or ""),
                p.email_consent.value,
                str(p.sms_consent),
                *(hashed(p, n) for n in names),
            )
            for p in people
        ],
        columns=["customer_id", "address", "email", "sms", *(f"want {name}" for name in names)],
    )
    ours = pd.DataFrame(
        [
            (
                s.customer_id,
                s.address,
                s.email.is_granted,
                s.sms.is_granted,
                *(s.written.get(n, "") for n in names),
            )
            for s in states
            if not s.is_released
        ],
        columns=[
            "customer_id",
            "own_address",
            "email_granted",
            "sms_granted",
            *(f"wrote {name}" for name in names),
        ],
    )
    brevo = pd.DataFrame(
        [
            (
                c.address,
                True,
                c.email_blocked,
                c.sms_blocked,
                rule.list_id in c.list_ids,
                *(c.values.get(n, "") for n in names),
            )
            for c in listed
        ],
        columns=[
            "address",
            "exists",
            "email_blocked",
            "sms_blocked",
            "on_list",
            *(f"has {name}" for name in names),
        ],
    )
    rows = shopify.merge(ours, on="customer_id", how="left").merge(brevo, on="address", how="left")

    def flag(column: str) -> "pd.Series[bool]":
        return rows[column].eq(True)

    is_owned = rows["own_address"].notna()
    is_suspect = (
        is_owned
        & rows["own_address"].ne(rows["address"])
        & (flag("email_granted") | flag("sms_granted") | flag("exists"))
    )
    is_given = pd.Series(False, index=rows.index)
    for channel in ("email", "sms"):
        given, withdrawn = rows[channel].eq(Consent.GIVEN.value), rows[channel].eq(Consent.WITHDRAWN.value)
        is_open = flag("exists") & ~flag(f"{channel}_blocked")
        is_suspect |= given & ~(is_open & is_owned & rows["own_address"].eq(rows["address"]))
        is_suspect |= withdrawn & is_open
        is_suspect |= rows[channel].eq(Consent.ABSENT.value) & flag(f"{channel}_granted") & flag("exists")
        is_given |= given
    is_suspect |= rows["email"].eq(Consent.GIVEN.value) & ~flag("on_list")
    is_suspect |= rows["email"].eq(Consent.WITHDRAWN.value) & flag("on_list")
    for name in names:
        want, has, wrote = (rows[f"{column} {name}"].fillna("") for column in ("want", "has", "wrote"))
        is_leftover = has.eq(wrote) & (name != "SMS")
        is_suspect |= is_given & want.ne(has) & (want.ne("") | is_leftover)
    return set(rows.loc[is_suspect, "customer_id"])
