# The OpenSSL provider. It finds libpqaccel in the folder above its own.

PROVIDER_SOURCES := $(wildcard host/provider/*.c)
PROVIDER := $(BUILD)/lib/ossl-modules/pqaccel.so
# It is never unloaded, because its queues last as long as the process.
PROVIDER_FLAGS := -shared -Wl,-z,defs,-z,nodelete $(LINK_FLAGS)

$(PROVIDER): $(call host_objects,release,$(PROVIDER_SOURCES)) $(LIBRARY) $(RELOCATABLE_SPECS)
	@mkdir -p $(@D)
	@$(RELOCATABLE_LINK) $(PROVIDER_FLAGS) $(filter %.o,$^) $(LIBRARY) -lcrypto -pthread \
	    -static-libgcc -Wl,--enable-new-dtags,-rpath,'$$ORIGIN/..' -o $@
	@echo "built $@"

.PHONY: provider install-provider
provider: $(PROVIDER) ## build the provider for OpenSSL 3.5 or later
all: $(PROVIDER)

install: install-provider
install-provider: all
	@install -D -m 755 -t "$(INSTALL_ROOT)/lib/ossl-modules" $(PROVIDER)

# ---- Tests: a program that uses OpenSSL's API, and a copy of the provider, with sanitizers ----

PROVIDER_TESTS := $(BUILD)/host-tests/provider

$(PROVIDER_TESTS)/pqaccel.so: $(call host_objects,sanitized,$(PROVIDER_SOURCES)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(TOOL_CC) $(SANITIZERS) $(PROVIDER_FLAGS) $^ -L$(TOOL_PREFIX)/lib -lcrypto -pthread \
	    -Wl,-rpath,'$$ORIGIN/../../lib' -o $@

$(PROVIDER_TESTS)/cases: $(call host_objects,sanitized,$(wildcard host/provider/tests/*.c))
	@mkdir -p $(@D)
	@$(TOOL_CC) $(SANITIZERS) $^ -L$(TOOL_PREFIX)/lib -lcrypto -pthread -o $@

.PHONY: provider-tests
provider-tests: $(PROVIDER) $(PROVIDER_TESTS)/pqaccel.so $(PROVIDER_TESTS)/cases $(VIRTUAL_BOARD)
TEST_NEEDS += provider-tests $(TOOLS)/openssl.done
