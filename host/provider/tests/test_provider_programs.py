"""Programs that use the provider through OpenSSL's API, with sanitizers: cases.c."""

import pytest

from api.link import Request
from api.schemes.mlkem import FAMILY
from host.provider.tests.support import CASES, HYBRID, KEMS, SIGNERS
from sim.board_tools import relay, virtual_board

DEPTH = FAMILY.cores[0].depth


def run_case(stock, case, name, **settings):
    ours = stock.with_provider(CASES.with_name("pqaccel.so"), **settings)
    ours.run(f"{case} {name}", program=CASES)
    log = ours.take_log()
    assert {entry.ran_on for entry in log} == {"rtl"}
    return log


@pytest.fixture
def board():
    with virtual_board("mlkem") as started:
        yield started


@pytest.mark.parametrize("name", [*KEMS, HYBRID, *SIGNERS])
def test_keys_and_operations_agree_with_the_default_provider(stock, name):
    run_case(stock, "keys", name)
    run_case(stock, "signature" if name in SIGNERS else "kem", name)


@pytest.mark.parametrize("case", ["threads", "workers"])
@pytest.mark.parametrize("name", [HYBRID, "ML-DSA-44"])
def test_concurrent_callers_get_their_own_answers(stock, case, name):
    run_case(stock, case, name)


def test_the_requests_of_a_crowd_overlap_in_the_core(stock):
    log = run_case(stock, "crowd", "ML-KEM-512")
    assert len(log) == 3 * (1 + 40)
    alone = {entry.operation: entry.cycles for entry in log[:3]}
    full = [entry for entry in log if entry.batch >= DEPTH]
    assert full and all(entry.cycles / entry.batch < 0.8 * alone[entry.operation] for entry in full)


def test_workers_share_one_board_and_fill_its_queue(stock, board):
    log = run_case(stock, "workers", "ML-KEM-512", device=f"serial:{board.path}")
    assert len({entry.process for entry in log}) == 1 + 7
    assert max(entry.batch for entry in log) >= DEPTH


def test_threads_go_on_when_the_worker_with_the_board_is_killed(stock, board):
    log = run_case(stock, "killed-worker", "ML-KEM-512", device=f"serial:{board.path}")
    assert [entry.operation for entry in log].count("decaps") == 3


def test_the_board_is_zeroised_when_a_program_ends_with_a_key_in_hand(stock, board):
    kinds = []

    def note(frame):
        if frame.words or frame.header["kind"] == Request.ZEROISE:
            kinds.append(frame.header["kind"])
        return frame.raw

    with relay(board, note) as port:
        run_case(stock, "exit", "ML-KEM-512", device=f"serial:{port}")
    assert Request.RDI in kinds and kinds[-1] == Request.ZEROISE
