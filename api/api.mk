# The generated copies of the protocol and the table of sets. They need only the system's Python.

API_SOURCES := $(wildcard api/*.py api/schemes/*.py)
FAMILIES := $(filter-out __init__,$(basename $(notdir $(wildcard api/schemes/*.py))))
API_GENERATED := $(GEN)/pqa_protocol_pkg.sv $(GEN)/pqa_protocol.h $(GEN)/pqa_set_table.h \
    $(FAMILIES:%=$(GEN)/pqa_%_ids_pkg.sv)

$(API_GENERATED) &: $(API_SOURCES)
	@$(SYSTEM_PYTHON) -m api.generate $(GEN)

LINK_GENERATED := $(GEN)/pqa_link_pkg.sv $(GEN)/pqa_frames.h
API_GENERATED += $(LINK_GENERATED)

$(LINK_GENERATED) &: $(API_SOURCES)
	@$(SYSTEM_PYTHON) -m api.link $(GEN)

DATAGRAM_GENERATED := $(GEN)/pqa_datagram_pkg.sv $(GEN)/pqa_datagrams.h
API_GENERATED += $(DATAGRAM_GENERATED)

$(DATAGRAM_GENERATED) &: $(API_SOURCES)
	@$(SYSTEM_PYTHON) -m api.ethernet $(GEN)
