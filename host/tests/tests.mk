# The host's C tests as one program, plain and with sanitizers, and the command with sanitizers.

HOST_TEST_SOURCES := $(wildcard host/tests/*.c) $(addprefix bench/measure/,attempts.c checked.c \
    contender.c workload.c) host/cpu/tests/src/inputs.c
HOST_TEST_LINK_sanitized := $(SANITIZERS)

define host_test_rules
$(BUILD)/host-tests/$(1)/$(2): $(call library_objects,$(1)) $(call host_objects,$(1),$(3)) $(GOLDEN_OBJECTS)
	@mkdir -p $$(@D)
	@$(TOOL_CXX) $(HOST_TEST_LINK_$(1)) $$^ $(GOLDEN_LDLIBS) $(4) -pthread -o $$@
HOST_TEST_PROGRAMS += $(BUILD)/host-tests/$(1)/$(2)
endef
$(eval $(call host_test_rules,release,cases,$(HOST_TEST_SOURCES)))
$(eval $(call host_test_rules,sanitized,cases,$(HOST_TEST_SOURCES)))
$(eval $(call host_test_rules,sanitized,pqaccel,$(COMMAND_SOURCES),$(JSON_LDLIBS)))

.PHONY: host-tests
host-tests: $(HOST_TEST_PROGRAMS) $(COMMAND) $(LIBRARY) $(GOLDEN_LIB)
TEST_NEEDS += host-tests
