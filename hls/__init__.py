"""Kernels in DSLX, and the tools that turn them into Verilog and measure them."""
