"""Build the bitstream of a core on a board and record its figures, or load it."""

from __future__ import annotations

import argparse
import hashlib
import ipaddress
import json
import math
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

from api import ethernet, link
from api.render import write_whole
from flow import board, floorplan, job, pnr, results, sources, synth, timing
from flow.board import Board, Clock
from flow.sources import ROOT, Design
from flow.synth import Netlist

RECORDS = Path("flow/bitstreams.json")
# Speed grade 6 runs at about 0.77 of grade 8, which leaves a tenth for the luck of a placement.
SHARE_OF_CORE_CLOCK = Fraction(70, 100)
SLOWEST_GRADE_MHZ = 77  # what 100 MHz at grade 8 comes to
RECORD_ROUNDING = Fraction(1, 200)  # a record gives its clock to a hundredth of a MHz
# How much faster than its clock a bitstream must route, for the PLL's jitter and the model's error.
LEAST_SLACK = Fraction(3, 100)
# These meet their clock as first routed. In the others, one detour of the router can miss it.
CORES_WITH_SLACK = ("mlkem",)
# With fewer, a cycle's doubt about where a bit starts leaves a real line too little margin.
LEAST_CLOCKS_PER_BIT = 8
# The UDP stack moves four bytes a cycle, and must outrun the wire with its pauses.
LEAST_ETHERNET_MHZ = 50
NEXTPNR_DEVICES = {
    **{f"LFE5U-{size}F": f"{size}k" for size in (12, 25, 45, 85)},
    **{f"LFE5UM5G-{size}F": f"um5g-{size}k" for size in (45, 85)},
}
LOADER = "openFPGALoader"


def source_hash(core: Design, around: Design) -> str:
    return hashlib.sha256((core.digest() + around.digest()).encode()).hexdigest()


def with_pins(target: Board) -> Design:
    around = target.design()
    return around._replace(files=(*around.files, target.pins))


def _recorded(target: str, core: str, root: Path) -> results.Entry:
    entry: results.Entry = results.read(root / RECORDS).get(target, {}).get(core, {})
    return entry


def choose_clock(target: Board, core: str, asked_mhz: str, root: Path = ROOT) -> Clock:
    """The clock asked for, or that of the last good build, or else a share of the core's own."""
    if asked_mhz:
        if not re.fullmatch(r"[1-9]\d*(\.\d+)?", asked_mhz):
            raise job.FlowError(f"MHZ must be a number such as 62.5, not '{asked_mhz}'")
        return board.slowest_clock(target.reference_mhz, Fraction(asked_mhz))
    routed = results.load(root).get(core)
    if not routed:
        raise job.FlowError(
            f"{results.RESULTS} has no clock for {core}. Run `make pnr CORE={core}`, or give MHZ="
        )
    if not results.is_current(core, root):
        print(f"the clock follows from a route of older sources of {core}")
    least = SHARE_OF_CORE_CLOCK * Fraction(str(routed["fmax_mhz"]))
    built = _recorded(target.name, core, root)
    if built.get("core_fmax_mhz") == routed["fmax_mhz"]:
        least = Fraction(str(built["clock_mhz"])) - RECORD_ROUNDING
    return board.slowest_clock(target.reference_mhz, least)


def surround(
    netlist: Netlist,
    core: Design,
    around: Design,
    folder: Path,
    parameters: dict[str, int],
    shallow: bool = False,
) -> Netlist:
    """Synthesise a board's top around an empty core, then put the finished netlist in its place."""
    module = netlist["modules"][core.top]
    shell = folder / "core.sv"
    shell.write_text(pnr.black_box(core.top, module["ports"]))
    files = (shell, *(path for path in around.files if path.suffix == ".sv"))
    options = [
        *(f"-G {name}=32'd{value}" for name, value in parameters.items()),
        *board.defines(core),
        *synth.ECP5_OPTIONS,
    ]
    commands = [
        synth.read_command(around._replace(files=files), folder, options),
        "check -assert",
        *synth.ecp5_commands(around.top, shallow=shallow),
    ]
    whole = synth.run_yosys(f"synthesising {around.top}", commands, folder / "board")
    insert_core(whole, around.top, netlist, core)
    return whole


def insert_core(whole: Netlist, top: str, netlist: Netlist, core: Design) -> None:
    """Put a core's finished netlist in the place of its black box."""
    # Under this name, the timing report finds the core's registers.
    cells = whole["modules"][top]["cells"]
    (instance,) = (name for name, cell in cells.items() if cell["type"] == core.top)
    cells[timing.INSTANCE.rstrip(".")] = cells.pop(instance)
    module = netlist["modules"][core.top]
    module["attributes"].pop("top", None)
    whole["modules"][core.top] = module


def check_timing(
    report: timing.Report, mhz: Fraction, margin: float, of_phy: bool = False
) -> float:
    """Return the fastest that the core's clock or the PHY's could run, if that is enough."""
    (timed,) = (row for net, row in report["fmax"].items() if (board.PHY_CLOCK in net) == of_phy)
    achieved: float = math.floor(timed["achieved"] * 100) / 100
    # nextpnr works the clock out from the PLL's settings by itself, so this checks ours.
    found = timed["constraint"] / (1 + margin)
    if not math.isclose(found, mhz, rel_tol=1e-3):
        raise job.FlowError(
            f"nextpnr finds a clock of {found:.2f} MHz, not {float(mhz):.2f}. "
            "Do the board's top and its constraints agree on the reference?"
        )
    needed = mhz * (1 + LEAST_SLACK)
    if timed["achieved"] < needed:
        raise job.FlowError(
            f"timing is not met: {float(mhz):.2f} MHz with {float(LEAST_SLACK):.0%} "
            f"of slack needs {float(needed):.2f} MHz, and the design reaches {achieved} MHz. "
            "No bitstream was written. Try another SEED=, or a lower MHZ="
        )
    return achieved


def apply_floorplan(whole: Netlist, top: str, core: Design, target: Board, is_large: bool) -> None:
    """`is_large` says that far more than a serial link lies around the core."""
    if target.device not in floorplan.DEVICES:
        return
    least_period = floorplan.LEAST_PERIOD_WITH_NEIGHBOUR if is_large else 1
    floorplan.apply(whole["modules"][core.top], core.name, least_period)
    pin = floorplan.pin_neighbour if is_large else floorplan.pin_link
    pin(whole["modules"][top], core.name)


def _effort(core: str, target: Board, clock: Clock, is_large: bool) -> floorplan.Effort:
    effort = floorplan.EFFORTS.get(core, floorplan.NO_EFFORT)
    effort = effort._replace(recalls_strays=effort.recalls_strays or is_large)
    # To repair paths that a slow clock allows, such as a CPU's, would take the spreader hours.
    if clock.mhz < SLOWEST_GRADE_MHZ and not target.phy_mhz:
        effort = effort._replace(goal=effort.goal * SLOWEST_GRADE_MHZ / float(clock.mhz))
    # The PHY's clock has little to spare, and no MHZ= can lower it.
    if core not in CORES_WITH_SLACK or target.phy_mhz:
        return effort._replace(reroutes=True, margin=float(LEAST_SLACK))
    return effort


def route_and_pack(
    whole: Netlist,
    core: Design,
    target: Board,
    pins: str,
    clock: Clock,
    seed: int,
    folder: Path,
    is_large: bool,
) -> results.Entry:
    """Write packed.bit in `folder`, which holds the file `pins`, only if timing is met."""
    options = [
        *(f"--{NEXTPNR_DEVICES[target.device]}", "--package", target.package),
        *("--speed", str(target.speed_grade), "--lpf", pins),
    ]
    outputs = ["--textcfg", "routed.config"]
    spreads = target.device in floorplan.DEVICES and core.name in floorplan.SPREAD_CORES
    effort = _effort(core.name, target, clock, is_large) if spreads else floorplan.NO_EFFORT
    lut4, report = pnr.run_nextpnr(
        whole,
        folder,
        seed,
        options,
        spreads=spreads,
        outputs=outputs,
        effort=effort,
        clocks=2 if target.phy_mhz else 1,
    )
    paths = timing.describe(report, whole, core.top)
    (folder / "timing.txt").write_text(paths)
    print(paths)
    achieved = {"fmax_mhz": check_timing(report, clock.mhz, effort.margin)}
    if target.phy_mhz:
        achieved["phy_fmax_mhz"] = check_timing(report, target.phy_mhz, effort.margin, of_phy=True)
    pack = ["yowasp-ecppack", "--compress", "routed.config", "packed.bit"]
    job.run("packing", pack, folder / "ecppack.log")
    return {
        "clock_mhz": round(float(clock.mhz), 2),
        **achieved,
        "lut4": lut4,
        "ff": report["utilization"]["TRELLIS_FF"]["used"],
        "dsp": report["utilization"]["MULT18X18D"]["used"],
        "bram": report["utilization"]["DP16KD"]["used"],
        "seed": seed,
        **pnr.conditions(core),
        "device": target.device,
        "speed_grade": target.speed_grade,
    }


def check_baud(baud: int, clock: Clock) -> int:
    if baud not in link.BAUDS:
        rates = ", ".join(map(str, link.BAUDS))
        raise job.FlowError(f"the serial driver cannot open BAUD={baud}. The rates are {rates}")
    if baud * LEAST_CLOCKS_PER_BIT > clock.mhz * 10**6:
        raise job.FlowError(
            f"BAUD={baud} does not suit {float(clock.mhz):.2f} MHz: a bit must last "
            f"{LEAST_CLOCKS_PER_BIT} cycles or more"
        )
    return baud


def check_address(text: str, clock: Clock) -> int:
    """Return the board's address as a number."""
    if clock.mhz < LEAST_ETHERNET_MHZ:
        raise job.FlowError(f"the Ethernet link needs a clock of {LEAST_ETHERNET_MHZ} MHz or more")
    try:
        address = ipaddress.IPv4Address(text)
    except ValueError as error:
        raise job.FlowError(f"ADDRESS must be like {ethernet.ADDRESS}, not '{text}'") from error
    if not address.is_private or address.is_loopback or address.packed[-1] in (0, 255):
        raise job.FlowError(
            f"ADDRESS={text} does not suit a direct cable: it must be of a private network, "
            "and end in 1 to 254"
        )
    return int(address)


def build(
    core: Design,
    target: Board,
    clock: Clock,
    work: Path,
    output: Path,
    baud: int,
    seed: int,
    address: str = ethernet.ADDRESS,
) -> results.Entry:
    """Write `output`, and its figures beside it, only if timing is met."""
    if target.device not in NEXTPNR_DEVICES:
        raise job.FlowError(f"{target.pins}: the devices are {', '.join(NEXTPNR_DEVICES)}")
    parameters = {"Multiplier": clock.multiplier, "Divider": clock.divider}
    if target.phy_mhz:
        parameters["Address"] = check_address(address, clock)
    else:
        parameters["Baud"] = check_baud(baud, clock)
    setting = {"address": address} if target.phy_mhz else {"baud": baud}
    is_large = bool(target.phy_mhz)
    core, core_folder = job.snapshot(core, work)
    netlist = synth.synthesise(core, core_folder, "ecp5")
    variant = " ".join(map(str, (core_folder.name, *parameters.values(), seed)))
    around, folder = job.snapshot(with_pins(target), work, variant)

    with job.locked(folder / "lock"):
        # The UDP stack has a few deep paths, and the PHY's must not grow as deep as those.
        whole = surround(netlist, core, around, folder, parameters, is_large)
        apply_floorplan(whole, around.top, core, target, is_large)
        shutil.copy(around.files[-1], folder)
        figures = route_and_pack(
            whole, core, target, target.pins.name, clock, seed, folder, is_large
        )
        entry = {**figures, **setting, "source_hash": source_hash(core, around)}
        output.parent.mkdir(parents=True, exist_ok=True)
        output.with_suffix(".json").unlink(missing_ok=True)
        (folder / "packed.bit").replace(output)
        write_whole(output.with_suffix(".json"), [json.dumps(entry, indent=2)])
    return entry


def recorded_seed(target: str, core: str, root: Path = ROOT) -> int:
    """The seed that last met timing. On the same sources and tools, it does so again."""
    seed: int = _recorded(target, core, root).get("seed", 1)
    return seed


def record(target: str, core: str, entry: results.Entry, root: Path = ROOT) -> None:
    boards = results.read(root / RECORDS)
    routed = results.load(root).get(core, {})
    cores = {**boards.get(target, {}), core: {**entry, "core_fmax_mhz": routed.get("fmax_mhz")}}
    boards[target] = dict(sorted(cores.items()))
    results.write(root / RECORDS, boards)


def summary(entry: results.Entry) -> str:
    used = synth.describe({key.upper(): entry[key] for key in ("lut4", "ff", "dsp", "bram")})
    return f"{used}; runs at {entry['clock_mhz']} MHz, routed to {entry['fmax_mhz']} MHz"


def program(core: Design, target: Board, bitstream: Path) -> None:
    if not shutil.which(LOADER):
        raise job.FlowError(
            f"{LOADER} is not installed, and make does not install it. Get it from your system's "
            "packages, for example with `apt install openfpgaloader`"
        )
    remake = f"Run `make bitstream CORE={core.name} BOARD={target.name}`"
    figures = bitstream.with_suffix(".json")
    if not (bitstream.exists() and figures.exists()):
        raise job.FlowError(f"there is no {bitstream}. {remake}")
    if json.loads(figures.read_text())["source_hash"] != source_hash(core, with_pins(target)):
        raise job.FlowError(f"{bitstream} was built from other sources. {remake}")
    if subprocess.run([LOADER, "-b", target.loader, bitstream], check=False).returncode != 0:
        raise job.FlowError(f"{LOADER} failed. Is the board plugged in, and its port not in use?")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("build", "program"))
    parser.add_argument("--core", required=True)
    parser.add_argument("--board", required=True)
    parser.add_argument("--build", type=Path, required=True, help="make's BUILD")
    parser.add_argument("--mhz", default="", help="the least clock, if not the recorded one")
    parser.add_argument("--baud", type=int, help="for a board with a serial link")
    parser.add_argument("--address", help="for a board with Ethernet: its own, in IPv4")
    parser.add_argument("--seed", type=int, help="the placer's, if not the recorded one")
    given = parser.parse_args()
    if not given.core:
        raise job.FlowError(f"give CORE= ({', '.join(sources.core_names())})")
    core, target = sources.core(given.core), board.find(given.board)
    output = given.build / "bitstreams" / f"{core.name}-{target.name}.bit"
    if given.action == "program":
        program(core, target, output)
        return

    if target.phy_mhz and given.baud is not None:
        raise job.FlowError(f"{target.name} has Ethernet, so it takes ADDRESS= and not BAUD=")
    if not target.phy_mhz and given.address:
        raise job.FlowError(f"{target.name} has a serial link, so it takes BAUD= and not ADDRESS=")
    work = given.build / "fpga"
    clock = choose_clock(target, core.name, given.mhz)
    print(f"{core.name} on {target.name} at {float(clock.mhz):.2f} MHz", flush=True)
    seed = recorded_seed(target.name, core.name) if given.seed is None else given.seed
    baud = link.BAUD if given.baud is None else given.baud
    entry = build(core, target, clock, work, output, baud, seed, given.address or ethernet.ADDRESS)
    with job.locked(work / "lock"):
        record(target.name, core.name, entry)
    print(f"{output}: {summary(entry)}")


if __name__ == "__main__":
    job.main(main)
