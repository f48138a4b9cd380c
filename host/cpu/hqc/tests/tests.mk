# HQC's own test programs, from the objects of host/cpu/tests/tests.mk.

HQC_TEST_SOURCES := $(wildcard host/cpu/hqc/*.c host/cpu/keccak/*.c) host/cpu/public.c \
    host/cpu/wipe_stack.c host/cpu/tests/src/inputs.c

# $(call hqc_test_rules,plain or sanitized,program,further objects,options of the link)
define hqc_test_rules
$(CPU_TEST_DIR)/$(1)/hqc_$(2): $(3) \
        $(patsubst %.c,$(CPU_TEST_DIR)/$(1)/%.o,host/cpu/hqc/tests/$(2).c $(HQC_TEST_SOURCES))
	@$(TOOL_CC) $(CPU_TEST_FLAGS_$(1)) $$^ $(4) -o $$@
TEST_NEEDS += $(CPU_TEST_DIR)/$(1)/hqc_$(2)
endef
HQC_MEMORY_WRAPS := -Wl,--wrap=aligned_alloc,--wrap=free
$(eval $(call hqc_test_rules,plain,differential,$(GOLDEN_OBJECTS),$(GOLDEN_LDLIBS)))
$(eval $(call hqc_test_rules,sanitized,differential,$(GOLDEN_OBJECTS),$(GOLDEN_LDLIBS)))
$(eval $(call hqc_test_rules,plain,memory,,$(HQC_MEMORY_WRAPS)))
