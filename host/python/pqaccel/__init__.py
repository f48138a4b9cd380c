"""Post-quantum KEMs and signatures on an FPGA accelerator, on its simulated RTL, or on the CPU.

>>> with pqaccel.Device("sim") as device:
...     key = device.generate("ml-kem-768")
...     secret, ciphertext = key.public_key().encapsulate()
...     assert key.decapsulate(ciphertext) == secret
"""

from ._connection import Report
from ._device import Device, RawKeyPair
from ._errors import (
    ArgumentError,
    BusyError,
    ClosedError,
    CoinsError,
    DeviceError,
    DeviceTimeoutError,
    Error,
    InsecureSetError,
    InvalidCiphertext,
    InvalidKey,
    InvalidSignature,
    LengthError,
    NotInRtlError,
    SystemFailure,
    UnknownDeviceError,
    UnknownSetError,
    UnsupportedError,
    WrongCoreError,
)
from ._keys import Encapsulation, PrivateKey, PublicKey
from ._native import library as _library
from ._sets import ParameterSet, find_set, sealed_set, sets

__version__: str = _library.pqa_version().decode()

__all__ = [
    "ArgumentError",
    "BusyError",
    "ClosedError",
    "CoinsError",
    "Device",
    "DeviceError",
    "DeviceTimeoutError",
    "Encapsulation",
    "Error",
    "InsecureSetError",
    "InvalidCiphertext",
    "InvalidKey",
    "InvalidSignature",
    "LengthError",
    "NotInRtlError",
    "ParameterSet",
    "PrivateKey",
    "PublicKey",
    "RawKeyPair",
    "Report",
    "SystemFailure",
    "UnknownDeviceError",
    "UnknownSetError",
    "UnsupportedError",
    "WrongCoreError",
    "find_set",
    "sealed_set",
    "sets",
]

# So that tracebacks and help() show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
