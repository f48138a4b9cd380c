# The generated sources of the shared units.

$(GEN)/pqa_isa_pkg.sv: rtl/common/assembler/isa.py $(wildcard api/*.py)
	@$(SYSTEM_PYTHON) -m rtl.common.assembler.isa $@
