"""Keys on a device, and all that is done with them. A single operation is a stream of one."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple, NoReturn, TypeVar

from . import _key_files
from ._aside import Aside, Sink, Source, read_piece
from ._buffers import (
    Buffer,
    Bytes,
    MessageForm,
    Messages,
    Signatures,
    Verdicts,
    checked_count,
    coin_span,
    joined,
    signature_options,
    span,
    view_of,
)
from ._connection import PIECE_BYTES
from ._errors import ClosedError, InvalidCiphertext, InvalidSignature
from ._key_files import KeyFormat
from ._native import Pqa, library
from ._sets import Operation, ParameterSet, pointer_to, require

if TYPE_CHECKING:
    from ._device import Device

_AnyKey = TypeVar("_AnyKey", bound="_Key")


class Encapsulation(NamedTuple):
    secret: bytes
    ciphertext: bytes

    def __repr__(self) -> str:
        return f"<Encapsulation: a secret, and a ciphertext of {len(self.ciphertext)} bytes>"


def encapsulations(
    chosen: ParameterSet, secrets: Buffer, ciphertexts: Buffer
) -> list[Encapsulation]:
    return list(
        map(
            Encapsulation,
            secrets.items(chosen.secret_bytes),
            ciphertexts.items(chosen.ciphertext_bytes),
        )
    )


def _free(handle: ctypes.c_void_p) -> None:
    library.pqa_key_free(handle)
    handle.value = None


class _Key:
    """The key's bytes, and its handle in the library once it has been loaded."""

    _LOAD: ClassVar[str]

    def __init__(self, device: Device, set: ParameterSet, raw: Buffer) -> None:
        self._device, self._set, self._raw = device, set, raw
        self._connection = device._connection
        self._call = self._connection.call
        self._handle = ctypes.c_void_p()
        self._is_closed = False
        weakref.finalize(self, self._connection.when_idle, partial(_free, self._handle))

    @property
    def device(self) -> Device:
        return self._device

    @property
    def set(self) -> ParameterSet:
        return self._set

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._connection.turn():
            if self._is_closed:
                raise ClosedError("the key has been closed")
            yield

    @contextmanager
    def _loaded(self, operation: Operation | None = None) -> Iterator[ctypes.c_void_p]:
        if operation:
            require(self._set, operation)
        with self._turn():
            if not self._handle:
                load = getattr(library, self._LOAD)
                self._call(
                    load,
                    self._connection.handle,
                    self._handle,
                    pointer_to(self._set),
                    *self._raw.span,
                )
            yield self._handle

    def _checked(self: _AnyKey) -> _AnyKey:
        with self._loaded():
            return self

    @contextmanager
    def _message(
        self, source: Source, begin: Callable[..., int], *arguments: object
    ) -> Iterator[None]:
        """Opens a message and sends all of it. It does not stay open, whatever happens."""
        try:
            self._call(begin, self._handle, *arguments)
            while piece := read_piece(source, PIECE_BYTES):
                self._call(library.pqa_message_update, self._handle, *span(piece))
            yield
        finally:
            library.pqa_message_cancel(self._handle)

    def __repr__(self) -> str:
        return f"<pqaccel.{type(self).__name__} of {self._set} on {self._device.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a key belongs to its device, and cannot be copied or pickled. Pass on its bytes"
        )


class PublicKey(_Key):
    """Comes from PrivateKey.public_key(), or from a Device's load_public_key()."""

    _LOAD = "pqa_key_load_public"

    def public_bytes(self, format: KeyFormat = "pem") -> bytes:
        """The key's file, as the command writes it."""
        return _key_files.write(self._raw, Pqa.PUBLIC_KEY, self._set, format)

    def public_bytes_raw(self) -> bytes:
        """The scheme's own bytes, which do not tell their set."""
        return self._raw.view.tobytes()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicKey):
            return NotImplemented
        return self._set == other._set and self._raw.view == other._raw.view

    def __hash__(self) -> int:
        return hash(self.public_bytes_raw())

    def encapsulate(self, *, coins: Bytes | None = None) -> Encapsulation:
        """A new shared secret, and the ciphertext that gives it to the private key's owner."""
        return self.encapsulate_many(1, coins=coins)[0]

    def encapsulate_many(self, count: int, *, coins: Bytes | None = None) -> list[Encapsulation]:
        count = checked_count(count)
        with self._loaded("encaps") as key:
            ct, ss = (
                Buffer(count * self._set.ciphertext_bytes),
                Buffer(count * self._set.secret_bytes),
            )
            self._call(
                library.pqa_encaps_batch,
                key,
                count,
                *ct.span,
                *ss.span,
                *coin_span(coins),
                items=count,
            )
        return encapsulations(self._set, ss, ct)

    def encrypt(self, message: Bytes, *, coins: Bytes | None = None) -> bytes:
        """NTRUEncrypt's own encryption, of up to max_message_bytes. seal() takes any length."""
        return self.encrypt_many([message], coins=coins)[0]

    def encrypt_many(self, messages: Iterable[Bytes], *, coins: Bytes | None = None) -> list[bytes]:
        texts = Messages(messages)
        with self._loaded("encrypt") as key:
            ct = Buffer(texts.count * self._set.ciphertext_bytes)
            self._call(
                library.pqa_encrypt_batch,
                key,
                texts.count,
                *ct.span,
                texts,
                *coin_span(coins),
                items=texts.count,
            )
        return ct.items(self._set.ciphertext_bytes)

    def verify(
        self,
        signature: Bytes,
        data: Bytes,
        context: Bytes | None = None,
        *,
        prehash: str | None = None,
        form: MessageForm = "message",
    ) -> None:
        """Raises InvalidSignature unless it is valid. The options are as for PrivateKey.sign()."""
        if not self.verify_many([signature], [data], context, prehash=prehash, form=form)[0]:
            self._refuse(signature)

    def verify_many(
        self,
        signatures: Iterable[Bytes],
        messages: Iterable[Bytes],
        context: Bytes | None = None,
        *,
        prehash: str | None = None,
        form: MessageForm = "message",
    ) -> list[bool]:
        """Tells for each signature whether it is valid, and raises nothing for one that is not."""
        texts, options = Messages(messages), signature_options(context, prehash, form)
        given = Signatures(signatures, self._set.signature_bytes, texts)
        with self._loaded("verify") as key:
            arguments = key, texts.count, given.verdicts, texts, *given.span, options
            self._call(
                library.pqa_verify_batch_ex,
                *arguments,
                items=texts.count,
                size=texts.size,
                may_refuse=True,
            )
        return given.are_valid()

    def verify_file(
        self,
        signature: Bytes,
        source: Source,
        context: Bytes | None = None,
        *,
        prehash: str | None = None,
    ) -> None:
        """The same as verify(), for the rest of a binary file, in constant memory."""
        options, given = signature_options(context, prehash, "message"), Buffer.copy_of(signature)
        with self._loaded("verify") as key:
            if len(given.view) != self._set.signature_bytes:
                self._refuse(signature)
            with self._message(source, library.pqa_verify_begin_ex, options):
                if not self._call(library.pqa_verify_finish, key, *given.span, may_refuse=True):
                    self._refuse(signature)

    def _refuse(self, signature: Bytes) -> NoReturn:
        found, size = len(view_of(signature)), self._set.signature_bytes
        if found != size:
            raise InvalidSignature(
                f"a signature of {self._set} has {size} bytes, and this one has {found}"
            )
        raise InvalidSignature("the signature does not verify for this message and key")

    def seal(self, message: Bytes) -> bytes:
        """A sealed file, which `pqaccel open` opens too. AES-256-GCM runs on the CPU."""
        plain = span(message)
        with self._loaded("encaps") as key:
            sealed = Buffer(library.pqa_sealed_bytes(pointer_to(self._set), plain[1]))
            self._call(library.pqa_seal, key, *sealed.span, *plain, None, 0)
        return sealed.view.tobytes()

    def seal_file(self, source: Source, sink: Sink) -> None:
        """The same from one binary file to another, in constant memory."""
        aside = Aside()
        with self._loaded("encaps") as key:
            self._call(
                library.pqa_seal_stream, key, aside.files(source, sink), None, 0, aside=aside
            )


class PrivateKey(_Key):
    """Comes from a Device's generate() or load_private_key()."""

    _LOAD = "pqa_key_load_private"

    def __init__(
        self, device: Device, set: ParameterSet, raw: Buffer, public: PublicKey | None = None
    ) -> None:
        super().__init__(device, set, raw)
        self._public = public
        with self._turn():
            self._connection.secrets.add(raw)

    def close(self) -> None:
        """Wipes the key, and zeroises the hardware. So does dropping it, or closing its device."""
        if self._connection.is_inherited:
            return
        with self._connection.turn(even_if_closed=True):
            self._is_closed = True
            _free(self._handle)
            self._raw.wipe()

    def __enter__(self) -> PrivateKey:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def public_key(self) -> PublicKey:
        """A loaded key of HPPK or MPPK does not determine it, and raises UnsupportedError."""
        if self._public is None:
            pk = Buffer(self._set.public_key_bytes)
            with self._turn():
                arguments = (
                    self._connection.handle,
                    *pk.span,
                    pointer_to(self._set),
                    *self._raw.span,
                )
                self._call(library.pqa_derive_public_key, *arguments)
            self._public = PublicKey(self._device, self._set, pk)
        return self._public

    def private_bytes(self, format: KeyFormat = "pem") -> bytes:
        """The key's file, as the command writes it. It is not encrypted."""
        with self._turn():
            return _key_files.write(self._raw, Pqa.PRIVATE_KEY, self._set, format)

    def private_bytes_raw(self) -> bytes:
        """The key's seed if that is known, and otherwise the scheme's own bytes."""
        with self._turn():
            return self._raw.view.tobytes()

    def decapsulate(self, ciphertext: Bytes) -> bytes:
        """ML-KEM and HQC refuse nothing: a changed ciphertext gives an unrelated secret."""
        (secret,) = self.decapsulate_many([ciphertext])
        if secret is None:
            raise InvalidCiphertext("the ciphertext does not decapsulate under this key")
        return secret

    def decapsulate_many(self, ciphertexts: Iterable[Bytes]) -> list[bytes | None]:
        """None stands for a ciphertext that was refused."""
        given = list(ciphertexts)
        count, verdicts = len(given), Verdicts(len(given))
        with self._loaded("decaps") as key:
            ct = joined(given, self._set.ciphertext_bytes, f"a ciphertext of {self._set}")
            ss = Buffer(count * self._set.secret_bytes)
            self._call(
                library.pqa_decaps_batch,
                key,
                count,
                verdicts,
                *ss.span,
                *ct,
                items=count,
                may_refuse=True,
            )
        return verdicts.keep(ss.items(self._set.secret_bytes))

    def decrypt(self, ciphertext: Bytes) -> bytes:
        (message,) = self.decrypt_many([ciphertext])
        if message is None:
            raise InvalidCiphertext("the ciphertext does not decrypt under this key")
        return message

    def decrypt_many(self, ciphertexts: Iterable[Bytes]) -> list[bytes | None]:
        """None stands for a ciphertext that was refused."""
        given, room = list(ciphertexts), self._set.max_message_bytes
        count, verdicts = len(given), Verdicts(len(given))
        texts, lengths = Buffer(count * room), (ctypes.c_size_t * count)()
        with self._loaded("decrypt") as key:
            ct = joined(given, self._set.ciphertext_bytes, f"a ciphertext of {self._set}")
            arguments = key, count, verdicts, *texts.span, lengths, *ct
            self._call(library.pqa_decrypt_batch, *arguments, items=count, may_refuse=True)
        return verdicts.keep(
            texts.view[i * room :][:size].tobytes() for i, size in enumerate(lengths)
        )

    def sign(
        self,
        data: Bytes,
        context: Bytes | None = None,
        *,
        prehash: str | None = None,
        form: MessageForm = "message",
        deterministic: bool = False,
        coins: Bytes | None = None,
    ) -> bytes:
        """Signs a message. All options but `coins` are ML-DSA's.

        `prehash` names the hash of HashML-DSA, such as "sha2-512". `form` says what `data` is: the
        message, its digest under that hash, FIPS 204's mu, or its formatted message M'.
        """
        return self.sign_many(
            [data], context, prehash=prehash, form=form, deterministic=deterministic, coins=coins
        )[0]

    def sign_many(
        self,
        messages: Iterable[Bytes],
        context: Bytes | None = None,
        *,
        prehash: str | None = None,
        form: MessageForm = "message",
        deterministic: bool = False,
        coins: Bytes | None = None,
    ) -> list[bytes]:
        texts = Messages(messages)
        options = signature_options(context, prehash, form, deterministic)
        with self._loaded("sign") as key:
            made = Buffer(texts.count * self._set.signature_bytes)
            arguments = key, texts.count, *made.span, texts, options, *coin_span(coins)
            self._call(library.pqa_sign_batch_ex, *arguments, items=texts.count, size=texts.size)
        return made.items(self._set.signature_bytes)

    def sign_file(
        self,
        source: Source,
        context: Bytes | None = None,
        *,
        prehash: str | None = None,
        deterministic: bool = False,
        coins: Bytes | None = None,
    ) -> bytes:
        """The same as sign(), for the rest of a binary file, in constant memory."""
        options = signature_options(context, prehash, "message", deterministic)
        held_coins, made = coin_span(coins), Buffer(self._set.signature_bytes)
        with (
            self._loaded("sign") as key,
            self._message(source, library.pqa_sign_begin_ex, options, *held_coins),
        ):
            self._call(library.pqa_sign_finish, key, *made.span)
        return made.view.tobytes()

    def unseal(self, sealed: Bytes) -> bytes:
        """The message of a sealed file, or InvalidCiphertext with the cause."""
        given, length = span(sealed), ctypes.c_size_t()
        message = Buffer(given[1])
        with self._loaded("decaps") as key:
            self._call(library.pqa_open, key, *message.span, length, *given)
        return message.view[: length.value].tobytes()

    def unseal_file(self, source: Source, sink: Sink) -> None:
        """The same between binary files. After an exception, discard what was written."""
        aside = Aside()
        with self._loaded("decaps") as key:
            self._call(library.pqa_open_stream, key, aside.files(source, sink), aside=aside)
