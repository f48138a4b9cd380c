# The mldsa core's microcode. It needs only the system's Python.

$(GEN)/pqa_mldsa_rom.sv $(GEN)/pqa_mldsa_microcode_pkg.sv &: $(API_SOURCES) $(wildcard rtl/mldsa/microcode/*.py)
	@$(SYSTEM_PYTHON) -m rtl.mldsa.microcode.build $(GEN)
