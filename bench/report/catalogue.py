"""What the report knows beforehand: its peers, and which sets stand for their schemes."""

from typing import NamedTuple


class PeerSource(NamedTuple):
    schemes: str
    package: str
    how_built: str


PEERS = {
    "liboqs": PeerSource(
        "ML-KEM, Kyber, HQC, BIKE, Classic McEliece, ML-DSA, Falcon, SPHINCS+, UOV",
        "liboqs, in the crate oqs-sys 0.11.0",
        "`-O3`, for this CPU. Its HQC is portable C only",
    ),
    "pqclean-kems": PeerSource(
        "NTRU-HPS, Saber",
        "PQClean, in the crate pqcrypto-rainbow 0.3.0",
        "`-O3`, AVX2, with PQClean's portable SHA-3",
    ),
    "pqclean-rainbow": PeerSource(
        "Rainbow",
        "PQClean, in the crate pqcrypto-rainbow 0.3.0",
        "`-O3`, portable and not optimised: UOV shows what tuned code does",
    ),
    "libntru": PeerSource(
        "NTRUEncrypt",
        "libntru 0.5, in the crate ntru 0.5.6",
        "`-O3`, AVX2. Our parameters in its own formats, and not constant-time",
    ),
    "rsa": PeerSource(
        "RSA",
        "the pinned OpenSSL",
        "as packaged. OAEP and PSS with SHA-256, and OpenSSL's own coins",
    ),
}

# `sim` picks each set's usual core, and hppk-hls is no set's usual one.
DEVICES = ("sim", "sim:hppk-hls")
SECOND_CORES = ("hppk-hls",)

HEADLINE = (
    ("ml-kem-768", "encaps"),
    ("ml-kem-768", "decaps"),
    ("ntru-ees1087ep1", "encrypt"),
    ("ntru-ees1087ep1", "decrypt"),
    ("rainbow-i", "sign"),
    ("rainbow-i", "verify"),
    ("smes-128", "encaps"),
    ("smes-128", "decaps"),
    ("hppk-kem-64-m2", "encaps"),
    ("hppk-kem-64-m2", "decaps"),
    ("hppk-ds-64", "sign"),
)

# The plots would drown in the 36 sets of the HPPK family, so they show only these of them.
FAMILY_PREFIXES = ("hppk-", "mppk-")
PLOTTED_OF_FAMILY = (
    *("hppk-kem-32-m2", "hppk-kem-48-m2", "hppk-kem-64-m2"),
    *("hppk-ds-64", "hppk-ds-96", "hppk-ds-128"),
    *("mppk-115", "mppk-415", "mppk-325"),
)

ROUND_4 = {
    1: ("mceliece-348864f", "bike-l1", "hqc-128", "kyber-512"),
    3: ("mceliece-460896f", "bike-l3", "hqc-192", "kyber-768"),
    5: ("mceliece-6688128f", "bike-l5", "hqc-256", "kyber-1024"),
}
KEM_OPERATIONS = ("keygen", "encaps", "decaps")


def is_plotted(set_name: str) -> bool:
    return set_name in PLOTTED_OF_FAMILY or not set_name.startswith(FAMILY_PREFIXES)
