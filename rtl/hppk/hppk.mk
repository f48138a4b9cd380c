# The hppk core's instruction set and microcode. It needs only the system's Python.

ASSEMBLER := $(wildcard api/*.py rtl/hppk/assembler/*.py)

$(GEN)/pqa_isa_pkg.sv: rtl/hppk/assembler/isa.py $(wildcard api/*.py)
	@$(SYSTEM_PYTHON) -m rtl.hppk.assembler.isa $@

$(GEN)/pqa_hppk_rom.sv $(GEN)/pqa_hppk_sets_pkg.sv &: $(ASSEMBLER) $(wildcard rtl/hppk/microcode/*.py)
	@$(SYSTEM_PYTHON) -m rtl.hppk.microcode.build $(GEN)
