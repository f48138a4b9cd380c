# The soak: random operations on each core's RTL, against the cpu device and the golden model.

SOAK := $(BUILD)/soak/soak
SOAK_PARTS := $(GOLDEN_OBJECTS) $(call host_objects,release,$(LIBRARY_SOURCES) \
    $(wildcard verify/soak/*.c) host/cpu/tests/src/inputs.c)

# Each core has a program of its own, so that it does not wait for the other models.
define soak_rules
$(SOAK)-$(1): $(call sim_objects,$(1)) $(BUILD)/demo/harness-$(1).o $(SOAK_PARTS)
	@mkdir -p $$(@D)
	@$(TOOL_CXX) $$^ $(GOLDEN_LDLIBS) -pthread -o $$@
endef
$(foreach core,$(CORES),$(eval $(call soak_rules,$(core))))

TEST_NEEDS += $(CORES:%=$(SOAK)-%)

# A core is a target of its own, so that several run at once.
SOAK_GOALS := $(addprefix soak/,$(or $(CORE),$(CORES)))
.PHONY: soak $(SOAK_GOALS)
soak: $(SOAK_GOALS) ## compare random operations on the RTL with the golden model; [CORE=] [SEED=] [OPERATIONS=]

$(SOAK_GOALS): soak/%: $(SOAK)-%
	@$< $(if $(SEED),--seed '$(SEED)') $(if $(OPERATIONS),--operations '$(OPERATIONS)') '$*'
