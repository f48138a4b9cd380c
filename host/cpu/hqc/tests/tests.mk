# HQC's parts beside the golden model, in both of host/cpu/tests/tests.mk's builds.

define hqc_test_rules
$(CPU_TEST_DIR)/$(1)/hqc_differential: $(GOLDEN_OBJECTS) \
        $(patsubst %.c,$(CPU_TEST_DIR)/$(1)/%.o,host/cpu/hqc/tests/differential.c \
        $(filter-out host/cpu/scheme.c,$(wildcard host/cpu/*.c host/cpu/hqc/*.c host/cpu/keccak/*.c)) \
        host/cpu/tests/src/inputs.c)
	@$(TOOL_CC) $(CPU_TEST_FLAGS_$(1)) $$^ $(GOLDEN_LDLIBS) -o $$@
TEST_NEEDS += $(CPU_TEST_DIR)/$(1)/hqc_differential
endef
$(foreach kind,plain sanitized,$(eval $(call hqc_test_rules,$(kind))))
