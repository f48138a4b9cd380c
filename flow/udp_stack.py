"""Write LiteEth's UDP stack as the module pqa_udp_stack, from the PHY's bytes to one UDP port.

It answers ARP, and nothing else by itself. It finds every address by ARP, so it has no gateway.
Secrets pass through it, so unlike LiteEth's own, its reset zeroes every register and memory.
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from liteeth.common import eth_mac_description, eth_phy_description, ethernet_type_ip
from liteeth.core.arp import LiteEthARP
from liteeth.core.ip import LiteEthIP
from liteeth.core.udp import LiteEthUDP
from liteeth.mac import LiteEthMAC
from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXContext
from litex.gen.fhdl import verilog
from litex.soc.interconnect import stream
from migen import ClockDomain, ClockDomainsRenamer, If, Memory, Module, Mux, Signal
from migen.fhdl.tools import list_signals, list_special_ios, list_targets, lower_specials

from api import ethernet
from api.render import write_whole

MODULE = "pqa_udp_stack"
# Four bytes a cycle outrun the wire from 32 MHz on. The PHY's side has one, at 125 MHz.
BEAT_BITS = 32
# Only ARP's timeouts follow from it, and they need not be exact.
NOMINAL_HERTZ = 80_000_000
WAIVERS = "COMBDLY", "CASEINCOMPLETE", "UNOPTFLAT", "UNUSEDSIGNAL", "WIDTH", "UNSIGNED", "CMPCONST"


def slice_of(layout: Any) -> Any:
    return stream.Buffer(layout, pipe_valid=True, pipe_ready=True)


class Phy:
    dw = 8

    def __init__(self) -> None:
        self.sink = stream.Endpoint(eth_phy_description(self.dw))
        self.source = stream.Endpoint(eth_phy_description(self.dw))


class Layers(Module):  # type: ignore[misc]
    """As in LiteEthUDPIPCore, but without ICMP, and with a register in the two longest paths of
    `ready`: from UDP back to the MAC, and from the PHY back to its clock crossing."""

    def __init__(self, phy: Phy, mac_address: Any, address: Any) -> None:
        mac = LiteEthMAC(phy, BEAT_BITS, tx_cdc_buffered=True, rx_cdc_buffered=True)
        arp = LiteEthARP(mac, mac_address, address, NOMINAL_HERTZ, dw=BEAT_BITS)

        to_phy = ClockDomainsRenamer("eth_tx")(slice_of(eth_phy_description(phy.dw)))
        stages = mac.core.tx_datapath.pipeline
        (narrowing,) = (n for n, at in enumerate(stages) if isinstance(at, stream.StrideConverter))
        stages.insert(narrowing + 1, to_phy)

        to_ip = slice_of(eth_mac_description(BEAT_BITS))
        port = mac.crossbar.get_port(ethernet_type_ip, BEAT_BITS)
        self.comb += port.source.connect(to_ip.sink)
        sliced = SimpleNamespace(sink=port.sink, source=to_ip.source)
        below_ip = SimpleNamespace(crossbar=SimpleNamespace(get_port=lambda *_: sliced))
        ip = LiteEthIP(
            below_ip, mac_address, address, arp.table, with_broadcast=False, dw=BEAT_BITS
        )

        self.submodules.udp = LiteEthUDP(ip, address, BEAT_BITS)
        self.submodules += mac, arp, to_phy, to_ip, ip


class Stack(Module):  # type: ignore[misc]
    def __init__(self) -> None:
        self.ports: dict[str, Any] = {}
        clocks = {
            name: (self.port(f"{name}clk_i"), self.port(f"{name}rst_i")) for name in ("", "phy_")
        }
        for name, side in ("sys", ""), ("eth_rx", "phy_"), ("eth_tx", "phy_"):
            domain = ClockDomain(name)
            self.clock_domains += domain
            self.comb += [domain.clk.eq(clocks[side][0]), domain.rst.eq(clocks[side][1])]

        phy = Phy()
        layers = Layers(phy, self.port("mac_i", 48), self.port("address_i", 32))
        self.submodules.layers = layers
        udp = layers.udp.crossbar.get_port(ethernet.PORT, dw=BEAT_BITS)
        self.comb += [
            phy.sink.ready.eq(1),
            udp.source.ready.eq(1),
            udp.sink.src_port.eq(ethernet.PORT),
            udp.sink.last_be.eq(udp.sink.last << (BEAT_BITS // 8 - 1)),
        ]
        for field in "data", "valid", "last":
            self.connect(f"phy_rx_{field}_i", getattr(phy.source, field))
            self.connect(f"rx_{field}_o", getattr(udp.source, field))
            self.connect(f"tx_{field}_i", getattr(udp.sink, field))
        self.connect("phy_tx_data_o", phy.sink.data)
        self.connect("phy_tx_valid_o", phy.sink.valid)
        self.connect("rx_address_o", udp.source.ip_address)
        self.connect("rx_port_o", udp.source.src_port)
        self.connect("tx_ready_o", udp.sink.ready)
        self.connect("tx_address_i", udp.sink.ip_address)
        self.connect("tx_port_i", udp.sink.dst_port)
        self.connect("tx_bytes_i", udp.sink.length)

    def port(self, name: str, width: int = 1) -> Any:
        self.ports[name] = Signal(width, name_override=name)
        return self.ports[name]

    def connect(self, name: str, inner: Any) -> None:
        outer = self.port(name, len(inner))
        self.comb += inner.eq(outer) if name.endswith("_i") else outer.eq(inner)


def wipe_on_reset(fragment: Any) -> None:
    """A memory is clean once the reset has lasted a cycle for each word, and two more."""
    for statements in fragment.sync.values():
        for register in list_targets(statements):
            register.reset_less = False
    memories = (special for special in fragment.specials if isinstance(special, Memory))
    for memory in sorted(memories, key=lambda memory: memory.duid):
        (port,) = (port for port in memory.ports if port.we is not None)
        reset = fragment.clock_domains[port.clock.cd].rst
        sweep = Signal(len(port.adr), name="sweep", reset_less=True)
        fragment.sync.setdefault(port.clock.cd, []).append(If(reset, sweep.eq(sweep + 1)))
        for pin, while_reset in ("adr", sweep), ("we", 1), ("dat_w", 0):
            chosen = Signal(len(getattr(port, pin)), name=f"swept_{pin}")
            fragment.comb.append(chosen.eq(Mux(reset, while_reset, getattr(port, pin))))
            setattr(port, pin, chosen)


def drive_constants(fragment: Any, ports: set[Any]) -> None:
    """Migen leaves a constant to its initial value, and the module has none of those."""
    read = list_signals(fragment) | list_special_ios(fragment, True, False, False)
    driven = list_targets(fragment) | list_special_ios(fragment, False, True, False)
    for signal in sorted(read - driven - ports, key=lambda signal: signal.duid):
        fragment.comb.append(signal.eq(signal.reset))


def generate() -> list[str]:
    stack = Stack()
    platform = GenericPlatform("", [])
    LiteXContext.platform, LiteXContext.top = platform, stack
    fragment, _ = lower_specials({}, stack.get_fragment())
    ports = set(stack.ports.values())
    wipe_on_reset(fragment)
    drive_constants(fragment, ports)
    converted = verilog.convert(fragment, ports, MODULE, platform, regs_init=False)
    # The comments have the date, which would change the design's hash.
    text = re.sub(r"/\*.*?\*/|//[^\n]*|`timescale[^\n]*", "", converted.main_source, flags=re.S)
    return [
        "// Generated by flow/udp_stack.py from LiteEth, whose BSD 2-Clause licence applies.",
        *(f"// verilator lint_off {warning}" for warning in WAIVERS),
        *(line.rstrip() for line in text.splitlines() if line.strip()),
        *(f"// verilator lint_on {warning}" for warning in WAIVERS),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_whole(parser.parse_args().folder / f"{MODULE}.sv", generate())


if __name__ == "__main__":
    main()
