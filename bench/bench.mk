# The benchmark is part of the pqaccel command. These are its built-in figures and its two targets.

# The RTL is a prerequisite because a change to it makes the routed clock out of date.
$(GEN)/pqa_figures.h: bench/embed_figures.py bench/published.csv $(wildcard flow/results.json) \
        $(SIM_SOURCES)
	@$(SYSTEM_PYTHON) -m bench.embed_figures $@
$(call built_from,bench/figures.c): $(GEN)/pqa_figures.h

DEMO_SETS_hppk := hppk-kem-32-m2 hppk-kem-48-m2 hppk-kem-64-m2 hppk-ds-64 hppk-ds-96 hppk-ds-128 \
    mppk-115 mppk-415 mppk-325
DEMO_CORES := $(if $(filter all,$(CORE)),$(CORES),$(or $(CORE),hppk))
ifneq ($(and $(filter demo,$(MAKECMDGOALS)),$(filter-out $(CORES),$(DEMO_CORES))),)
$(error there is no core '$(DEMO_CORES)'. The cores are: $(CORES), or all)
endif

.PHONY: demo bench
demo: $(COMMAND) ## run a core's RTL, check it and compare its speed; [CORE=name|all]
	@$(COMMAND) bench --require-rtl $(foreach core,$(DEMO_CORES),$(DEMO_SETS_$(core)))

bench: $(COMMAND) ## the same for every set; ARGS goes to pqaccel bench
	@$(COMMAND) bench $(ARGS)
