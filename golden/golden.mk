# The golden model: objects for the benchmark and C tests, and a shared library for model.py.

GOLDEN_SOURCES := $(wildcard golden/*.c golden/*/*.c)
GOLDEN_OBJECTS := $(GOLDEN_SOURCES:%.c=$(BUILD)/obj/%.o)
GOLDEN_CFLAGS := -std=gnu11 -O2 -g -fPIC -fno-semantic-interposition -Wall -Wextra \
    $(if $(CI),-Werror) -I$(GEN) -iquote golden -isystem $(TOOL_PREFIX)/include
GOLDEN_LDLIBS := -L$(TOOL_PREFIX)/lib -Wl,-rpath,$(TOOL_PREFIX)/lib -lgmp -lcrypto
GOLDEN_LIB := $(BUILD)/lib/libpqa_golden.so
GOLDEN_HEADERS := $(wildcard golden/*.h golden/*/*.h) $(GEN)/pqa_protocol.h $(GEN)/pqa_set_table.h

$(GOLDEN_OBJECTS): $(BUILD)/obj/%.o: %.c $(GOLDEN_HEADERS) golden/golden.mk $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(TOOL_CC) $(GOLDEN_CFLAGS) -c $< -o $@

$(GOLDEN_LIB): $(GOLDEN_OBJECTS)
	@mkdir -p $(@D)
	@$(TOOL_CC) -shared -Wl,-Bsymbolic $^ $(GOLDEN_LDLIBS) -o $@

TEST_NEEDS += $(GOLDEN_LIB)

include host/cpu/tests/tests.mk
