"""What the report knows beforehand: its peers, and which sets stand for their schemes."""

from typing import NamedTuple, get_args

from api.description import Security
from api.sets import BY_NAME, CORES, SCHEMES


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
    "libcrux": PeerSource(
        "ML-KEM with the key kept expanded",
        "the crate libcrux-ml-kem 0.0.11",
        "Rust, optimised for this CPU",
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

# The most trusted scheme first.
TYPICAL_SETS = [
    scheme.typical_set
    for scheme in sorted(SCHEMES, key=lambda scheme: -get_args(Security).index(scheme.security))
]

# The first plot has the typical sets, and one for each core that runs none of those.
GLANCED = {*TYPICAL_SETS} | {
    core.sets[0].name
    for core in CORES.values()
    if core.sets[0].core == core.name and not any(each.name in TYPICAL_SETS for each in core.sets)
}

# The plots would drown in a core of dozens of sets, so they show only those of its demo.
UNPLOTTED = {
    entry.name
    for core in CORES.values()
    for entry in core.sets
    if entry.core == core.name and core.demo_sets and entry.name not in core.demo_sets
}

ROUND_4 = {
    1: ("mceliece-348864f", "bike-l1", "hqc-128", "kyber-512"),
    3: ("mceliece-460896f", "bike-l3", "hqc-192", "kyber-768"),
    5: ("mceliece-6688128f", "bike-l5", "hqc-256", "kyber-1024"),
}
# Our own HQC, at each of those levels.
ROUND_4_OURS = {1: "hqc-1", 3: "hqc-3", 5: "hqc-5"}
KEM_OPERATIONS = ("keygen", "encaps", "decaps")


def usual_core(set_name: str) -> str | None:
    return BY_NAME[set_name].core


def trust_rank(set_name: str) -> int:
    return TYPICAL_SETS.index(BY_NAME[set_name].scheme.typical_set)
