# The hppk core's instruction set and microcode. It needs only the system's Python.

ASSEMBLER := $(API_SOURCES) $(wildcard rtl/hppk/assembler/*.py)

$(GEN)/pqa_isa_pkg.sv: rtl/hppk/assembler/isa.py $(API_SOURCES)
	@$(SYSTEM_PYTHON) -m rtl.hppk.assembler.isa $@

$(GEN)/pqa_hppk_rom.sv $(GEN)/pqa_hppk_sets_pkg.sv &: $(ASSEMBLER) $(wildcard rtl/hppk/microcode/*.py)
	@$(SYSTEM_PYTHON) -m rtl.hppk.microcode.build $(GEN)
