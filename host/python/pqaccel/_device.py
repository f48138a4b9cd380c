"""A device, and the ways to get keys onto it."""

from __future__ import annotations

import ctypes
import math
import os
import weakref
from collections.abc import Iterable
from typing import NamedTuple, NoReturn

from . import _key_files
from ._buffers import (
    Buffer,
    Bytes,
    MessageForm,
    Messages,
    Signatures,
    Verdicts,
    check_counts,
    checked_count,
    coin_span,
    joined,
    signature_options,
)
from ._connection import Connection, Report
from ._errors import ArgumentError, InsecureSetError
from ._keys import Encapsulation, PrivateKey, PublicKey, encapsulations
from ._native import Pqa, library
from ._sets import Operation, ParameterSet, find_set, operations_in, pointer_to, require

SetName = str | ParameterSet
_MOST_TIMEOUT_MS = 2**32 - 1


class RawKeyPair(NamedTuple):
    public: bytes
    private: bytes

    def __repr__(self) -> str:
        return f"<RawKeyPair of {len(self.public)} and {len(self.private)} bytes>"


class Device:
    """Where operations run: "sim[:CORE]", "cpu", "serial:PATH", "udp:HOST[:PORT]", "mmio:PATH".

    Without a name it is the one in PQACCEL_DEVICE, or else "sim". Threads may share a device, and
    take turns. What its hardware lacks runs on the CPU, as `last_report` then says.

    require_rtl: raise NotInRtlError rather than use the CPU.
    allow_insecure: also offer the sets that are broken or only for research.
    portable_cpu: on the CPU, use no optional instructions.
    skip_key_check: trust private keys. Only for those that the program has just made.
    timeout: the seconds that the hardware may stay silent.
    """

    def __init__(
        self,
        name: str | None = None,
        *,
        require_rtl: bool = False,
        allow_insecure: bool = False,
        portable_cpu: bool = False,
        skip_key_check: bool = False,
        timeout: float = 10,
    ) -> None:
        if not 0 < timeout * 1000 <= _MOST_TIMEOUT_MS:
            raise ArgumentError(
                f"the timeout must be above 0 seconds and under 49 days, and is {timeout}"
            )
        flags = (
            (Pqa.REQUIRE_RTL if require_rtl else 0)
            | (Pqa.ALLOW_INSECURE if allow_insecure else 0)
            | (Pqa.PORTABLE_CPU if portable_cpu else 0)
            | (Pqa.SKIP_KEY_CHECK if skip_key_check else 0)
        )
        self._name = (os.environ.get("PQACCEL_DEVICE") or "sim") if name is None else name
        self._allows_insecure = allow_insecure
        self._connection = Connection(self._name, flags, math.ceil(timeout * 1000))
        weakref.finalize(self, self._connection.when_idle, self._connection.close)

    @property
    def name(self) -> str:
        return self._name

    @property
    def last_report(self) -> Report:
        """Where this thread's last operation ran, and what it took."""
        report = self._connection.thread.report
        if report is None:
            raise ArgumentError("this thread's last call ran nowhere, or it has made none")
        return report

    def close(self) -> None:
        """Zeroises the hardware and wipes every private key. So does the end of the program."""
        if not self._connection.is_inherited:
            with self._connection.turn(even_if_closed=True):
                self._connection.close()

    def __enter__(self) -> Device:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<pqaccel.Device {self._name!r}{'' if self._connection.handle else ', closed'}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a device cannot be copied or pickled. Pass on its name")

    def zeroise(self) -> None:
        """Erases every secret in the hardware now. Keys load again when they are used."""
        self._connection.manage(library.pqa_device_zeroise)

    def rtl_operations(self, set: SetName) -> frozenset[Operation]:
        """The operations of a set that this device runs in RTL."""
        mask = ctypes.c_uint()
        self._connection.manage(library.pqa_device_rtl_operations, mask, pointer_to(find_set(set)))
        return operations_in(mask.value)

    def _call(self, name: str, *arguments: object, items: int = 1, size: int = 0) -> None:
        with self._connection.turn():
            function, device = getattr(library, name), self._connection.handle
            self._connection.call(
                function, device, *arguments, items=items, size=size, may_refuse=True
            )

    def _offer(self, name: SetName, operation: Operation = "keygen") -> ParameterSet:
        chosen = find_set(name)
        if chosen.is_insecure and not self._allows_insecure:
            raise InsecureSetError(
                f"{chosen} is labelled {chosen.security}: {chosen.security_note}. To study it, "
                "open the device with allow_insecure=True"
            )
        require(chosen, operation)
        return chosen

    # ---- Keys ----

    def generate(self, set: SetName, *, coins: Bytes | None = None) -> PrivateKey:
        """A new key. Leave `coins` to the system, except to repeat a test."""
        chosen = self._offer(set)
        # A set's seed is the coins of its key generation. The key's file keeps it.
        drawn = None if coins is None else Buffer.copy_of(coins)
        if drawn is None and chosen.seed_bytes:
            drawn = Buffer.random(chosen.seed_bytes)
        pk, sk = self._keygen(chosen, 1, None if drawn is None else drawn.view)
        if drawn is not None and chosen.seed_bytes:
            sk = Buffer.copy_of(drawn.view[: chosen.seed_bytes])
        return PrivateKey(self, chosen, sk, PublicKey(self, chosen, pk))

    def _keygen(
        self, chosen: ParameterSet, count: int, coins: Bytes | None
    ) -> tuple[Buffer, Buffer]:
        pk, sk = Buffer(count * chosen.public_key_bytes), Buffer(count * chosen.private_key_bytes)
        self._call(
            "pqa_keygen_batch",
            count,
            *pk.span,
            *sk.span,
            pointer_to(chosen),
            *coin_span(coins),
            items=count,
        )
        return pk, sk

    def load_public_key(self, data: Bytes, set: SetName | None = None) -> PublicKey:
        """Reads PEM or DER, which must be of `set` if that is given.

        A certificate gives its key and a warning, since nothing else of it is checked.
        """
        found, raw = _key_files.read(data, Pqa.PUBLIC_KEY, None if set is None else find_set(set))
        return PublicKey(self, self._offer(found), raw)._checked()

    def load_private_key(self, data: Bytes, set: SetName | None = None) -> PrivateKey:
        """Reads PEM or DER that is not encrypted, and must be of `set` if that is given."""
        found, raw = _key_files.read(data, Pqa.PRIVATE_KEY, None if set is None else find_set(set))
        return PrivateKey(self, self._offer(found), raw)._checked()

    def from_public_bytes(self, set: SetName, data: Bytes) -> PublicKey:
        """Takes the scheme's own bytes."""
        return PublicKey(self, self._offer(set), Buffer.copy_of(data))._checked()

    def from_private_bytes(self, set: SetName, data: Bytes) -> PrivateKey:
        """Takes the scheme's own bytes, or a seed."""
        return PrivateKey(self, self._offer(set), Buffer.copy_of(data))._checked()

    # ---- Streams in which each item brings its own raw key, as in TLS ----

    def generate_many(
        self, set: SetName, count: int, *, coins: Bytes | None = None
    ) -> list[RawKeyPair]:
        chosen = self._offer(set)
        pk, sk = self._keygen(chosen, checked_count(count), coins)
        return list(
            map(RawKeyPair, pk.items(chosen.public_key_bytes), sk.items(chosen.private_key_bytes))
        )

    def encapsulate_each(
        self, set: SetName, public_keys: Iterable[Bytes], *, coins: Bytes | None = None
    ) -> list[Encapsulation | None]:
        """None stands for a key that is malformed."""
        chosen, keys = self._offer(set, "encaps"), list(public_keys)
        count, verdicts = len(keys), Verdicts(len(keys))
        pk = joined(keys, chosen.public_key_bytes, f"a public key of {chosen}")
        ct, ss = Buffer(count * chosen.ciphertext_bytes), Buffer(count * chosen.secret_bytes)
        arguments = count, verdicts, *ct.span, *ss.span, pointer_to(chosen), *pk, *coin_span(coins)
        self._call("pqa_encaps_with_key_batch", *arguments, items=count)
        return verdicts.keep(encapsulations(chosen, ss, ct))

    def decapsulate_each(
        self, set: SetName, private_keys: Iterable[Bytes], ciphertexts: Iterable[Bytes]
    ) -> list[bytes | None]:
        """The keys are not seeds. None stands for a malformed key or a refused ciphertext."""
        chosen, keys, given = self._offer(set, "decaps"), list(private_keys), list(ciphertexts)
        check_counts(keys=len(keys), ciphertexts=len(given))
        count, verdicts = len(keys), Verdicts(len(keys))
        sk = joined(keys, chosen.private_key_bytes, f"a private key of {chosen}")
        ct = joined(given, chosen.ciphertext_bytes, f"a ciphertext of {chosen}")
        ss = Buffer(count * chosen.secret_bytes)
        self._call(
            "pqa_decaps_with_key_batch",
            count,
            verdicts,
            *ss.span,
            pointer_to(chosen),
            *sk,
            *ct,
            items=count,
        )
        return verdicts.keep(ss.items(chosen.secret_bytes))

    def verify_each(
        self,
        set: SetName,
        public_keys: Iterable[Bytes],
        signatures: Iterable[Bytes],
        messages: Iterable[Bytes],
        context: Bytes | None = None,
        *,
        prehash: str | None = None,
        form: MessageForm = "message",
    ) -> list[bool]:
        """Tells for each signature whether it is valid. Under a malformed key it is not."""
        chosen, keys, texts = self._offer(set, "verify"), list(public_keys), Messages(messages)
        check_counts(keys=len(keys), messages=texts.count)
        pk = joined(keys, chosen.public_key_bytes, f"a public key of {chosen}")
        given = Signatures(signatures, chosen.signature_bytes, texts)
        options = signature_options(context, prehash, form)
        arguments = (
            texts.count,
            given.verdicts,
            pointer_to(chosen),
            *pk,
            texts,
            *given.span,
            options,
        )
        self._call("pqa_verify_with_key_batch", *arguments, items=texts.count, size=texts.size)
        return given.are_valid()
