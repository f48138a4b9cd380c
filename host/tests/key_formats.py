"""DER, PEM and named keys, written from their definitions, apart from the command's code."""

import base64
import hashlib


def der(tag: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    size = len(body).to_bytes(max(1, (len(body).bit_length() + 7) // 8), "big")
    return bytes([tag] if len(body) < 128 else [tag, 0x80 + len(size)]) + size + body


def armoured(label: bytes, data: bytes) -> bytes:
    text = base64.b64encode(data)
    lines = [text[at : at + 64] for at in range(0, len(text), 64)]
    return b"\n".join([b"-----BEGIN %s-----" % label, *lines, b"-----END %s-----\n" % label])


def named_key(set_name: str, kind: str, key: bytes, version: int = 1) -> bytes:
    """As docs/use/key-files.md defines it."""
    name, word = set_name.encode(), kind.encode()
    checksum = hashlib.sha256(b"\0".join([name, word, key])).digest()
    fields = (2, bytes([version])), (12, name), (12, word), (4, key), (4, checksum)
    return der(0x30, *(der(tag, value) for tag, value in fields))
