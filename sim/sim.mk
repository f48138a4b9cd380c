# The sim device: one Verilated model for each core, the Verilator runtime, and the harness.

SIM_DIR := $(BUILD)/sim
VERILATOR_INCLUDE := $(TOOL_PREFIX)/share/verilator/include

# Every register starts random, so that a missing reset shows. The benches check the assertions.
SIM_VERILATOR_FLAGS := --cc --quiet -O3 --trace-vcd --trace-structs --no-timing --no-assert \
    --x-assign unique --x-initial unique -Wno-fatal -Wno-lint -Wno-style
SIM_SHARED_FLAGS := -fPIC -fvisibility=hidden -fvisibility-inlines-hidden -ffunction-sections \
    -fdata-sections -DVL_USER_FATAL
SIM_CXXFLAGS := -std=gnu++17 -O1 $(SIM_SHARED_FLAGS) -isystem $(VERILATOR_INCLUDE) \
    -isystem $(VERILATOR_INCLUDE)/vltstd
SIM_WARNINGS := -Wall -Wextra $(if $(CI),-Werror)
# $(call compile_model,folder,prefix) makes the archive prefix__ALL.a there.
compile_model = $(MAKE) -s -C $(1) -f $(CURDIR)/sim/compile_model.mk MODEL=$(2) CXX=$(TOOL_CXX) \
    AR=$(TOOL_AR) OPT_FAST=-O1 USER_CPPFLAGS='$(SIM_SHARED_FLAGS)' $(2)__ALL.a >/dev/null

SIM_RUNTIME := $(addprefix $(SIM_DIR)/runtime/,verilated.o verilated_vcd_c.o verilated_threads.o)
# The models come first, so that the longest job starts first.
# $(call sim_objects,cores)
sim_objects = $(1:%=$(SIM_DIR)/%/model.o) $(1:%=$(SIM_DIR)/%/core.a) $(SIM_RUNTIME) $(SIM_DIR)/fatal.o
SIM_OBJECTS := $(call sim_objects,$(CORES))
SIM_LDLIBS := -static-libstdc++ -static-libgcc -pthread
sim_defines = '-DPQA_SIM_CORES(X)=$(foreach core,$(1),X($(subst -,_,$(core))))'
SIM_DEFINES := $(call sim_defines,$(CORES))

$(SIM_RUNTIME): $(SIM_DIR)/runtime/%.o: sim/sim.mk $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(TOOL_CXX) $(SIM_CXXFLAGS) -c $(VERILATOR_INCLUDE)/$*.cpp -o $@

$(SIM_DIR)/fatal.o: sim/fatal.cpp sim/sim.mk $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(SIM_WARNINGS) -c $< -o $@

# $(call sim_core_rules,folder in rtl/,its name in C)
define sim_core_rules
SIM_SOURCES_$(1) := $(call core_sources,$(1))
SIM_SOURCES += $$(SIM_SOURCES_$(1))

$(SIM_DIR)/$(1)/verilated.done: rtl/$(1)/sources.f $$(SIM_SOURCES_$(1)) sim/sim.mk \
        sim/compile_model.mk $(TOOLS_BUILD)
	@echo "sim: building the model of the $(1) core"
	@rm -rf $$(@D) && mkdir -p $$(@D)
	@verilator $(SIM_VERILATOR_FLAGS) --top-module pqa_$(2) -Mdir $$(@D) $$(SIM_SOURCES_$(1))
	@touch $$@

$(SIM_DIR)/$(1)/core.a: $(SIM_DIR)/$(1)/verilated.done
	+@$$(call compile_model,$$(@D),Vpqa_$(2))
	@cp $$(@D)/Vpqa_$(2)__ALL.a $$@

$(SIM_DIR)/$(1)/model.o: sim/model.cpp sim/model.h host/driver/link.h $(GEN)/pqa_protocol.h \
        $(SIM_DIR)/$(1)/verilated.done
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(SIM_WARNINGS) -iquote host -iquote host/lib -Ihost/include -I$(GEN) \
	    -isystem $$(@D) -DPQA_CORE=$(2) '-DPQA_CORE_NAME="$(1)"' \
	    '-DPQA_CORE_HEADER="Vpqa_$(2).h"' -c $$< -o $$@
endef
$(foreach core,$(CORES),$(eval $(call sim_core_rules,$(core),$(subst -,_,$(core)))))
