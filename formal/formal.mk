# The proofs. formal/test_proofs.py runs every formal/*/*.sby, so `make test` includes them.

TEST_NEEDS += $(TOOLS_FPGA) $(RTL_GENERATED)

.PHONY: formal
formal: $(TOOLS_TEST) $(TOOLS_FPGA) $(RTL_GENERATED) ## run every proof, or only PROOF=
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -v --tb=short --durations=0 -n $(shell nproc) \
	    'formal/test_proofs.py$(if $(PROOF),::test_proof[$(PROOF)])'

.PHONY: formal-faults
formal-faults: $(TOOLS_TEST) $(TOOLS_FPGA) $(RTL_GENERATED) ## see planted faults break the proofs, or only PROOF=
	@$(PYTHON) -m formal.plant $(BUILD)/formal-faults $(if $(PROOF),--proof $(PROOF))
