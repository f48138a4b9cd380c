# The report: `make bench` and `make bench-publish`. docs/performance/method.md is the manual.

RUNNER := $(BUILD)/bench/runner
$(RUNNER): $(call library_objects,release) $(GOLDEN_OBJECTS) \
        $(call host_objects,release,$(wildcard bench/*.c bench/runner/*.c))
	@mkdir -p $(@D)
	@$(TOOL_CXX) $(LINK_FLAGS) $^ $(GOLDEN_LDLIBS) $(SIM_LDLIBS) -ldl -o $@

FAULTY_PEER := $(BUILD)/bench/faulty.so
$(FAULTY_PEER): $(call host_objects,release,bench/tests/faulty_peer.c)
	@$(LINK_PEER)

TEST_NEEDS += $(TOOLS_REPORT) $(RUNNER) $(FAULTY_PEER) $(call peer_files,libntru pqclean-rainbow rsa)
lint-python: $(TOOLS_REPORT)

# Counted in simulation, so they are made again only when the design or the host's code changes.
LINK_SETS = $(shell $(SYSTEM_PYTHON) -m api.sets --typical)
LINK_COUNTS := $(BUILD)/bench/link.json
$(LINK_COUNTS): $(VIRTUAL_BOARD) $(COMMAND) sim/link_times.py
	@echo "bench: counting the traffic on the serial link"
	@mkdir -p $(@D)
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m sim.link_times --json $(LINK_SETS) > $@

ifneq ($(filter-out $(PEER_NAMES),$(WITHOUT)),)
$(error there is no peer '$(filter-out $(PEER_NAMES),$(WITHOUT))'. The peers are: $(PEER_NAMES))
endif
BENCH_PEERS := $(call peer_files,$(filter-out $(WITHOUT),$(PEER_NAMES)))
REPORT := $(BUILD)/report

.PHONY: bench bench-peers bench-publish
bench-peers: $(BENCH_PEERS) ## fetch and build the outside implementations that `bench` times

# A peer that cannot be built does not stop the run: the report says that it is missing.
bench: $(RUNNER) $(LINK_COUNTS) $(TOOLS_REPORT) ## write the report to build/report/; [RUNS=] [SECONDS=] [SETS=] [WITHOUT=]
	+@$(MAKE) -s -k bench-peers || echo "bench: going on without the peers that were not built"
	@$(PYTHON) -m bench.report measure $(REPORT) --runner $(RUNNER) --link $(LINK_COUNTS) \
	    $(BENCH_PEERS:%=--peer %) $(if $(RUNS),--runs '$(RUNS)') $(if $(SECONDS),--seconds '$(SECONDS)') \
	    $(SETS:%=--set %)

bench-publish: $(TOOLS_REPORT) ## copy the last report into docs/, and its headline into the README; [FORCE=1]
	@$(PYTHON) -m bench.report publish $(REPORT) $(if $(FORCE),--force)
