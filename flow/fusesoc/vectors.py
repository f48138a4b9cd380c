"""The stream vectors that a core's FuseSoC simulation has built in.

The golden model is C on GMP, which a user of FuseSoC may not have. So these are what can be known
without it: the protocol's own answers, and the known answers that need neither coins nor a key too
large to print. flow/stream_vectors.py makes all the others.
"""

from __future__ import annotations

from collections.abc import Iterator

from api import protocol
from api.packets import Request, frame, request
from api.protocol import IDENTITY, INSTRUCTION, SHAPES, STATUS, Cause, Opcode, Outcome, Segment
from api.sets import BY_NAME, CORES, SETS
from golden import known_answers


def _instruction(
    name: str, packets: Request, cause: Cause = Cause.NONE, **answer: list[int]
) -> Iterator[str]:
    status = STATUS.pack(outcome=Outcome.FAILURE if cause else Outcome.SUCCESS, cause=cause)
    streams = {"pdi": packets.pdi, "sdi": packets.sdi, **answer, "status": [status]}
    yield f"name {name}"
    yield from (f"{tag} {word:016x}" for tag, words in streams.items() for word in words)


def _identity(core: str, set_ids: list[int]) -> bytes:
    described = CORES[core]
    opcodes = {Opcode.IDENTIFY, Opcode.ZEROISE, *(Opcode[n] for n in described.operations.names)}
    keys = {SHAPES[opcode].key for opcode in opcodes}
    if Segment.PRIVATE_KEY in keys:
        opcodes.add(Opcode.LOAD_PRIVATE)
    if Segment.PUBLIC_KEY in keys and not described.sets[0].scheme.kdi_batch:
        opcodes.add(Opcode.LOAD_PUBLIC)
    word = IDENTITY.pack(
        magic=protocol.IDENTITY_MAGIC,
        version=protocol.VERSION,
        core=described.id,
        depth=described.depth,
        has_with_key=described.streams,
        has_keep_key=described.streams,
        has_fixed_coins=described.streams,
        operations=sum(1 << opcode for opcode in opcodes),
    )
    bitmap = sum(1 << set_id for set_id in set_ids)
    return (bitmap << 8 * protocol.WORD_BYTES | word).to_bytes(protocol.IDENTITY_BYTES, "little")


def _known_answer(set_name: str, set_id: int) -> Iterator[str]:
    if "pk_sha256" in known_answers.path(set_name).read_text():
        return
    for case in known_answers.cases(set_name):
        if case.ok and case.sk and case.ct and case.ss:
            yield from _instruction(f"{case}-load", request(Opcode.LOAD_PRIVATE, set_id, case.sk))
            decaps = request(Opcode.DECAPS, set_id, case.ct)
            yield from _instruction(f"{case}-decaps", decaps, sdo=frame(Segment.SECRET, case.ss))
            return
        if case.ok and case.pk and case.msg and case.sig:
            yield from _instruction(f"{case}-load", request(Opcode.LOAD_PUBLIC, set_id, case.pk))
            for message, cause in ((case.msg, Cause.NONE), (case.msg[1:], Cause.REFUSED)):
                field = BY_NAME[set_name].message_field(message)
                verify = request(Opcode.VERIFY, set_id, field, case.sig)
                yield from _instruction(f"{case}-verify", verify, cause)
            return


def lines(core: str) -> Iterator[str]:
    """In the format that pqa_replay_tb.sv reads."""
    entries = [entry for entry in SETS if entry.core == core]
    yield from _instruction("bad-opcode", Request([INSTRUCTION.pack(batch=1)]), Cause.BAD_OPCODE)
    yield from _instruction("bad-set", request(Opcode.LOAD_PRIVATE, 0, b"key"), Cause.BAD_SET)
    if entries:
        identity = frame(Segment.IDENTITY, _identity(core, [entry.id for entry in entries]))
        yield from _instruction("identify", request(Opcode.IDENTIFY), pdo=identity)
    for entry in entries:
        yield from _known_answer(entry.name, entry.id)
    yield from _instruction("zeroise", request(Opcode.ZEROISE))
