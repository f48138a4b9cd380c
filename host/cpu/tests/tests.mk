# The cpu device's own test programs, built plain and with sanitizers.

CPU_TEST_DIR := $(BUILD)/cpu-tests
CPU_TEST_SOURCES := $(wildcard host/cpu/*.c host/cpu/*/*.c host/cpu/*/*.S) host/cpu/tests/src/inputs.c
CPU_TEST_HEADERS := $(wildcard host/cpu/*.h host/cpu/*/*.h host/cpu/tests/src/*.h) $(GOLDEN_HEADERS)
CPU_TEST_FLAGS_plain :=
CPU_TEST_FLAGS_sanitized := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

define cpu_test_rules
$(CPU_TEST_DIR)/$(1)/%.o: %.c $(CPU_TEST_HEADERS) host/cpu/tests/tests.mk $(TOOLS_BUILD) \
        $(GEN)/aws-lc/LICENSE
	@mkdir -p $$(@D)
	@$(TOOL_CC) $(GOLDEN_CFLAGS) -g0 $(CPU_TEST_FLAGS_$(1)) -Ihost -Igolden -c $$< -o $$@
$(CPU_TEST_DIR)/$(1)/%.o: %.S $(TOOLS_BUILD) $(GEN)/aws-lc/LICENSE
	@mkdir -p $$(@D)
	@$(TOOL_CC) -I$(GEN) $$(ASSEMBLY_FLAGS) -c $$< -o $$@

$(CPU_TEST_DIR)/$(1)/differential: $(CPU_TEST_DIR)/$(1)/host/cpu/tests/src/forge.o $(GOLDEN_OBJECTS)
$(CPU_TEST_DIR)/$(1)/smes_differential: $(GOLDEN_OBJECTS)
$(addprefix $(CPU_TEST_DIR)/$(1)/,differential smes_differential secrets keccak): $(CPU_TEST_DIR)/$(1)/%: \
        $(CPU_TEST_DIR)/$(1)/host/cpu/tests/src/%.o \
        $(patsubst %,$(CPU_TEST_DIR)/$(1)/%.o,$(basename $(CPU_TEST_SOURCES)))
	@$(TOOL_CC) $(CPU_TEST_FLAGS_$(1)) $$^ $(GOLDEN_LDLIBS) -o $$@
endef
$(foreach kind,plain sanitized,$(eval $(call cpu_test_rules,$(kind))))

TEST_NEEDS += $(addprefix $(CPU_TEST_DIR)/,plain/differential plain/secrets sanitized/differential)
TEST_NEEDS += $(addprefix $(CPU_TEST_DIR)/,plain/smes_differential sanitized/smes_differential)
TEST_NEEDS += $(addprefix $(CPU_TEST_DIR)/,plain/keccak sanitized/keccak)

include $(wildcard host/cpu/*/tests/tests.mk)
