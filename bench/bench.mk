# The benchmark is part of the pqaccel command. These are its built-in figures and the demo.

# The RTL is a prerequisite because a change to it makes the routed clock out of date.
$(GEN)/pqa_figures.h: bench/embed_figures.py bench/published.csv $(wildcard flow/results.json) \
        $(SIM_SOURCES)
	@$(SYSTEM_PYTHON) -m bench.embed_figures $@
$(call built_from,bench/figures.c): $(GEN)/pqa_figures.h

# $(call demo_sets,cores)
demo_sets = $(shell $(SYSTEM_PYTHON) -m api.sets --demo $(1))
DEMO_CORES := $(if $(filter all,$(CORE)),$(CORES),$(or $(CORE),hppk))
ifneq ($(and $(filter demo,$(MAKECMDGOALS)),$(filter-out $(CORES),$(DEMO_CORES))),)
$(error there is no core '$(DEMO_CORES)'. The cores are: $(CORES), or all)
endif

# The demo of one core has a command of its own, so that it does not wait for the other models.
$(BUILD)/demo/harness-%.o: sim/harness.c $(wildcard sim/*.h host/lib/*.h) $(API_GENERATED) $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(filter-out $(SIM_DEFINES),$(PINNED_CC)) $(call sim_defines,$*) -c $< -o $@

define demo_rules
$(BUILD)/demo/pqaccel-$(1): $(call sim_objects,$(1)) $(BUILD)/demo/harness-$(1).o $(GOLDEN_OBJECTS) \
        $(call host_objects,release,$(LIBRARY_SOURCES) $(COMMAND_SOURCES)) $(RELOCATABLE_SPECS) | $(BUNDLED)
	@$$(LINK_COMMAND)
endef
$(foreach core,$(CORES),$(eval $(call demo_rules,$(core))))
DEMO_COMMAND := $(if $(word 2,$(DEMO_CORES)),$(COMMAND),$(BUILD)/demo/pqaccel-$(DEMO_CORES))

# hppk-hls is no set's usual core, so it is asked for by name, in a run of its own.
DEMO_USUAL := $(filter-out hppk-hls,$(DEMO_CORES))

.PHONY: demo
demo: $(DEMO_COMMAND) ## run a core's RTL, check it and compare its speed; [CORE=name|all]
	@$(if $(DEMO_USUAL),$< bench --require-rtl $(call demo_sets,$(DEMO_USUAL)))
	@$(if $(filter hppk-hls,$(DEMO_CORES)),$< bench --device sim:hppk-hls $(call demo_sets,hppk-hls))

include bench/peers/peers.mk
