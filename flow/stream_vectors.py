"""Turn the known answers into the words that cross a core's ports.

The files of known answers give no cause for a refusal and no count of coins, so each result comes
from the golden model, and is checked against the file.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import batched

from api import packets
from api.description import Operation, ParameterSet
from api.protocol import STATUS, Opcode, Outcome
from api.sets import BY_NAME
from flow.job import FlowError
from golden import known_answers, model, ntru
from golden.known_answers import Case
from golden.model import Result

MAX_BATCH = 16


def _check(case: Case, opcode: Opcode, result: Result) -> None:
    outputs = {name: getattr(result, name) for name in ("pk", "sk", "ct", "ss", "sig")}
    differs = any(
        data and getattr(case, name) not in (None, data) for name, data in outputs.items()
    )
    if result.cause is None or differs or (case.ok and not result.ok):
        raise FlowError(f"the golden model does not give the known answer {case} ({opcode.name})")


def _instruction(
    case: Case, opcode: Opcode, result: Result, *fields: bytes, coins: bytes = b""
) -> Iterator[str]:
    _check(case, opcode, result)
    request = packets.request(opcode, BY_NAME[case.set_name].id, *fields, coins=coins)
    yield from _words(case, opcode, request, result)


def _words(case: Case, opcode: Opcode, request: packets.Request, result: Result) -> Iterator[str]:
    assert result.cause is not None
    public, secret = result.pk + result.ct + result.sig, result.sk + result.ss + result.plaintext
    outcome = Outcome.SUCCESS if result.ok else Outcome.FAILURE
    streams = {
        "pdi": request.pdi,
        "sdi": request.sdi,
        "rdi": packets.to_words(request.coins),
        "kdi": request.kdi,
        "pdo": packets.frame(packets.PUBLIC_OUTPUT[opcode], public) if public else [],
        "sdo": packets.frame(packets.SECRET_OUTPUT[opcode], secret) if secret else [],
        "status": [STATUS.pack(outcome=outcome, cause=result.cause, coin_bytes=result.coin_bytes)],
    }
    yield f"name {case}-{opcode.name.lower()}"
    yield from (f"{tag} {word:016x}" for tag, words in streams.items() for word in words)


def _with_public_key(case: Case, pk: bytes) -> Iterator[str]:
    loaded = model.check_public(case.set_name, pk)
    yield from _instruction(case, Opcode.LOAD_PUBLIC, loaded, pk)
    if loaded.ok and case.encaps_coins is not None:
        result = model.encaps(case.set_name, pk, case.encaps_coins)
        yield from _instruction(case, Opcode.ENCAPS, result, coins=case.encaps_coins)
    if loaded.ok and case.msg is not None and case.sig is not None:
        result = model.verify(case.set_name, pk, case.msg, case.sig)
        field = BY_NAME[case.set_name].message_field(case.msg)
        yield from _instruction(case, Opcode.VERIFY, result, field, case.sig)


def _with_private_key(case: Case, sk: bytes) -> Iterator[str]:
    loaded = model.check_private(case.set_name, sk)
    yield from _instruction(case, Opcode.LOAD_PRIVATE, loaded, sk)
    if loaded.ok and case.ct is not None:
        result = model.decaps(case.set_name, sk, case.ct)
        yield from _instruction(case, Opcode.DECAPS, result, case.ct)
    if loaded.ok and case.msg is not None and case.ok:
        field, coins = BY_NAME[case.set_name].message_field(case.msg), case.sign_coins or b""
        result = model.sign(case.set_name, sk, case.msg, coins)
        yield from _instruction(case, Opcode.SIGN, result, field, coins=coins)


def _batch(cases: Sequence[Case], pk: bytes) -> Iterator[str]:
    coins, results = b"", []
    for case in cases:
        assert case.encaps_coins is not None
        result = model.encaps(case.set_name, pk, case.encaps_coins)
        _check(case, Opcode.ENCAPS, result)
        coins += case.encaps_coins[: result.coin_bytes]
        results.append(result)
    set_id = BY_NAME[cases[0].set_name].id
    request = packets.request(Opcode.ENCAPS, set_id, coins=coins, streamed_key=pk, batch=len(cases))
    ct, ss = b"".join(r.ct for r in results), b"".join(r.ss for r in results)
    whole = Result(results[0].cause, len(coins), ct=ct, ss=ss)
    yield from _words(cases[0], Opcode.ENCAPS, request, whole)


def _with_streamed_key(cases: Sequence[Case]) -> Iterator[str]:
    """The cases share one pair of large keys, so each is sent as seldom as it can be."""
    first = cases[0]
    assert first.pk is not None
    assert first.sk is not None
    for some in batched((case for case in cases if case.encaps_coins is not None), MAX_BATCH):
        yield from _batch(some, first.pk)
    loaded = model.check_private(first.set_name, first.sk)
    yield from _instruction(first, Opcode.LOAD_PRIVATE, loaded, first.sk)
    for case in cases:
        if case.ct is not None:
            result = model.decaps(case.set_name, first.sk, case.ct)
            yield from _instruction(case, Opcode.DECAPS, result, case.ct)


def _encryptions(entry: ParameterSet, case: Case, pk: bytes) -> Iterator[str]:
    if case.encaps_coins is not None:
        result = model.encaps(entry.name, pk, case.encaps_coins)
        yield from _instruction(case, Opcode.ENCAPS, result, coins=case.encaps_coins)
    if case.msg is not None and case.encrypt_coins is not None:
        result = ntru.encrypt(entry.name, pk, case.msg, case.encrypt_coins)
        yield from _instruction(case, Opcode.ENCRYPT, result, case.msg, coins=case.encrypt_coins)


def _decryptions(entry: ParameterSet, case: Case, sk: bytes) -> Iterator[str]:
    if case.ct is not None:
        yield from _instruction(
            case, Opcode.DECRYPT, ntru.decrypt(entry.name, sk, case.ct), case.ct
        )
    if case.ct is not None and case.ss is not None:
        yield from _instruction(case, Opcode.DECAPS, model.decaps(entry.name, sk, case.ct), case.ct)


def _with_messages(entry: ParameterSet) -> Iterator[str]:
    """The cases share one key pair. The core takes a private key only in its list form."""
    cases = known_answers.cases(entry.name)
    yield from keygen_lines(entry.name)
    for case in cases:
        if case.pk is not None and (case.encaps_coins or case.encrypt_coins):
            loaded = model.check_public(entry.name, case.pk)
            yield from _instruction(case, Opcode.LOAD_PUBLIC, loaded, case.pk)
            if loaded.ok:
                yield from _encryptions(entry, case, case.pk)
        if case.sk is not None and len(case.sk) == entry.private_key_bytes:
            loaded = model.check_private(entry.name, case.sk)
            yield from _instruction(case, Opcode.LOAD_PRIVATE, loaded, case.sk)
            if loaded.ok:
                yield from _decryptions(entry, case, case.sk)


def keygen_lines(set_name: str) -> Iterator[str]:
    """The first case's key generation. `lines` leaves it out for a key too large to load."""
    case = known_answers.cases(set_name)[0]
    coins = case.keygen_coins
    assert coins is not None
    yield from _instruction(case, Opcode.KEYGEN, model.keygen(set_name, coins), coins=coins)


def public_lines(set_name: str) -> Iterator[str]:
    """As `lines`, for a core that has only the operations of a public key."""
    for case in known_answers.cases(set_name):
        if case.pk is not None:
            yield from _with_public_key(case, case.pk)


def lines(set_name: str) -> Iterator[str]:
    """Each case's operations that a core has, in the format that pqa_replay_tb.sv reads."""
    entry = BY_NAME[set_name]
    if Operation.ENCRYPT in entry.scheme.operations:
        yield from _with_messages(entry)
        return
    if entry.scheme.kdi_batch:
        yield from _with_streamed_key(known_answers.cases(set_name))
        return
    for case in known_answers.cases(set_name):
        if case.keygen_coins is not None and Operation.KEYGEN in entry.scheme.rtl_operations:
            result = model.keygen(set_name, case.keygen_coins)
            yield from _instruction(case, Opcode.KEYGEN, result, coins=case.keygen_coins)
        if case.pk is not None:
            yield from _with_public_key(case, case.pk)
        if case.sk is not None:
            yield from _with_private_key(case, case.sk)
