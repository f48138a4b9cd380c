"""Write the inputs that each fuzz target starts from, in the format that its file describes."""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import zlib
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from pathlib import Path

from api import link, packets
from api.protocol import (
    IDENTITY,
    IDENTITY_BYTES,
    IDENTITY_MAGIC,
    STATUS,
    VERSION,
    WORD_BYTES,
    Cause,
    Opcode,
    Outcome,
    Segment,
)
from api.sets import BY_NAME, SETS
from golden import known_answers
from host.cli.kat.embed_answers import chosen_lines
from host.tests.key_formats import armoured, der, named_key
from sim.ethernet.tools import Reply

Seeds = Iterator[bytes]

ONE_OF_EACH_SCHEME = [*{entry.scheme: entry for entry in reversed(SETS)}.values()]
WITH_SMALL_KEYS = [entry for entry in ONE_OF_EACH_SCHEME if entry.public_key_bytes <= 32768]
CHUNK_BYTES, TAG_BYTES = 65536, 16
# PKCS #8 around zeros. OpenSSL would make them with new random bytes each time.
X25519_KEY = bytes.fromhex("302e020100300506032b656e04220420") + bytes(32)
ENCRYPTED_KEY = bytes.fromhex("3021300d06092a864886f70d01050d30000410") + bytes(16)


class Edit(IntEnum):
    FLIP = 0
    FILL = 1
    REMOVE = 2
    INSERT = 3
    REPEAT = 4


def number(value: int, width: int) -> bytes:
    return value.to_bytes(width, "little")


def edit(kind: Edit, at: int, count: int, rest: bytes = b"") -> bytes:
    width = 1 if kind in (Edit.FLIP, Edit.INSERT) else 3
    return bytes([kind]) + number(at, 3) + number(count, width) + rest


def keys() -> Seeds:
    public, private, second_form = 0, 1, 5
    for entry in SETS:
        yield from (bytes([entry.id, form]) for form in (public, private))
    for entry in ONE_OF_EACH_SCHEME:
        for form in public, private, second_form:
            start = bytes([entry.id, form])
            yield start + edit(Edit.FLIP, 20, 2, b"\x01\x80")
            yield start + edit(Edit.FILL, 8, 16, b"\xff")
            yield start + edit(Edit.REMOVE, 0, 1)
            # A private key of NTRU or ML-KEM holds the public one, so its own parts lie far in.
            size = entry.public_key_bytes if form == public else entry.private_key_bytes
            for at in size // 2, size - 8:
                yield from (start + edit(Edit.FILL, at, 6, fill) for fill in (b"\0", b"\xff"))


def signatures() -> Seeds:
    for entry in WITH_SMALL_KEYS:
        for portable in range(2) if entry.signature_bytes else ():
            start = bytes([entry.id, portable])
            yield from (start, start + edit(Edit.REMOVE, 0, 1))
            # The hints of ML-DSA, and their counts, come last.
            for at in 0, entry.signature_bytes - 32, entry.signature_bytes - 4:
                yield from (start + edit(Edit.FILL, at, 4, fill) for fill in (b"\0", b"\xff"))


def hex_text() -> Seeds:
    text = "\ufeff0x0A,0x1b:2C\u00a03d\u200b\r\n\t4e\x1a"
    yield from (text.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be"))
    yield bytes(range(256))


def openssl(line: str, given: bytes = b"") -> bytes:
    command = ["openssl", *line.split()]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def unsigned_certificate(public_key: bytes) -> bytes:
    ed25519, no_name = der(0x30, der(6, bytes.fromhex("2b6570"))), der(0x30)
    dates = der(0x30, der(0x17, b"260101000000Z") * 2)
    body = der(0x30, der(2, b"\1"), ed25519, no_name, dates, no_name, public_key)
    return der(0x30, body, ed25519, der(3, bytes(65)))


def key_files() -> Seeds:
    public, private, ciphertext = 0, 1, 2
    entry = SETS[0]
    case = known_answers.cases(entry.name)[0]
    for kind, data in (public, case.pk), (private, case.sk), (ciphertext, case.ct):
        assert data is not None
        forms = data, data.hex().encode(), data.hex(":").upper().encode("utf-16")
        yield from (bytes([entry.id, kind]) + form for form in forms)

    for kind, word, key in (public, "public", case.pk), (private, "private", case.sk):
        assert key is not None
        named = named_key(entry.name, word, key)
        label = f"pqaccel {entry.name} {word} key".upper().encode()
        yield from (bytes([entry.id, kind]) + form for form in (named, armoured(label, named)))

    entry = BY_NAME["ml-kem-512"]
    pem = openssl(f"genpkey -algorithm {entry.name} -pkeyopt hexseed:{bytes(range(64)).hex()}")
    files = [(private, pem.replace(b"\n", b"\r\n  ")), (public, pem + openssl("pkey -pubout", pem))]
    for form in "PEM", "DER":
        files.append((public, openssl(f"pkey -pubout -outform {form}", pem)))
        for layout in "seed-only", "priv-only", "bare-seed":
            line = f"pkey -outform {form} -provparam ml-kem.output_formats={layout}"
            files.append((private, openssl(line, pem)))
        files.append((private, openssl(f"pkey -inform DER -outform {form}", X25519_KEY)))
    files.append((private, ENCRYPTED_KEY))
    certificate = unsigned_certificate(openssl("pkey -pubout -outform DER", pem))
    files += [(public, certificate), (public, armoured(b"CERTIFICATE", certificate) * 2)]
    files.append((public, openssl("pkey -pubout -outform DER", pem).hex().encode()))
    yield from (bytes([entry.id, kind]) + file for kind, file in files)


def sealed_files() -> Seeds:
    for entry in ONE_OF_EACH_SCHEME:
        if entry.ciphertext_bytes:
            yield bytes([entry.id]) + number(100, 3) + number(7, 2)
    entry = SETS[0]
    header, chunk = 6 + len(entry.name) + entry.ciphertext_bytes, CHUNK_BYTES + TAG_BYTES
    for length in 0, 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 1:
        start = bytes([entry.id]) + number(length, 3) + number(5000, 2)
        yield start
        yield start + edit(Edit.FLIP, 5, 1, b"\x01")
        yield start + edit(Edit.REMOVE, header, chunk)
        yield start + edit(Edit.REMOVE, header + chunk, 2 * chunk)
        yield start + edit(Edit.INSERT, header + length + TAG_BYTES, 1, b"x")
        yield start + edit(Edit.REPEAT, header, chunk, number(header, 3))


def known_answer_files() -> Seeds:
    paths = [known_answers.path(entry.name) for entry in WITH_SMALL_KEYS]
    for path in *paths, *known_answers.SEALED.glob("*.rsp"):
        text = "\n".join(["[a heading]", "# a comment", *chosen_lines(path), ""])
        start = bytes([BY_NAME[path.stem].id])
        yield start + text.encode()
        if path.stem.startswith("ntru"):
            text = re.sub(r"count = .*\n", r"\g<0>kind = roundtrip\nnote = words\n", text, count=1)
            text = re.sub(r"^ss = .*\n", "", text, flags=re.MULTILINE)
            text = text.replace("keygen_coins", "kseed").replace("encaps_coins", "b")
            yield start + f"{text}count = 9\nkind = lenient\nb = 00\nresult = ok\n".encode()


def link_frames() -> Seeds:
    def frame(request: int, count: int) -> bytes:
        header = link.REPLY.pack(sync=link.REPLY_SYNC, number=request, words=count)
        body = number(header, WORD_BYTES) + bytes(at % 251 for at in range(count * WORD_BYTES))
        return body + number(zlib.crc32(body), link.CRC_BYTES)

    for count in 0, 3, link.MOST_WORDS, link.MOST_WORDS + 1:
        for before in b"", b"noise", frame(0, 2), frame(1, 2)[:-1]:
            yield from (number(at_once, 2) + before + frame(1, count) for at_once in (0, 2000))


def replies(words: Sequence[int], is_secret: bool = False) -> bytes:
    """One packet of an output stream, from a board that has no room for more coins."""
    last, coin_port = 2, 1 << link.Request.RDI
    script = b""
    for at in range(0, len(words), link.MOST_WORDS):
        part = words[at : at + link.MOST_WORDS]
        flags = is_secret | (last if at + len(part) == len(words) else 0)
        script += bytes([flags, coin_port, 0, len(part)]) + packets.to_bytes(part)
    return script


def link_replies() -> Seeds:
    success = [STATUS.pack(outcome=Outcome.SUCCESS)]
    refusal = [STATUS.pack(outcome=Outcome.FAILURE, cause=Cause.REFUSED)]
    identity = number(IDENTITY.pack(magic=IDENTITY_MAGIC, version=VERSION), WORD_BYTES)
    identity = identity.ljust(IDENTITY_BYTES, b"\xff")
    greeting = replies(packets.frame(Segment.IDENTITY, identity) + success)
    # In the order of pqa_operation.
    opcodes = "KEYGEN", "ENCAPS", "DECAPS", "SIGN", "VERIFY", "ENCRYPT", "DECRYPT"
    for entry in WITH_SMALL_KEYS:
        sizes = {
            Segment.PUBLIC_KEY: entry.public_key_bytes,
            Segment.PRIVATE_KEY: entry.private_key_bytes,
            Segment.CIPHERTEXT: entry.ciphertext_bytes,
            Segment.SECRET: entry.secret_bytes,
            Segment.SIGNATURE: entry.signature_bytes,
            Segment.PLAINTEXT: getattr(entry, "plaintext_bytes", 0),
        }
        words = {
            kind: packets.frame(kind, (bytes(range(99)) * size)[:size])
            for kind, size in sizes.items()
        }
        for operation, opcode in enumerate(Opcode[name] for name in opcodes):
            public = packets.PUBLIC_OUTPUT.get(opcode)
            secret = packets.SECRET_OUTPUT.get(opcode)
            if any(kind and not 0 < sizes[kind] < 2048 for kind in (public, secret)):
                continue
            load = b"" if opcode is Opcode.KEYGEN else replies(success)
            answer = replies(words[secret], is_secret=True) if secret else b""
            answer += replies((words[public] if public else []) + success)
            start = bytes([entry.id, operation]) + greeting + load
            yield start + answer + replies(refusal)
            if secret:  # a second packet, where only one may come
                yield start + replies(words[secret], is_secret=True) + answer


def age_plugin() -> Seeds:
    unwrap, wrap, convert = b"\0", b"\1", b"\2"
    for mode in unwrap, wrap:
        yield mode
        yield mode + edit(Edit.REPEAT, 0, 96, number(0, 3))  # the identity
        yield mode + edit(Edit.FLIP, 120, 1, b"\1")
    yield unwrap + edit(Edit.FLIP, 500, 1, b"\1")
    # The identity whose seed is zeros, as age spells it.
    identity = f"AGE-SECRET-KEY-PQ-1{'Q' * 52}AE0WQE"
    yield convert + f"# a key\r\n {identity}\n".encode()


def udp_replies() -> Seeds:
    raw, sealed, lost, damaged, then_abort = (1 << bit for bit in range(5))

    def reply(flags: int = 0, words: int = 0, *skews: int) -> bytes:
        return bytes([flags, words, *(skew % 256 for skew in skews)]).ljust(10, b"\0")

    opening = reply() * 2
    for flags in 0, lost, damaged, then_abort:
        yield opening + reply(0, 20) + reply(flags, 160) + reply(0, 33) * 3
    for field in range(5):
        yield opening + reply(0, 20) + reply(0, 9, *[0] * field, -1) + reply(0, 9) * 2
    for count in 0, 1, 16, 17, 160:
        unsealed = Reply(outputs=[(at % 8, at) for at in range(count)]).pack()[:-4]
        yield bytes([raw | sealed]) + number(len(unsealed), 2) + unsealed


TARGETS: dict[str, Callable[[], Seeds]] = {
    "age_plugin": age_plugin,
    "keys": keys,
    "hex_text": hex_text,
    "key_files": key_files,
    "sealed_files": sealed_files,
    "known_answers": known_answer_files,
    "link_frames": link_frames,
    "link_replies": link_replies,
    "signatures": signatures,
    "udp_replies": udp_replies,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    shutil.rmtree(folder, ignore_errors=True)
    for target, seeds in TARGETS.items():
        (folder / target).mkdir(parents=True)
        for index, seed in enumerate(seeds()):
            (folder / target / f"{index:03}").write_bytes(seed)


if __name__ == "__main__":
    main()
