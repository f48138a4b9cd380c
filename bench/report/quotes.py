"""Published figures for sets that pqaccel lacks. bench/published.csv has those for its own."""

from typing import NamedTuple


class Round4(NamedTuple):
    mean_ms: tuple[float | None, float | None, float | None]  # keygen, encaps, decaps
    sizes: tuple[int | None, int, int]  # public key, private key, ciphertext


ROUND_4_PAPER = (
    "Foshee, Freel and Murray: Performance Comparison of NIST Post-Quantum Cryptography "
    "Round 4 KEM Submissions, 2024"
)
# Its Figure 2. None is a cell that cannot be read with certainty in our copy.
ROUND_4 = {
    "mceliece-348864f": Round4((44.568, 0.11, None), (None, 6492, 96)),
    "bike-l1": Round4((0.303, 0.093, 1.766), (1541, 5223, 1573)),
    "hqc-128": Round4((None, 0.145, 0.229), (2249, 2289, 4481)),
    "kyber-512": Round4((0.037, 0.042, 0.047), (800, 1632, 768)),
    "mceliece-460896f": Round4((139.702, 0.21, None), (524160, 13608, 156)),
    "bike-l3": Round4((0.895, 0.242, 5.452), (3083, 10105, 3115)),
    "hqc-192": Round4((0.201, 0.429, 0.632), (4522, 4562, 9026)),
    "kyber-768": Round4((0.058, 0.065, 0.073), (1184, 2400, 1088)),
    "mceliece-6688128f": Round4((236.299, 0.305, 89.291), (1044992, 13932, 208)),
    "bike-l5": Round4((2.032, 0.598, 13.421), (5122, 16494, 5154)),
    "hqc-256": Round4((0.323, 0.713, 1.073), (7245, 7285, 14469)),
    "kyber-1024": Round4((None, 0.105, 0.117), (1568, 3168, 1568)),
}
# Of the three candidates, at every level: for keygen, encaps and decaps.
ROUND_4_FASTEST = ("HQC", "Classic McEliece", "HQC")

# Table 6 of the HPPK paper, by level: its own set, and the cycles of each rival's keygen, sign and
# verify. Those of ML-DSA are its rows for Dilithium that cite the specification.
HPPK_DS_RIVALS = {
    1: (
        "hppk-ds-64",
        {
            "ml-dsa-44": (300_751, 1_355_434, 327_632),
            "falcon-512": (38_194_993, 10_303_471, 68_621),
            "sphincs-sha2-128s": (358_061_994, 2_721_595_944, 2_712_044),
        },
    ),
    3: (
        "hppk-ds-96",
        {
            "ml-dsa-65": (544_232, 2_348_703, 522_267),
            "sphincs-sha2-192s": (524_116_024, 5_012_149_284, 4_333_066),
        },
    ),
    5: (
        "hppk-ds-128",
        {
            "ml-dsa-87": (819_475, 2_856_803, 871_609),
            "falcon-1024": (101_629_055, 22_423_017, 138_671),
            "sphincs-sha2-256s": (346_844_762, 4_499_800_456, 6_060_438),
        },
    ),
}


class SmesRival(NamedTuple):
    name: str
    bits: int  # of security, as the paper claims
    encrypt_kilocycles: float
    decrypt_kilocycles: float


# Table 8 of the SMES paper, which took them from other work, on other processors.
SMES_RIVALS = (
    SmesRival("Ring-LWE256", 80, 121.2, 43.3),
    SmesRival("Ring-LWE512", 112, 261.9, 96.5),
    SmesRival("RSMES80", 80, 48_000, 60_000),
    SmesRival("RSMES100", 100, 134_000, 149_000),
    SmesRival("rsa-1024", 80, 73.4, 1_434.7),
    SmesRival("rsa-2048", 112, 140.1, 5_588.7),
    SmesRival("rsa-3072", 128, 209.5, 14_958.3),
)

GMU_SPEED_UP = (
    "Sharif, Ferozpuri and Gaj (GMU) report an NTRUEncrypt core on a Virtex-7 that is over 400 "
    "times as fast as libntruencrypt on a 666.7 MHz Cortex-A9"
)
GMU_MULTIPLY_PERCENT = 90
# What each set claimed when it was proposed.
CLAIMED_SECURITY = {
    "ntru-ees1087ep1": "192 bits",
    "ntru-ees1499ep1": "256 bits",
    "rainbow-17-12-12": "80 bits",
    "rainbow-i": "NIST level I",
}
