"""The ntru core against answers recorded from libntruencrypt."""

import os
from pathlib import Path

import cocotb

from api.protocol import Cause
from api.schemes.ntru import NTRU_SETS
from cocotb_tests.ntru.ntru_bench import Bench
from cocotb_tests.support.runner import run_bench
from golden.ntru import ntru_reference

LARGE = NTRU_SETS[-1]


@cocotb.test()
async def the_reference_software_agrees(dut):
    """Its retries, refusals and lenient cases. The host's tests run its round trips as well."""
    bench = await Bench.start(dut)
    file = Path(os.environ["NTRU_VECTORS"])
    for fields, case in zip(ntru_reference.records(file), ntru_reference.read(file), strict=True):
        if fields["kind"] == "roundtrip" or len(case.ct) != LARGE.ciphertext_bytes:
            continue
        if case.ok:
            await bench.load_public(LARGE, case.pk)
            assert (await bench.encrypt(LARGE, case.msg, case.encrypt_coins)).public == case.ct
        else:
            if case.sk != bench.sk:
                await bench.load_private(LARGE, case.sk)
            assert (await bench.decrypt(LARGE, case.ct)).cause is Cause.REFUSED, case
    assert any("ENCRYPT" in name for name in bench.cycles)
    bench.check_constant_time()


def test_ntru_reference(outside_vectors):
    vectors = outside_vectors("ntru", "ees1499ep1.rsp")
    run_bench(__file__, core="ntru", env={"NTRU_VECTORS": str(vectors)})
