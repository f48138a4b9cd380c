# The units, and each core's files in compile order, as flow/sources.py finds them.

DESIGN_PAIRS := $(shell $(SYSTEM_PYTHON) -m flow.sources --pairs)
ifneq ($(.SHELLSTATUS),0)
$(error the cores' sources could not be listed)
endif
# $(call core_sources,core)
core_sources = $(patsubst $(1):%,%,$(filter $(1):%,$(DESIGN_PAIRS)))

RTL_GENERATED := $(API_GENERATED) \
    $(sort $(filter build/gen/%,$(foreach core,$(CORES),$(call core_sources,$(core)))))
UNITS := $(patsubst -unit:%,%,$(filter -unit:%,$(DESIGN_PAIRS)))
