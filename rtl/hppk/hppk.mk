# The hppk core's microcode. It needs only the system's Python.

ASSEMBLER := $(wildcard api/*.py rtl/common/assembler/*.py)

$(GEN)/pqa_hppk_rom.sv $(GEN)/pqa_hppk_sets_pkg.sv &: $(ASSEMBLER) $(wildcard rtl/hppk/microcode/*.py)
	@$(SYSTEM_PYTHON) -m rtl.hppk.microcode.build $(GEN)
