# `make coverage`: Verilator's line and toggle coverage of rtl/, and gcov's line coverage of the C.
#
# Each run of tests leaves a mark when it has passed, so an interrupted measure resumes, and a change
# to one core measures only that core again.

COVERAGE := $(BUILD)/coverage
COVERAGE_PYTEST = SEED=1 TEST='$(COVERAGE_TEST_$*)' WAVES= $(PYTHON) -m pytest -q --tb=short

.PHONY: coverage coverage-rtl coverage-c
coverage: coverage-rtl coverage-c ## measure what the tests reach; also coverage-rtl, coverage-c

# ---- RTL, from a short soak of each core ----

# Counting toggles makes a model many times slower, so there are few operations and many changes.
COVERAGE_SOAK := --operations 150 --key-period 3
COVERAGE_SOAK_hppk := --operations 500 --key-period 3 --power-period 1000
COVERAGE_SOAK_ntru := --operations 300 --key-period 2
COVERAGE_SOAK_rainbow-i := --operations 60 --key-period 64
COVERAGE_SOAK_rainbow-17-12-12 := --operations 100 --key-period 8
COVERAGE_SOAK_smes := --operations 6 --key-period 8

COVERAGE_MODELS := $(COVERAGE)/models
# The rules of sim/sim.mk, in another folder and with counters in place of waveforms. A module that is
# not inlined has one copy of the counting code for all its instances.
COVERAGE_SIM := SIM_DIR=$(COVERAGE_MODELS) SIM_CXXFLAGS='$(SIM_CXXFLAGS) -DVM_COVERAGE' \
    SIM_VERILATOR_FLAGS='$(filter-out --trace%,$(SIM_VERILATOR_FLAGS)) -fno-inline \
    --coverage-line --coverage-toggle'

$(COVERAGE_MODELS)/verilated_cov.o: sim/sim.mk $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(TOOL_CXX) $(SIM_CXXFLAGS) -c $(VERILATOR_INCLUDE)/verilated_cov.cpp -o $@

define coverage_core_rules
$(COVERAGE_MODELS)/soak-$(1): rtl/$(1)/sources.f $(SIM_SOURCES_$(1)) sim/model.cpp \
        $(COVERAGE_MODELS)/verilated_cov.o $(SIM_RUNTIME) $(SIM_DIR)/fatal.o $(BUILD)/demo/harness-$(1).o \
        $(GOLDEN_OBJECTS) \
        $(call host_objects,release,$(LIBRARY_SOURCES) $(wildcard verify/soak/*.c) host/cpu/tests/src/inputs.c)
	+@$$(MAKE) $$(COVERAGE_SIM) $$(@D)/$(1)/model.o $$(@D)/$(1)/core.a
	@$(TOOL_CXX) $$(@D)/$(1)/model.o $$(@D)/$(1)/core.a $$(filter %.o,$$^) $(GOLDEN_LDLIBS) -pthread -o $$@
endef
$(foreach core,$(CORES),$(eval $(call coverage_core_rules,$(core))))

COVERAGE_SOAKS := $(CORES:%=$(COVERAGE)/rtl/soak-%/passed)
$(COVERAGE_SOAKS): $(COVERAGE)/rtl/soak-%/passed: $(COVERAGE_MODELS)/soak-%
	@rm -rf $(@D) && mkdir -p $(@D)
	@cd $(@D) && $(abspath $<) $(or $(COVERAGE_SOAK_$*),$(COVERAGE_SOAK)) $*
	@touch $@

# ---- RTL, from the benches of what the soak cannot reach ----

# Malformed instructions, the boards, the SoC wrappers, and the units that are in no core.
COVERAGE_BENCHES := shell shell_kdi shell_queue board ethernet axil axis barrett_reducer \
    gf_gauss_jordan gf_inverter gf_multiplier m31_gauss_jordan m31_mac m31_multiplier sha2 sha3 unpacker
# Of the cores' benches, the tests of kept keys, draw limits and refusals.
COVERAGE_BENCHES += hqc mldsa mlkem ntru rainbow_17_12_12 smes
COVERAGE_TEST_hqc := every_set|spare_bit
COVERAGE_TEST_mldsa := falls_short|gives_up|no_known_form|independent|each_bound
COVERAGE_TEST_mlkem := kept_key|gaps_and_stalls
COVERAGE_TEST_ntru := malformed|key_generation|dm0|own_verdict|hindered
COVERAGE_TEST_rainbow_17_12_12 := attempt_limit
COVERAGE_TEST_smes := every_set|hindered|q_in_a|out_of_range|malformed
COVERAGE_ONLY_axil := key-sum
COVERAGE_ONLY_axis := key-sum
COVERAGE_ONLY_gf_gauss_jordan := hls or 4-13-3
COVERAGE_ONLY_m31_multiplier := hls
COVERAGE_ONLY_sha2 := hls or unrolled or sha512-sha512

COVERAGE_BENCH_RUNS := $(COVERAGE_BENCHES:%=$(COVERAGE)/rtl/bench-%/passed)
$(COVERAGE_BENCH_RUNS): $(COVERAGE)/rtl/bench-%/passed: $(BENCH_FILES) \
        $(wildcard rtl/common/*/*.sv hls/rtl/*.sv rtl/board/*.sv rtl/board/*/*.sv rtl/soc/*.sv cocotb_tests/*/*.sv) \
        $(RTL_GENERATED) $(UDP_STACK) $(TOOLS_TEST) | $(GOLDEN_LIB)
	@rm -rf $(@D) && mkdir -p $(@D)
	@PQA_BUILD=$(abspath $(BUILD)) PQA_COVERAGE=$(abspath $(@D)) $(COVERAGE_PYTEST) \
	    $(call bench_file,$*) -k '$(COVERAGE_ONLY_$*)'
	@touch $@

$(foreach core,$(CORES),$(eval $(COVERAGE)/rtl/bench-$(subst -,_,$(core))/passed: $(SIM_SOURCES_$(core))))

coverage-rtl: $(COVERAGE_SOAKS) $(COVERAGE_BENCH_RUNS) | $(TOOLS)/mutate.done
	@$(PYTHON) -m verify.coverage.rtl_report --files $(COVERAGE)/rtl.txt $(^D)

# ---- C: a build that the host's tests cannot tell from the usual one, on the usual models ----

COVERAGE_C := $(COVERAGE)/c
# golden/model.py calls the golden model by name.
HOST_CC_coverage = $(PINNED_CC) -Og --coverage -fprofile-abs-path -fvisibility=default
$(eval $(call host_flavour_rules,coverage,$(TOOLS_BUILD)))
coverage_objects = $(call host_objects,coverage,$(1))
COVERAGE_OBJECTS := $(BUILD)/obj/coverage
COVERAGE_GOLDEN := $(call coverage_objects,$(GOLDEN_SOURCES))
COVERAGE_LIBRARY := $(call library_objects,coverage) $(COVERAGE_GOLDEN)

$(call coverage_objects,host/cli/kat/kat.c): $(GEN)/pqa_builtin_answers.h
$(call coverage_objects,bench/measure/figures.c): $(GEN)/pqa_figures.h
$(call coverage_objects,sim/harness.c sim/board_process.c $(MMIO_SOURCES)): $(wildcard rtl/*/sources.f)
$(call coverage_objects,sim/virtual_board.c): $(BOARD_SIM)/verilated.done
$(call coverage_objects,sim/virtual_board.c): HOST_CC_coverage += $(BOARD_SIM_FLAGS)

# $(call coverage_program,path in the build,objects)
define coverage_program
$(COVERAGE_C)/$(1): $(2)
	@mkdir -p $$(@D)
	@$(TOOL_CXX) --coverage $(if $(filter %.so,$(1)),-shared -Xlinker -Bsymbolic) $$^ $(GOLDEN_LDLIBS) $(3) -pthread -o $$@
COVERAGE_PROGRAMS += $(COVERAGE_C)/$(1)
endef
$(eval $(call coverage_program,lib/libpqa_golden.so,$(COVERAGE_GOLDEN)))
$(eval $(call coverage_program,bin/pqaccel,$(COVERAGE_LIBRARY) $(call coverage_objects,$(COMMAND_SOURCES)),$(JSON_LDLIBS)))
$(eval $(call coverage_program,$(BENCH_PATH),$(COVERAGE_LIBRARY) $(call coverage_objects,$(BENCH_SOURCES)),$(JSON_LDLIBS) -ldl))
$(eval $(call coverage_program,host-tests/release/cases,$(COVERAGE_LIBRARY) \
    $(call coverage_objects,$(HOST_TEST_SOURCES))))
$(eval $(call coverage_program,host-tests/mmio/cases,$(MMIO_DIR)/bus.o $(MMIO_DIR)/Vpqa_axil_bridge__ALL.a \
    $(COVERAGE_LIBRARY) $(call coverage_objects,$(MMIO_SOURCES))))
$(eval $(call coverage_program,$(VIRTUAL_BOARD:$(BUILD)/%=%),$(call coverage_objects,sim/virtual_board.c \
    sim/board_process.c host/lib/error.c) $(addprefix $(BOARD_SIM)/,board_logic.o Vpqa_board_logic__ALL.a) $(SIM_OBJECTS)))
COVERAGE_ETHERNET := $(ETHERNET_MODEL) $(call coverage_objects,sim/ethernet/card.c sim/board_process.c)
$(eval $(call coverage_program,$(ETHERNET_BOARD:$(BUILD)/%=%),$(call coverage_objects,sim/ethernet/virtual_board.c \
    host/lib/error.c host/lib/crc32.c) $(COVERAGE_ETHERNET) $(SIM_OBJECTS)))
$(eval $(call coverage_program,$(STREAM_TIMER:$(BUILD)/%=%),$(call coverage_objects,$(STREAM_TIMER_SOURCES)) \
    $(COVERAGE_ETHERNET) $(filter-out %/udp_socket.o,$(COVERAGE_LIBRARY))))

# The other files of host/tests build programs of their own, which have no counters.
COVERAGE_TESTS := $(wildcard golden/tests/test_*.py) $(filter-out \
    $(patsubst %,host/tests/test_%.py,dist install threads),$(wildcard host/tests/test_*.py))
# The largest sets take most of the time, and the figure must not depend on files outside the checkout.
# Threads race on the counters. Should one still go negative, gcovr warns and counts its line as missed.
COVERAGE_CHOICE := not (smes-112 or smes-128 or rainbow-iii or rainbow-v or test_outside \
    or test_nist_answers or other_threads)

# The runs add to one set of counters, so any change starts them all again. No test links
# sim/absent.c with counters, and it is compiled so that its lines count as missed.
$(COVERAGE_C)/cleared: $(COVERAGE_PROGRAMS) $(COVERAGE_TESTS) $(call coverage_objects,sim/absent.c) \
        $(TOOLS_TEST) | $(PQCLEAN_RAINBOW) $(SVES_PEER) $(MANUAL)
	@find $(COVERAGE_OBJECTS) -name '*.gcda' -delete
	@mkdir -p $(@D)/host-tests/sanitized
	@ln -sf ../../bin/pqaccel $(@D)/host-tests/sanitized/pqaccel
	@ln -sfn $(abspath $(PEERS)) $(@D)/peers
	@touch $@

COVERAGE_C_RUNS := $(COVERAGE_TESTS:%.py=$(COVERAGE_C)/passed/%)
$(COVERAGE_C_RUNS): $(COVERAGE_C)/passed/%: $(COVERAGE_C)/cleared
	@PQA_BUILD=$(abspath $(COVERAGE_C)) PQA_FLAVOURS=release $(COVERAGE_PYTEST) $*.py -k '$(COVERAGE_CHOICE)'
	@mkdir -p $(@D) && touch $@

coverage-c: $(COVERAGE_C_RUNS) $(TOOLS)/coverage.done
	@gcovr --root . --gcov-executable $(TOOL_CC:gcc=gcov) --merge-lines --json $(COVERAGE)/c.json \
	    --gcov-ignore-parse-errors negative_hits.warn \
	    $(COVERAGE_OBJECTS)
	@$(PYTHON) -m verify.coverage.c_report --files $(COVERAGE)/c.txt $(COVERAGE)/c.json
