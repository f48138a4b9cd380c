# The Rainbow cores' copy of their sets. It needs only the system's Python.

$(GEN)/pqa_rainbow_sets_pkg.sv: $(API_SOURCES) rtl/rainbow/sets_package.py
	@$(SYSTEM_PYTHON) -m rtl.rainbow.sets_package $(GEN)
