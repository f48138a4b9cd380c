"""The sections that answer papers: each scheme's own, GMU's, the SMES paper's, and other cores."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from bench.report import compare, quotes, summary
from bench.report import markdown as md
from bench.report.compare import Row, ratio
from bench.report.data import Quoted, Report

# Each scheme's smaller and larger set, and its operations with the public and the private key.
GMU_SCHEMES = (
    ("ntru-ees1087ep1", "ntru-ees1499ep1", "encrypt", "decrypt"),
    ("rainbow-17-12-12", "rainbow-i", "verify", "sign"),
)
Figure = Callable[[Row], float | None]
Format = Callable[[float | None], str]
OF_A_SET: tuple[tuple[str, Figure, Format], ...] = (
    ("public key, bytes", lambda row: row.set.public_key_bytes, md.count),
    ("private key, bytes", lambda row: row.set.private_key_bytes, md.count),
    ("MHz", lambda row: row.routed and row.routed.fmax_mhz, md.number),
    ("LUT4", lambda row: row.routed and row.routed.lut4, md.count),
    ("FF", lambda row: row.routed and row.routed.ff, md.count),
    ("DSP", lambda row: row.routed and row.routed.dsp, md.count),
    ("BRAM", lambda row: row.routed and row.routed.bram, md.count),
)
OF_AN_OPERATION: tuple[tuple[str, Figure, Format], ...] = (
    ("cycles", lambda row: row.hardware and row.hardware.cycles, md.count),
    ("key load, cycles", lambda row: row.hardware and row.hardware.key_load_cycles, md.count),
    ("µs", lambda row: row.fpga_us, md.number),
    ("time × area", lambda row: row.time_area, md.number),
    ("speed-up over the fastest CPU code", lambda row: ratio(1, row.time_ratio), md.number),
    ("speed-up over the golden model", lambda r: ratio(r.golden.median_us, r.fpga_us), md.number),
)


def gmu_lines(usual: dict[tuple[str, str], Row]) -> Iterator[list[str]]:
    def line(title: str, figure: Figure, show: Format, use: int) -> list[str]:
        cells = [title]
        for small, large, *operations in GMU_SCHEMES:
            rows = (usual.get((name, operations[use])) for name in (small, large))
            first, second = (figure(row) if row else None for row in rows)
            cells += [show(first), show(second), md.times(ratio(second, first))]
        return cells

    def words(title: str, word: Callable[[str], str]) -> list[str]:
        return [title, *(cell for s in GMU_SCHEMES for cell in (word(s[0]), word(s[1]), ""))]

    labels = {name: row.set.label for (name, _), row in usual.items()}
    yield words("security first claimed", quotes.CLAIMED_SECURITY.__getitem__)
    yield words("label today", lambda name: labels.get(name, md.NONE))
    yield from (line(*figure, 0) for figure in OF_A_SET)
    for use, name in enumerate(("encrypt, verify", "decrypt, sign")):
        for title, figure, show in OF_AN_OPERATION:
            yield line(f"{name}: {title}", figure, show, use)


def ntru_and_rainbow(rows: list[Row]) -> Iterator[str]:
    yield "## NTRUEncrypt beside Rainbow"
    yield (
        "GMU set out to compare these two through one hardware API, at one security level. The "
        "API is the same here, but **the levels are not**: NTRU's sets claim 192 and 256 bits, "
        "while Rainbow's claimed 80 bits and level I, and Rainbow has since been broken. One "
        "encrypts and the other signs, so operations are paired by the key that they use."
    )
    heading = "".join(f" | >`{small}` | >`{large}` | >growth" for small, large, *_ in GMU_SCHEMES)
    yield md.table("figure" + heading, gmu_lines(compare.on_usual_core(rows)))
    yield (
        "They scale differently. One NTRU core runs both sets, so a larger set costs only time. "
        "Each Rainbow set needs a core of its own, and the keys of levels III and V do not fit "
        "the chip."
    )
    yield (
        f"{quotes.GMU_SPEED_UP}. That figure is quoted, and was not reproduced: the speed-ups "
        "above are a smaller FPGA's, over far faster software."
    )
    if any(md.age(row.routed) for row in rows if row.set.name in quotes.CLAIMED_SECURITY):
        yield f"{md.OUT_OF_DATE} The table's clocks, areas and times are out of date."


def smes_lines(report: Report, rows: list[Row]) -> Iterator[list[str]]:
    def here(code: str, name: str, *tasks: str) -> list[str]:
        return [md.number(report.median(code, name, task)) for task in tasks]

    usual = compare.on_usual_core(rows)
    for entry in (entry for entry in report.our_sets if entry.scheme == "SMES"):
        quoted = (report.quote(entry.name, task) for task in ("map", "invert"))
        on_fpga = (usual[entry.name, task] for task in ("encaps", "decaps"))
        yield [
            md.set_name(entry),
            entry.name.removeprefix("smes-"),
            *(md.number(quote and quote.cycles / 1000) for quote in quoted),
            *here(entry.code, entry.name, "encaps", "decaps"),
            *(summary.fpga_time(row, row.fpga_us) for row in on_fpga),
        ]
    for rival in quotes.SMES_RIVALS:
        yield [
            md.code(rival.name),
            str(rival.bits),
            md.number(rival.encrypt_kilocycles),
            md.number(rival.decrypt_kilocycles),
            *here("rsa", rival.name, "encrypt", "decrypt"),
            *[md.NONE] * 2,
        ]


def smes_and_rivals(report: Report, rows: list[Row]) -> Iterator[str]:
    yield "## SMES beside RSA, Ring-LWE and RSMES"
    yield (
        "The quoted figures are thousands of cycles, from Table 8 of the SMES paper (Peng et al.). "
        "It timed its basic scheme on a 3.6 GHz Core i7-4790, and took the other rows from other "
        "work. Ring-LWE and RSMES were not run here. Our figures are for the whole KEM."
    )
    yield md.table(
        "set | >bits claimed | >quoted: encrypt | >decrypt | >this CPU, µs: encrypt | >decrypt "
        "| >FPGA, µs: encrypt | >decrypt",
        smes_lines(report, rows),
    )


def other_cores(report: Report, rows: list[Row]) -> Iterator[str]:
    usual = compare.on_usual_core(rows)
    lines, notes = [], {}
    for quote in (quote for quote in report.quoted if quote.cpu.startswith("FPGA")):
        operation, _, name = quote.operation.partition("/")
        name = name or quote.paper.partition(":")[0]
        if (row := usual.get((quote.set, operation))) and (ours := row.hardware):
            loaded = ours.mean_cycles or ours.cycles
            cold = loaded + ours.key_load_cycles if ours.mean_cycles else ours.cold_cycles
            verdict = md.winner(ratio(row.us_of(cold), quote.us), "theirs")
            lines.append(
                [md.set_name(row.set), operation + ", mean" * bool(ours.mean_cycles)]
                + [*map(md.count, (loaded, cold, quote.cycles)), name]
                + [summary.fpga_time(row, row.us_of(cold)), md.number(quote.us)]
                + [verdict.replace("FPGA", "ours")]
            )
            notes[name] = f"- Quoted from {quote.paper} ({quote.table}); {quote.caveat}."
    yield "## Other FPGA designs"
    yield (
        "A design that gives no clock has no time and no ratio. HOPE-MLKEM and GMU's core expand "
        "their keys on every call, and so compare with our cold call."
    )
    yield md.table(
        "set | operation | >our cycles | >cold | >theirs (quoted) | design | >our µs, cold "
        "| >their µs | faster",
        lines,
    )
    yield "\n".join(notes.values())


def paper_cells(row: Row, paper: Quoted) -> list[str]:
    mark = md.mark(paper)
    against = ratio(row.fpga_cold_us, paper.us)
    return [
        mark + md.count(paper.cycles),
        mark + md.number(paper.us) if paper.us else md.NONE,
        md.number(compare.median_of(row.fastest_cold)),
        summary.fpga_time(row, row.fpga_cold_us),
        md.winner(against, "paper") + " (roughly)" * bool(mark and against),
    ]


def source_lines(rows: list[Row]) -> Iterator[list[str]]:
    for scheme in dict.fromkeys(row.set.scheme for row in rows if row.paper):
        quotes = [row.paper for row in rows if row.paper and row.set.scheme == scheme]
        cells = zip(*((q.paper, q.table, q.cpu, q.caveat) for q in quotes), strict=True)
        yield [scheme, *("; ".join(dict.fromkeys("; ".join(c).split("; "))) for c in cells)]


def own_schemes(rows: list[Row]) -> Iterator[str]:
    usual = list(compare.on_usual_core(rows).values())
    yield "## Each scheme's own paper"
    yield (
        "A paper's µs are its cycles over its nominal clock. Its calls start from the key's bytes, "
        "so they stand beside our cold calls. ≈ is approximate, and &lt; a bound."
    )
    yield md.table(
        "set | operation | >paper, cycles | >paper, µs | >this CPU, µs | >FPGA, µs "
        "| FPGA or paper faster",
        (
            [md.set_name(row.set), row.operation, *paper_cells(row, row.paper)]
            for row in usual
            if row.paper
        ),
    )
    yield md.table("scheme | quoted from | where | on | caveats", source_lines(usual))


def phase_lines(report: Report) -> Iterator[list[str]]:
    for entry in report.sets:
        multiply, bpgm, mgf = (
            report.median(entry.code, entry.name, phase) for phase in ("multiply", "bpgm", "mgf")
        )
        for operation, products in (("encrypt", 1), ("decrypt", 2)):
            whole = report.timing(entry.code, entry.name, operation)
            if whole and multiply and bpgm and mgf:
                shares = [100 * us / whole.median_us for us in (products * multiply, bpgm, mgf)]
                cells = [f"{share:.0f}" for share in (*shares, 100 - sum(shares))]
                yield [md.set_name(entry), operation, md.code_of(whole), *cells]


def ntru_phases(report: Report) -> Iterator[str]:
    yield "## Where NTRUEncrypt's time goes on a CPU"
    yield (
        "Each phase is timed alone, and given in per cent of the operation. BPGM and MGF include "
        f"their hashing. GMU's paper found about {quotes.GMU_MULTIPLY_PERCENT} % in "
        "multiplication, for libntruencrypt on a Cortex-A9."
    )
    yield md.table(
        "set | operation | code | >multiplication | >BPGM | >MGF | >the rest", phase_lines(report)
    )
