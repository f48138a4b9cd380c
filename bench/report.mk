# The report: `make bench` and `make bench-publish`. docs/performance/method.md is the manual.

FAULTY_PEER := $(BUILD)/bench/faulty.so
$(FAULTY_PEER): $(call host_objects,release,bench/tests/faulty_peer.c)
	@$(LINK_PEER)

TEST_NEEDS += $(TOOLS_REPORT) $(BENCH) $(FAULTY_PEER) $(call peer_files,libntru pqclean-rainbow rsa)
lint-python: $(TOOLS_REPORT)

# These are counted in simulation. So they need no quiet machine, and are made again only when the
# design or the host's code changes.
CYCLE_COUNTS := $(CORES:%=$(BUILD)/bench/cycles-%.jsonl)
$(CYCLE_COUNTS): $(BUILD)/bench/cycles-%.jsonl: $(BENCH)
	@echo "bench: counting the cycles of the $* core"
	@mkdir -p $(@D)
	@$(BENCH) --count-cycles --device sim:$* > $@

LINK_SETS = $(shell $(SYSTEM_PYTHON) -m api.sets --typical)
LINK_COUNTS := $(BUILD)/bench/link.json
$(LINK_COUNTS): $(VIRTUAL_BOARD) $(COMMAND) sim/link_times.py
	@echo "bench: counting the traffic on the serial link"
	@mkdir -p $(@D)
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m sim.link_times --json $(LINK_SETS) > $@

$(BUILD)/bench/soft-cpu.txt: $(LITEX_EXCHANGE) $(LITEX_SOFTWARE)
	@echo "bench: counting the cycles of the soft CPU"
	@mkdir -p $(@D)
	@($(litex_table)) > $@

OPTIONAL := $(PEER_NAMES) soft-cpu
ifneq ($(filter-out $(OPTIONAL),$(WITHOUT)),)
$(error there is no peer '$(filter-out $(OPTIONAL),$(WITHOUT))'. WITHOUT takes: $(OPTIONAL))
endif
SOFT_CPU_COUNTS := $(if $(filter soft-cpu,$(WITHOUT)),,$(BUILD)/bench/soft-cpu.txt)
BENCH_PEERS := $(call peer_files,$(filter-out $(WITHOUT),$(PEER_NAMES)))
REPORT := $(BUILD)/report
# A run of some sets counts their cycles itself, and leaves out the simulated links.
COUNTED := $(if $(SETS),,$(CYCLE_COUNTS) $(LINK_COUNTS) $(SOFT_CPU_COUNTS) $(ETHERNET_RATES))

.PHONY: bench bench-peers bench-prepare bench-publish
bench-peers: $(BENCH_PEERS) ## fetch and build the outside implementations that `bench` times
bench-prepare: $(COUNTED) bench-peers $(TOOLS_REPORT) ## do all of `bench` that needs no quiet machine

# A peer that cannot be built does not stop the run: the report says that it is missing.
bench: $(BENCH) $(COUNTED) $(TOOLS_REPORT) ## write the report to build/report/; [RUNS=] [SECONDS=] [SETS=] [WITHOUT=]
	+@$(MAKE) -s -k bench-peers || echo "bench: going on without the peers that were not built"
	@$(PYTHON) -m bench.report measure $(REPORT) --program $(BENCH) $(BENCH_PEERS:%=--peer %) \
	    $(if $(SETS),$(SETS:%=--set %),$(CYCLE_COUNTS:%=--cycles %) --link $(LINK_COUNTS) \
	    $(SOFT_CPU_COUNTS:%=--soft-cpu %) $(ETHERNET_RATES:%=--ethernet %)) \
	    $(if $(RUNS),--runs '$(RUNS)') $(if $(SECONDS),--seconds '$(SECONDS)') $(if $(TIMES),--times '$(TIMES)')

bench-publish: $(TOOLS_REPORT) ## copy the last report into docs/, and its headline into the README; [FORCE=1]
	@$(PYTHON) -m bench.report publish $(REPORT) $(if $(FORCE),--force)
