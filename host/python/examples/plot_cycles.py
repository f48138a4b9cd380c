"""Plot the cycles that a core takes against the time that this CPU takes for the same work.

Each point is one item of a stream, with the key loaded. The cycles are counted in simulation. The
times are measured here, with pqaccel's own CPU code, and include Python's handling of the bytes.
"""

import argparse
import time
from collections.abc import Callable
from typing import NamedTuple

import pqaccel
from matplotlib.figure import Figure

REPEATS = 20


class Point(NamedTuple):
    set: str
    operation: str
    cycles: float
    microseconds: float


def streams(
    key: pqaccel.PrivateKey, public: pqaccel.PublicKey, items: int
) -> dict[str, Callable[[], object]]:
    """The second stream takes what the first has made."""
    made: list[bytes] = []
    messages = [index.to_bytes(32, "little") for index in range(items)]

    def encapsulate() -> None:
        made[:] = (sent.ciphertext for sent in public.encapsulate_many(items))

    def sign() -> None:
        made[:] = key.sign_many(messages)

    if "encaps" in key.set.operations:
        return {"encaps": encapsulate, "decaps": lambda: key.decapsulate_many(made)}
    return {"sign": sign, "verify": lambda: public.verify_many(made, messages)}


def seconds_of(stream: Callable[[], object]) -> float:
    start = time.perf_counter()
    stream()
    return time.perf_counter() - start


def measure(name: str, items: int) -> list[Point]:
    with (
        pqaccel.Device("cpu", allow_insecure=True) as cpu,
        pqaccel.Device("sim", allow_insecure=True, require_rtl=True) as sim,
    ):
        key = cpu.generate(name)
        on_cpu = streams(key, key.public_key(), items)
        on_sim = streams(
            sim.load_private_key(key.private_bytes()),
            sim.load_public_key(key.public_key().public_bytes()),
            items,
        )
        points = []
        for operation, stream in on_sim.items():
            stream()
            best = min(seconds_of(on_cpu[operation]) for _ in range(REPEATS))
            points.append(
                Point(name, operation, sim.last_report.cycles / items, best * 1e6 / items)
            )
        return points


def plot(points: list[Point], megahertz: float) -> Figure:
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for name in dict.fromkeys(point.set for point in points):
        own = [point for point in points if point.set == name]
        axes.loglog([p.microseconds for p in own], [p.cycles for p in own], "o", label=name)
    for point in points:
        place = point.microseconds, point.cycles
        axes.annotate(point.operation, place, xytext=(5, -3), textcoords="offset points")
    ends = [f(point.microseconds for point in points) * by for f, by in ((min, 0.7), (max, 1.4))]
    label = f"equal time at an assumed {megahertz:g} MHz; below it the core is faster"
    axes.loglog(ends, [end * megahertz for end in ends], "--", color="grey", label=label)
    axes.set(xlabel="µs an item, measured on this CPU", ylabel="cycles an item, simulated")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["ml-kem-512", "ml-kem-768", "ml-kem-1024"])
    parser.add_argument("--items", type=int, default=64, help="in a stream")
    parser.add_argument("--mhz", type=float, default=100, help="the clock to assume for the core")
    parser.add_argument("--out", default="cycles.png")
    arguments = parser.parse_args()
    if arguments.items < 1 or arguments.mhz <= 0:
        parser.error("--items and --mhz must be above 0")
    try:
        points = [point for name in arguments.sets for point in measure(name, arguments.items)]
    except pqaccel.Error as error:
        parser.error(str(error))
    for name, operation, cycles, microseconds in points:
        print(f"{name:18} {operation:7} {cycles:9.0f} cycles on rtl {microseconds:9.1f} µs on cpu")
    plot(points, arguments.mhz).savefig(arguments.out, dpi=150)


if __name__ == "__main__":
    main()
