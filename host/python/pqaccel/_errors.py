"""An exception for each cause. Its message is the library's own."""

from ._native import Pqa


class Error(Exception):
    """The base of all of pqaccel's exceptions."""


class InvalidSignature(Error):
    """The signature does not verify for this message and key."""


class InvalidCiphertext(Error):
    """The ciphertext or the sealed file was changed, or is for another key."""


class InvalidKey(Error, ValueError):
    """A key or its file is malformed, or is not of the kind or set that was asked for."""


class ArgumentError(Error, ValueError):
    """An argument makes no sense for this call."""


class LengthError(ArgumentError):
    """Bytes have another length than the set's, or a message or a context is too long."""


class CoinsError(ArgumentError):
    """The caller's coins ran out, or are not random."""


class UnknownSetError(ArgumentError):
    """No parameter set has this name."""


class UnknownDeviceError(ArgumentError):
    """No device has this name."""


class InsecureSetError(Error):
    """The set is broken or only for research, and the device was not told to allow that."""


class UnsupportedError(Error):
    """The set or the device lacks what was asked."""


class NotInRtlError(UnsupportedError):
    """The device requires RTL, and the CPU would have done the work."""


class ClosedError(Error, ValueError):
    """The device or the key has been closed, or belongs to the parent of this process."""


class BusyError(Error):
    """Something else occupies the device."""


class DeviceError(Error):
    """The link failed, or the answer broke the protocol."""


class WrongCoreError(DeviceError):
    """What answered is not a core with this set."""


class DeviceTimeoutError(DeviceError, TimeoutError):
    """The device stopped answering. It may be used again."""


class SystemFailure(Error):
    """There is no memory or no randomness, or OpenSSL failed."""


_BY_STATUS: dict[int, type[Error]] = {
    Pqa.REFUSED: InvalidCiphertext,
    Pqa.ERR_ARGUMENT: ArgumentError,
    Pqa.ERR_LENGTH: LengthError,
    Pqa.ERR_KEY: InvalidKey,
    Pqa.ERR_FEW_COINS: CoinsError,
    Pqa.ERR_BAD_COINS: CoinsError,
    Pqa.ERR_UNSUPPORTED: UnsupportedError,
    Pqa.ERR_NOT_IN_RTL: NotInRtlError,
    Pqa.ERR_BUSY: BusyError,
    Pqa.ERR_UNKNOWN_DEVICE: UnknownDeviceError,
    Pqa.ERR_WRONG_CORE: WrongCoreError,
    Pqa.ERR_TIMEOUT: DeviceTimeoutError,
    Pqa.ERR_DEVICE: DeviceError,
    Pqa.ERR_SYSTEM: SystemFailure,
    Pqa.ERR_INSECURE: InsecureSetError,
}


def check(status: int, message: bytes) -> None:
    if status != Pqa.OK:
        raise _BY_STATUS.get(status, Error)(message.decode(errors="replace"))
