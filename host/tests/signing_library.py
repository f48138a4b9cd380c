"""The library's calls for signatures, for tests whose inputs are made in Python."""

from ctypes import CDLL, Structure, byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p, sizeof
from ctypes import create_string_buffer as buffer

from api.description import ParameterSet
from host.tests.support import BUILD

# As in pqaccel.h.
OK, REFUSED, ERR_KEY, ERR_BAD_COINS = 0, 1, 4, 6
REQUIRE_RTL, PORTABLE_CPU, SKIP_KEY_CHECK = 1, 2, 4
FORM_MESSAGE, FORM_DIGEST, FORM_MU, FORM_FORMATTED = range(4)
# A core is silent while it signs, and the simulator is slow to make a thousand attempts.
TIMEOUT_MS = 300_000


class _DeviceOptions(Structure):
    _fields_ = (("size", c_size_t), ("flags", c_uint32), ("ms", c_uint32), ("trace", c_void_p))


class _Options(Structure):
    _fields_ = (
        *(("size", c_size_t), ("flags", c_uint32), ("form", c_uint32)),
        *(("context", c_char_p), ("context_len", c_size_t), ("prehash", c_char_p)),
    )


class _Bytes(Structure):
    _fields_ = (("data", c_char_p), ("len", c_size_t))


def options(form=FORM_MESSAGE, context=b"", prehash=""):
    size = sizeof(_Options)
    return byref(_Options(size, 0, form, context, len(context), prehash.encode() or None))


def _span(data):
    return data, c_size_t(len(data))


class Device:
    def __init__(self, name: str, flags: int, entry: ParameterSet):
        self.library, self.entry, self.handle = CDLL(BUILD / "lib/libpqaccel.so"), entry, c_void_p()
        self.library.pqa_set_find.restype = c_void_p
        self.set = c_void_p(self.library.pqa_set_find(entry.name.encode()))
        given = byref(_DeviceOptions(sizeof(_DeviceOptions), flags, TIMEOUT_MS))
        opener = self.library.pqa_device_open
        assert opener(byref(self.handle), None, c_size_t(0), name.encode(), given) == OK

    def close(self):
        self.library.pqa_device_close(self.handle)

    def keygen(self, seed):
        pk, sk = buffer(self.entry.public_key_bytes), buffer(self.entry.private_key_bytes)
        outputs = *_span(pk), *_span(sk)
        assert self.library.pqa_keygen(self.handle, *outputs, self.set, *_span(seed)) == OK
        return pk.raw, sk.raw

    def sign(self, sk, message, coins, how=None):
        """The status and the signature."""
        key, sig = c_void_p(), buffer(self.entry.signature_bytes)
        status = self.library.pqa_key_load_private(self.handle, byref(key), self.set, *_span(sk))
        if status == OK:
            status = self.library.pqa_sign_ex(key, *_span(sig), *_span(message), how, *_span(coins))
        self.library.pqa_key_free(key)
        return status, sig.raw

    def verify(self, pk, message, sig, how=None):
        inputs = *_span(pk), *_span(message), *_span(sig)
        return self.library.pqa_verify_with_key(self.handle, self.set, *inputs, how)

    def verify_stream(self, items):
        """The verdict on each public key, message and signature, from one call."""
        pks, messages, sigs = zip(*items, strict=True)
        count, verdicts = c_size_t(len(items)), (c_int * len(items))()
        listed = (_Bytes * len(items))(*((message, len(message)) for message in messages))
        inputs = *_span(b"".join(pks)), listed, *_span(b"".join(sigs))
        call = self.library.pqa_verify_with_key_batch
        status = call(self.handle, count, verdicts, self.set, *inputs, None)
        assert status == (REFUSED if any(verdicts) else OK)
        return list(verdicts)
