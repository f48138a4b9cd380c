# The benchmark's one program, which `pqaccel bench` starts, and the demo.

BENCH_SOURCES := $(wildcard bench/*.c $(addprefix bench/,measure/*.c print/*.c study/*.c))
# From the folder above the command's, as host/cli/bench.c expects it.
BENCH_PATH := lib/pqaccel/pqaccel-bench
BENCH := $(BUILD)/$(BENCH_PATH)

# The RTL is a prerequisite because a change to it makes the routed clock out of date.
$(GEN)/pqa_figures.h: bench/embed_figures.py bench/published.csv $(wildcard flow/results.json) \
        $(API_SOURCES) $(SIM_SOURCES)
	@$(SYSTEM_PYTHON) -m bench.embed_figures $@
$(call built_from,bench/measure/figures.c): $(GEN)/pqa_figures.h
$(foreach flavour,release sanitized coverage,$(call host_objects,$(flavour),$(BENCH_SOURCES))) \
    $(BENCH_SOURCES:%=lint-tidy/%): $(TOOLS_JSON)

# It lies among the bundled libraries, of which GMP is there for its golden model alone.
BENCH_PARTS := $(call host_objects,release,$(BENCH_SOURCES)) $(GOLDEN_OBJECTS) $(RELOCATABLE_SPECS)
LINK_BENCH = mkdir -p $(@D) && $(RELOCATABLE_LINK) $(LINK_FLAGS) $(filter %.o %.a,$^) -lgmp -lcrypto \
    $(JSON_LIBRARY) $(SIM_LDLIBS) -ldl -Wl,--enable-new-dtags,-rpath,'$$ORIGIN' -o $@

$(BENCH): $(call library_objects,release) $(BENCH_PARTS) | $(BUNDLED)
	@$(LINK_BENCH)

all host-tests: $(BENCH)

.PHONY: install-bench
install: install-bench
install-bench: all
	@install -D -m 755 -t "$(INSTALL_ROOT)/lib/pqaccel" $(BENCH)

# The tests' sanitized command starts a sanitized benchmark.
SANITIZED_BENCH := $(BUILD)/host-tests/$(BENCH_PATH)
$(SANITIZED_BENCH): $(call library_objects,sanitized) $(call host_objects,sanitized,$(BENCH_SOURCES)) \
        $(GOLDEN_OBJECTS)
	@mkdir -p $(@D)
	@$(TOOL_CXX) $(SANITIZERS) $^ $(GOLDEN_LDLIBS) $(JSON_LDLIBS) -pthread -ldl -o $@
host-tests: $(SANITIZED_BENCH)

# ---- The demo ----

# $(call demo_sets,cores)
demo_sets = $(shell $(SYSTEM_PYTHON) -m api.sets --demo $(1))
DEMO_CORES := $(if $(filter all,$(CORE)),$(CORES),$(or $(CORE),mlkem))
ifneq ($(and $(filter demo,$(MAKECMDGOALS)),$(filter-out $(CORES),$(DEMO_CORES))),)
$(error there is no core '$(DEMO_CORES)'. The cores are: $(CORES), or all)
endif

# The demo of one core has a program of its own, so that it does not wait for the other models.
$(BUILD)/demo/harness-%.o: sim/harness.c $(wildcard sim/*.h host/lib/*.h) $(API_GENERATED) $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(filter-out $(SIM_DEFINES),$(PINNED_CC)) $(call sim_defines,$*) -c $< -o $@

define demo_rules
$(BENCH)-$(1): $(call sim_objects,$(1)) $(BUILD)/demo/harness-$(1).o \
        $(call host_objects,release,$(LIBRARY_SOURCES)) $(BENCH_PARTS) | $(BUNDLED)
	@$$(LINK_BENCH)
endef
$(foreach core,$(CORES),$(eval $(call demo_rules,$(core))))

.PHONY: demo
demo: $(if $(word 2,$(DEMO_CORES)),$(BENCH),$(BENCH)-$(DEMO_CORES)) ## run ML-KEM's RTL, check it and compare its speed; [CORE=name|all]
	@$(foreach core,$(DEMO_CORES),\
	    $< $(if $(CORE),,--verdict) --device sim:$(core) --require-rtl $(call demo_sets,$(core)) &&) true

include bench/peers/peers.mk
