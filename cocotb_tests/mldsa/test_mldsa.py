"""The whole mldsa core against the golden model, through its ports."""

import math
import random
import re
from dataclasses import replace

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

from api.packets import request
from api.protocol import WORD_BYTES, Cause, Opcode
from api.schemes.mldsa import ATTEMPT_LIMIT, MLDSA_SETS
from cocotb_tests.mldsa.mldsa_bench import (
    Bench,
    field_taking,
    random_field,
    random_keys,
    signing,
)
from cocotb_tests.support.api_driver import STOPS, span
from cocotb_tests.support.helpers import cycle, state_differences
from cocotb_tests.support.runner import run_bench
from golden import known_answers, mldsa, model
from golden.known_answers import flipped
from golden.mldsa import rare_cases
from rtl.mldsa.microcode.layout import PRIVATE_SLOT
from rtl.mldsa.microcode.programs import BLOCKS

SMALL, MEDIUM, LARGE = MLDSA_SETS
# The most cycles to make keys, to sign on average, to verify, and to verify with a fresh key.
TARGETS = {
    "ml-dsa-44": (1893, 8900, 1900, 1890),
    "ml-dsa-65": (3138, 14500, 2300, 3410),
    "ml-dsa-87": (4272, 14700, 2900, 4720),
}
MEAN_ATTEMPTS = {"ml-dsa-44": 4.36, "ml-dsa-65": 5.14, "ml-dsa-87": 3.91}
SHAKE256_RATE = 136


async def log_blocks(dut):
    """Log how long each block of microcode takes, for the table in docs/schemes/mldsa/core.md."""
    names, began = [*BLOCKS, None], 0
    while True:
        block = names[int(dut.block.value)]
        await dut.block.value_change
        if block:
            cocotb.log.info("%s: %d", block, cycle() - began)
        began = cycle()


@cocotb.test()
async def every_set_gives_its_known_answers_within_its_targets(dut):
    bench = await Bench.start(dut)
    cocotb.start_soon(log_blocks(dut))
    identity = (await bench.driver.execute(Opcode.IDENTIFY)).public
    assert int.from_bytes(identity[WORD_BYTES:], "little") == sum(1 << e.id for e in MLDSA_SETS)
    missed = []
    for entry in (LARGE, SMALL, MEDIUM):
        case = known_answers.cases(entry.name)[0]
        field = mldsa.pure(case.msg)
        made = await bench.keygen(entry, case.keygen_coins)
        fresh = await bench.verify(entry, case.pk, field, case.sig, brings_key=True)
        loads = await bench.load_public(entry, case.pk), await bench.load_private(entry, case.sk)
        signed = await bench.sign(entry, case.sk, field, case.sign_coins)
        verified = await bench.verify(entry, case.pk, field, case.sig)
        assert (made.public, made.secret, signed.public) == (case.pk, case.sk, case.sig)
        assert fresh.cause is verified.cause is Cause.NONE

        # Signing's time is linear in its attempts, so two signatures give its mean.
        key = mldsa.private_key(entry.name, case.sk)
        taken = len(key.attempts(field, case.sign_coins))
        other = 1 if taken > 1 else 2
        second = await bench.sign(entry, case.sk, mldsa.pure(message_taking(key, other)))
        each = (signed.cycles - second.cycles) / (taken - other)
        mean = round(second.cycles + (MEAN_ATTEMPTS[entry.name] - other) * each)
        cycles = (made.cycles, mean, verified.cycles, fresh.cycles)
        cocotb.log.info("%s: %s; loads %s", entry.name, cycles, [load.cycles for load in loads])
        missed += [
            pair for pair in zip(cycles, TARGETS[entry.name], strict=True) if max(pair) > pair[1]
        ]
    assert missed == []


def message_taking(key, attempts):
    """The same in every run, so that the cycles are too."""
    messages = (known_answers.derive(32, "message", n) for n in range(1000))
    return next(m for m in messages if len(key.attempts(mldsa.pure(m))) == attempts)


@cocotb.test()
async def the_samplers_meet_their_rare_cases(dut):
    bench = await Bench.start(dut)
    for entry in (SMALL, MEDIUM):
        for seed in rare_cases.seeds(entry).values():
            await bench.keygen(entry, seed)


@cocotb.test()
async def an_entry_of_the_matrix_that_falls_short_is_made_again(dut):
    """No known seed needs a sixth block, so this gives one pass only four, which never suffice."""
    bench = await Bench.start(dut)
    control = dut.u_engine.u_matrix.u_control
    passes = math.ceil(SMALL.k * SMALL.l / len(dut.u_engine.u_matrix.g_sponge))
    for starved in (0, random.randrange(1, passes - 1), passes - 1):
        made = cocotb.start_soon(bench.keygen(SMALL, random.randbytes(SMALL.key_seed_bytes)))
        for _ in range(starved + 1):
            await RisingEdge(control.loads)
        await FallingEdge(control.loads)
        await FallingEdge(dut.clk_i)
        control.blocks_left_q.value = 4
        await RisingEdge(control.falls_short)
        await made


@cocotb.test()
async def each_bound_rejects_an_attempt_and_only_at_its_edge(dut):
    """The other sets' cases are among their known answers, which run on the `sim` device."""
    bench = await Bench.start(dut)
    loaded = None
    for title, sk, message in (*rare_cases.signings(SMALL), *rare_cases.ct0_signings(SMALL)):
        cocotb.log.info(title)
        if sk != loaded:
            await bench.load_private(SMALL, loaded := sk)
        await bench.sign(SMALL, sk, mldsa.pure(message))
        bench.check_scratch_is_zero()


@cocotb.test()
async def a_secret_out_of_range_signs_as_the_standard_says(dut):
    """The core keeps s1 + 2^11 s2 in one product, which must hold the largest of either."""
    bench = await Bench.start(dut)
    sk = random_keys(MEDIUM).sk
    s_bytes = 32 * MEDIUM.s_bits * (MEDIUM.k + MEDIUM.l)
    sk = sk[:128] + b"\xff" * s_bytes + sk[128 + s_bytes :]
    await bench.load_private(MEDIUM, sk)
    await bench.sign(MEDIUM, sk, field_taking(MEDIUM, sk, 2))


@cocotb.test()
async def signing_gives_up_at_its_limit_and_sends_nothing(dut):
    """A thousand attempts take too long here, so this moves the count on."""
    bench = await Bench.start(dut)
    keys = random_keys(SMALL)
    await bench.load_private(SMALL, keys.sk)
    field = field_taking(SMALL, keys.sk, 3)
    for allowed, cause in ((2, Cause.DRAW_LIMIT), (3, Cause.NONE)):
        running = cocotb.start_soon(bench.driver.run(signing(SMALL, field)))
        await RisingEdge(dut.busy)
        dut.u_sequencer.attempts_q.value = ATTEMPT_LIMIT - allowed
        await RisingEdge(dut.public_result_valid)
        await RisingEdge(dut.clk_i)
        assert (int(dut.result.value) == 0) == (cause is Cause.DRAW_LIMIT)
        reply = await running
        assert reply.cause is cause
        assert reply.public == (b"" if cause else mldsa.sign(SMALL.name, keys.sk, field).sig)
        bench.check_scratch_is_zero()


@cocotb.test()
async def malformed_signatures_are_refused_and_take_no_longer(dut):
    """All of ML-DSA-44's edges, and some of each other set's. `sim` runs them all."""
    bench = await Bench.start(dut)
    for entry in MLDSA_SETS:
        cases = list(rare_cases.verifications(entry))
        await bench.load_public(entry, cases[0].pk)
        cycles = []
        for title, is_valid, pk, message, sig in (
            cases if entry is SMALL else random.sample(cases, 3)
        ):
            reply = await bench.verify(entry, pk, mldsa.pure(message), sig)
            assert reply.cause is (Cause.NONE if is_valid else Cause.REFUSED), title
            cycles.append(reply.cycles)
        # Only SampleInBall's rejections vary the time, and they are public.
        assert max(cycles) - min(cycles) < 50, cycles


@cocotb.test()
async def messages_of_every_form_and_at_every_edge(dut):
    bench = await Bench.start(dut)
    keys = await bench.load_keys(SMALL)
    key = mldsa.private_key(SMALL.name, keys.sk)
    # tr takes 64 bytes of the first block.
    edge = SHAKE256_RATE - len(key.tr)
    lengths = (0, 1, edge - 8, edge - 1, edge, edge + 1, edge + SHAKE256_RATE, 3000 + edge)
    fields = [mldsa.formatted(random.randbytes(length)) for length in lengths]
    fields += [mldsa.pure(b"text", random.randbytes(255)), mldsa.prehashed(b"text", "sha2-512")]
    fields += [mldsa.external(random.randbytes(64)), mldsa.formatted(random.randbytes(64))]
    for field in fields:
        bench.jitter(random.random() < 0.5)
        sig = mldsa.sign(SMALL.name, keys.sk, field).sig
        assert (await bench.verify(SMALL, keys.pk, field, sig)).cause is Cause.NONE

    field = field_taking(SMALL, keys.sk, 1)
    signed = await bench.sign(SMALL, keys.sk, mldsa.external(key.mu(field)))
    assert (await bench.verify(SMALL, keys.pk, field, signed.public)).cause is Cause.NONE


@cocotb.test()
async def a_message_of_no_known_form_is_refused(dut):
    bench = await Bench.start(dut)
    keys = await bench.load_keys(SMALL)
    mu = random.randbytes(64)
    sig = mldsa.sign(SMALL.name, keys.sk, mldsa.external(mu)).sig
    wrong_sizes = [
        mldsa.external(body) for body in (b"", mu[:56], mu[:63], mu + b"\0", mu + mu[:8])
    ]
    wrong_forms = [flipped(mldsa.external(mu), bit) for bit in (0, 1, random.randrange(2, 64))]
    for field in (b"", mldsa.formatted(b"")[:7], *wrong_sizes, *wrong_forms):
        bench.jitter(random.random() < 0.5)
        reply = await bench.verify(SMALL, keys.pk, field, sig)
        assert reply.cause in (Cause.BAD_LENGTH, Cause.BAD_TYPE)
    assert (await bench.sign(SMALL, keys.sk, wrong_sizes[2])).cause is Cause.BAD_LENGTH
    assert (await bench.verify(SMALL, keys.pk, mldsa.external(mu), sig)).cause is Cause.NONE


@cocotb.test()
async def the_slots_are_independent_under_gaps_and_stalls(dut):
    """Key generation and a key that comes with its request borrow the public key's expansion."""
    bench = await Bench.start(dut)
    peer, stranger = random_keys(MEDIUM), random_keys(SMALL)
    seed = random.randbytes(SMALL.key_seed_bytes)
    own, field = model.keygen(SMALL.name, seed), random_field()
    peers_sig = mldsa.sign(MEDIUM.name, peer.sk, field).sig
    strangers_sig = mldsa.sign(SMALL.name, stranger.sk, field).sig
    for step in (
        bench.load_public(MEDIUM, peer.pk),
        bench.keygen(SMALL, seed, keep_key=True),
        bench.verify(MEDIUM, peer.pk, field, peers_sig),
        bench.verify(SMALL, stranger.pk, field, strangers_sig, brings_key=True),
        bench.verify(MEDIUM, peer.pk, field, peers_sig),
        bench.keygen(SMALL, random.randbytes(SMALL.key_seed_bytes)),
        bench.sign(SMALL, own.sk, field_taking(SMALL, own.sk, 3)),
    ):
        bench.jitter()
        assert (await step).cause is Cause.NONE


@cocotb.test()
async def each_request_of_a_stream_has_its_own_verdict(dut):
    bench = await Bench.start(dut)
    requests = []
    for entry, is_valid in ((SMALL, True), (SMALL, False), (MEDIUM, True), (SMALL, True)):
        keys, field = random_keys(entry), random_field()
        sig = mldsa.sign(entry.name, keys.sk, field).sig
        pk = keys.pk if is_valid else flipped(keys.pk, random.randrange(8 * len(keys.pk)))
        requests.append(request(Opcode.VERIFY, entry.id, field, sig, with_key=pk, overlap=True))
    replies = await bench.driver.run_stream(requests)
    assert [reply.cause for reply in replies] == [Cause.NONE, Cause.REFUSED, Cause.NONE, Cause.NONE]
    assert span(replies) < sum(reply.cycles for reply in replies) + 4 * len(replies)


async def record_handshakes(dut, trace):
    ports = [dut.busy_o, dut.pdi_ready_o, dut.sdi_ready_o, dut.rdi_ready_o]
    ports += [dut.pdo_valid_o, dut.pdo_last_o, dut.sdo_valid_o]
    while True:
        await RisingEdge(dut.clk_i)
        trace.append([int(port.value) for port in ports])


@cocotb.test()
async def no_coefficient_of_the_key_moves_a_cycle(dut):
    """Two keys with the same rho, K and tr make the same challenges, but all else differs."""
    bench = await Bench.start(dut)
    first = random_keys(SMALL).sk
    second = first[:128] + random_keys(SMALL).sk[128:]
    keys = [mldsa.private_key(SMALL.name, sk) for sk in (first, second)]
    # Each rejects the first attempt at its first checks, but for its own reason.
    while True:
        field = field_taking(SMALL, first, 2)
        faults = [[a.faults for a in key.attempts(field)] for key in keys]
        if faults[0][1:] == faults[1][1:] and all(each[0] & {"z", "r0"} for each in faults):
            break
    traces = []
    for sk in (first, second):
        traces.append([])
        recorder = cocotb.start_soon(record_handshakes(dut, traces[-1]))
        bench.note_cycles("load", await bench.load_private(SMALL, sk))
        bench.note_cycles("sign", await bench.sign(SMALL, sk, field))
        recorder.cancel()
    # The recorder and the driver wake at the same edges in either order.
    assert traces[0][1 : len(traces[1]) - 2] == traces[1][1:-2]
    bench.check_constant_time()


# What may differ after two operations with one loaded key: where a FIFO or a delay line stands,
# which follows the time that has passed; and a new key's matrix and the length of the last field,
# which are public.
MAY_DIFFER = re.compile(
    r"\.(read_q|write_q|scrub_q|write_address)$|u_sums\.\w+_address_i$"
    r"|u_matrix\.|u_shell\.u_status|u_intake\.body_words_q$"
)


@cocotb.test()
async def an_operation_leaves_no_trace_of_its_secrets(dut):
    """Nor of its rejected attempts, nor of a larger key that a load has replaced."""
    bench = await Bench.start(dut)
    keys = random_keys(SMALL)
    await bench.load_private(LARGE, random_keys(LARGE).sk)
    bench.check_scratch_is_zero()
    await bench.load_private(SMALL, keys.sk)
    assert not any(bench.stored(PRIVATE_SLOT.rest(len(keys.sk) // WORD_BYTES)))
    assert not any(any(bank[64 * SMALL.k :]) for bank in bench.key_transforms())

    signed, generated = [], []
    for _ in range(2):
        await bench.keygen(SMALL, random.randbytes(SMALL.key_seed_bytes))
        generated.append(await bench.quiet_state(24))
        await bench.sign(SMALL, keys.sk, field_taking(SMALL, keys.sk, 2))
        signed.append(await bench.quiet_state(24))
    assert [name for name in state_differences(*signed) if not MAY_DIFFER.search(name)] == []
    assert [name for name in state_differences(*generated) if not MAY_DIFFER.search(name)] == []


@cocotb.test()
async def the_larger_sets_leave_no_scratch_either(dut):
    bench = await Bench.start(dut)
    for entry in (MEDIUM, LARGE):
        seed = random.randbytes(entry.key_seed_bytes)
        sk = model.keygen(entry.name, seed).sk
        await bench.keygen(entry, seed, keep_key=True)
        bench.check_scratch_is_zero()
        await bench.sign(entry, sk, field_taking(entry, sk, 2))
        bench.check_scratch_is_zero()
    await bench.keygen(LARGE, random.randbytes(LARGE.key_seed_bytes))
    bench.check_scratch_is_zero()


@cocotb.test()
async def malformed_instructions_leave_the_keys(dut):
    bench = await Bench.start(dut)
    keys = await bench.load_keys(SMALL)
    field, sig, coins = random_field(), bytes(SMALL.signature_bytes), mldsa.NO_COINS
    good = request(Opcode.VERIFY, SMALL.id, field, sig)
    await bench.check_refusals(
        (request(Opcode.ENCAPS, SMALL.id), Cause.BAD_OPCODE),
        (request(Opcode.KEYGEN, SMALL.id - 1), Cause.BAD_SET),
        (request(Opcode.KEYGEN, LARGE.id + 1), Cause.BAD_SET),
        (request(Opcode.SIGN, LARGE.id, field), Cause.NO_KEY),
        (request(Opcode.VERIFY, SMALL.id, field, sig, batch=2), Cause.BAD_BATCH),
        (request(Opcode.SIGN, SMALL.id, field, coins=coins, with_key=keys.sk), Cause.BAD_FLAGS),
        (request(Opcode.VERIFY, SMALL.id, field, sig[:-1]), Cause.BAD_LENGTH),
        (replace(good, pdi=[*good.pdi, 0]), Cause.BAD_LENGTH),
    )
    bench.check_wiped()
    await bench.sign_and_verify(SMALL, keys)


def working_requests(keys):
    """Each operation that has secrets, and a number of cycles that it surely lasts."""
    return (
        (signing(SMALL, field_taking(SMALL, keys.sk, 2)), 4000),
        (request(Opcode.KEYGEN, SMALL.id, coins=random.randbytes(SMALL.key_seed_bytes)), 1500),
    )


@cocotb.test()
async def an_abort_wipes_all_but_the_loaded_keys(dut):
    bench = await Bench.start(dut)
    keys = random_keys(SMALL)
    public = request(Opcode.LOAD_PUBLIC, SMALL.id, keys.pk)
    private = request(Opcode.LOAD_PRIVATE, SMALL.id, keys.sk)
    await bench.driver.abort_at_status(public)
    await bench.cut_short(private, random.randrange(5, 1500), "abort")
    assert bench.holds_a_public_key() and not bench.holds_a_private_key()
    await bench.driver.abort_at_status(private)
    verifying = request(Opcode.VERIFY, SMALL.id, b"", random.randbytes(SMALL.signature_bytes))
    loaded = bench.slots()

    def check_only_the_keys_are_left():
        bench.check_wiped()
        assert bench.slots() == loaded

    spans = [*working_requests(keys), (verifying, 1400)]
    await bench.check_aborts(spans, check_only_the_keys_are_left)
    await bench.sign_and_verify(SMALL, keys)

    await bench.check_aborted_load_and_zeroise(public, random.randrange(5, 1100))


@cocotb.test()
async def an_abort_at_any_write_to_the_store_spares_the_keys(dut):
    """Only the mover and the drainer write the memory that holds the slots.

    A halt reaches them four cycles after the abort, so these moments put it before, in and after
    a run of each. The long message has taken the mover's address round to the public slot.
    """
    bench = await Bench.start(dut)
    keys = await bench.load_keys(SMALL)
    loaded, engine = bench.slots(), dut.u_engine
    short = signing(SMALL, mldsa.external(random.randbytes(64)))
    long = signing(SMALL, mldsa.formatted(random.randbytes(8 * 1024)))
    generating = request(Opcode.KEYGEN, SMALL.id, coins=random.randbytes(SMALL.key_seed_bytes))
    for packets, signal, delays in (
        (generating, engine.u_hash.squeezes_q, range(24, 48, 2)),
        (short, dut.port_valid, range(0, 24, 2)),
        (long, dut.port_valid, [random.randrange(1100, 1300) for _ in range(2)]),
    ):
        for delay in delays:
            if packets is not generating:
                # This skips the key's expansion, which each abort drops and this test ignores.
                dut.u_sequencer.private_expanded_q.value = 1
            served = cocotb.start_soon(bench.driver.run(packets))
            await RisingEdge(signal)
            await ClockCycles(dut.clk_i, delay + 1)
            served.cancel()
            await bench.driver.stop("abort")
            assert bench.slots() == loaded, delay
    await bench.sign_and_verify(SMALL, keys)


@cocotb.test()
async def secrets_leave_no_trace_after_zeroise_or_reset(dut):
    bench = await Bench.start(dut)
    for operation, how in enumerate(random.sample(STOPS[1:], 2)):

        async def prepare(operation=operation):
            keys = random_keys(SMALL)
            await bench.load_private(SMALL, keys.sk)
            return working_requests(keys)[operation][0]

        lasts = working_requests(random_keys(SMALL))[operation][1]
        await bench.check_no_trace(prepare, random.randrange(1, lasts), how)
        assert not bench.holds_a_private_key()
    await bench.keygen(SMALL, random.randbytes(SMALL.key_seed_bytes))


def test_mldsa():
    run_bench(__file__, core="mldsa")
