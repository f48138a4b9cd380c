# What a user's program gets beyond the library: the NIST header, the manual page, the source archive.

$(GEN)/pqaccel_nist_sets.h: host/nist_sets.py $(API_SOURCES)
	@$(SYSTEM_PYTHON) -m host.nist_sets $@

MANUAL := $(BUILD)/man/pqaccel.1
$(MANUAL): host/cli/pqaccel.1.in host/include/pqaccel.h
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/' $< > $@

install: $(MANUAL)
install install-lib host-tests lint-tidy/host/tests/programs/nist.c: $(GEN)/pqaccel_nist_sets.h

# ---- The source archive ----

ARCHIVE := $(BUILD)/dist/pqaccel-$(VERSION).tar.gz

.PHONY: dist test-dist
dist: ## write the committed sources to build/dist/ as an archive
	@test "$$(git rev-parse --show-toplevel 2>/dev/null)" = "$(CURDIR)" || \
	    { echo "make dist needs git, and a checkout that is a git repository" >&2; exit 2; }
	@test -z "$$(git status --porcelain)" || \
	    echo "warning: the archive holds the last commit, and lacks what is not committed" >&2
	@mkdir -p $(dir $(ARCHIVE))
	@git archive --format=tar.gz --prefix=pqaccel-$(VERSION)/ -o $(ARCHIVE).partial HEAD
	@mv $(ARCHIVE).partial $(ARCHIVE)
	@echo "wrote $(ARCHIVE)"

test-dist: $(TOOLS_TEST) ## build the archive from nothing, install it and run every scheme; and pip install from git
	PQA_FROM_NOTHING=1 $(PYTHON) -m pytest host/tests/test_dist.py host/python/tests/from_git.py

# ---- Two threads under ThreadSanitizer ----

# All is instrumented but the Verilated cores themselves, which would take minutes.
THREADS_DIR := $(BUILD)/host-tests/threads
THREADS_FLAGS := -O0 -g1 -fsanitize=thread
HOST_CC_threads = $(PINNED_CC) $(THREADS_FLAGS) -Og
$(eval $(call host_flavour_rules,threads,$(TOOLS_BUILD)))

THREADS_RUNTIME := $(addprefix $(THREADS_DIR)/,$(notdir $(SIM_RUNTIME)))
$(THREADS_RUNTIME): $(THREADS_DIR)/%.o: sim/sim.mk $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(THREADS_FLAGS) -c $(VERILATOR_INCLUDE)/$*.cpp -o $@

# model.cpp is the same code for every core, so one copy is instrumented.
$(THREADS_DIR)/model.o: sim/model.cpp $(SIM_DIR)/hppk/model.o
	@mkdir -p $(@D)
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(THREADS_FLAGS) -iquote host -iquote host/lib -Ihost/include -I$(GEN) \
	    -isystem $(SIM_DIR)/hppk -DPQA_CORE=hppk '-DPQA_CORE_NAME="hppk"' \
	    '-DPQA_CORE_HEADER="Vpqa_hppk.h"' -c $< -o $@

$(call host_objects,threads,sim/harness.c): $(wildcard rtl/*/sources.f)
$(THREADS_DIR)/threads: $(THREADS_DIR)/model.o $(THREADS_RUNTIME) \
        $(filter-out $(SIM_RUNTIME) $(SIM_DIR)/hppk/model.o,$(call library_objects,threads)) \
        $(call host_objects,threads,host/tests/programs/threads.c)
	@$(TOOL_CXX) $(THREADS_FLAGS) $^ $(GOLDEN_LDLIBS) -pthread -o $@

host-tests: $(THREADS_DIR)/threads
