# libFuzzer on each parser, under AddressSanitizer and UBSan. A file of targets/ is a target.

TOOLS_FUZZ := $(TOOLS)/fuzz.done
FUZZ_DIR := $(BUILD)/fuzz
FUZZ_PROGRAMS := $(patsubst verify/fuzz/targets/%.c,$(FUZZ_DIR)/bin/%,$(wildcard verify/fuzz/targets/*.c))

# clang takes its headers, linker and libraries from the pinned GCC, never from the system.
FUZZ_CLANG := $(TOOLS)/fuzz/bin/clang-22 --target=$(LINT_TARGET) --gcc-toolchain=$(TOOL_PREFIX) \
    --sysroot=$(TOOL_PREFIX)/$(LINT_TARGET)/sysroot $(SANITIZERS)
# The arithmetic has no branch on its data to learn from, and tracing it would cost most of the time.
FUZZ_FEEDBACK = -fsanitize=fuzzer-no-link $(if $(filter host/cpu/%,$<),-fno-sanitize-coverage=trace-cmp)
HOST_CC_fuzz = $(FUZZ_CLANG) $(HOST_CFLAGS) -isystem $(TOOL_PREFIX)/include -iquote verify/fuzz \
    -O1 -gline-tables-only $(FUZZ_FEEDBACK)
$(eval $(call host_flavour_rules,fuzz,$(TOOLS_BUILD) $(TOOLS_FUZZ) verify/fuzz/fuzz.mk))

# No target can open a real port or socket: fake_port.c and fake_socket.c stand in their place.
FUZZ_LIBRARY := $(FUZZ_DIR)/parsers.a
$(FUZZ_LIBRARY): $(call host_objects,fuzz,$(filter-out %/serial_port.c %/udp_socket.c,$(LIBRARY_SOURCES)) sim/absent.c \
        $(addprefix host/cli/,messages.c signals.c suggest.c kat/rsp.c) \
        $(filter-out %/main.c,$(AGE_SOURCES)) \
        $(wildcard host/cli/files/*.c host/cli/kat/answer*.c verify/fuzz/*.c))
	@mkdir -p $(@D)
	@rm -f $@ && $(TOOL_AR) rcs $@ $^

$(FUZZ_PROGRAMS): $(FUZZ_DIR)/bin/%: $(BUILD)/obj/fuzz/verify/fuzz/targets/%.o $(FUZZ_LIBRARY) $(GOLDEN_OBJECTS)
	@mkdir -p $(@D)
	@$(FUZZ_CLANG) -fsanitize=fuzzer --ld-path=$(TOOL_PREFIX)/bin/$(LINT_TARGET)-ld $^ \
	    -Wl,--wrap=clock_gettime,--wrap=getrandom $(GOLDEN_LDLIBS) -lstdc++ -o $@

$(FUZZ_DIR)/seeds.done: verify/fuzz/seeds.py $(API_SOURCES) $(wildcard vectors/*/*.rsp) $(GOLDEN_LIB)
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m verify.fuzz.seeds $(FUZZ_DIR)/seeds
	@touch $@

TEST_NEEDS += $(FUZZ_PROGRAMS) $(FUZZ_DIR)/seeds.done
tools: $(TOOLS_FUZZ)

.PHONY: fuzz
fuzz: $(FUZZ_PROGRAMS) $(FUZZ_DIR)/seeds.done ## fuzz each parser, or TARGET=, for SECONDS= (60)
	@$(PYTHON) -m verify.fuzz.run $(FUZZ_DIR) --seconds '$(or $(SECONDS),60)' $(TARGET)
