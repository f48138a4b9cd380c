# The soak: random operations on each core's RTL, against the cpu device.

SOAK := $(BUILD)/soak/soak
SOAK_SOURCES := $(wildcard verify/soak/*.c) host/cpu/tests/src/inputs.c

$(SOAK): $(call library_objects,release) $(call host_objects,release,$(SOAK_SOURCES))
	@mkdir -p $(@D)
	@$(TOOL_CXX) $^ $(GOLDEN_LDLIBS) -pthread -o $@

TEST_NEEDS += $(SOAK)

# A core is a target of its own, so that several run at once.
SOAK_GOALS := $(addprefix soak/,$(or $(CORE),$(CORES)))
.PHONY: soak $(SOAK_GOALS)
soak: $(SOAK_GOALS) ## compare random operations on the RTL with the cpu device; [CORE=] [SEED=] [OPERATIONS=]

$(SOAK_GOALS): soak/%: $(SOAK)
	@$(SOAK) $(if $(SEED),--seed '$(SEED)') $(if $(OPERATIONS),--operations '$(OPERATIONS)') '$*'
