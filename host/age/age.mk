# age-plugin-pqaccel. It loads the library from ../lib, and the command's OpenSSL.

TOOLS_AGE := $(TOOLS)/age.done
AGE_SOURCES := $(wildcard host/age/*.c)
AGE_PARTS := $(filter-out %/main.c,$(AGE_SOURCES)) $(wildcard host/support/*.c)
AGE_PLUGIN := $(BUILD)/bin/age-plugin-pqaccel
# For the tests: X-Wing and HPKE on given inputs.
AGE_ANSWERS := $(BUILD)/host-tests/age-answers

$(AGE_PLUGIN): $(call host_objects,release,host/age/main.c)
$(AGE_ANSWERS): $(call host_objects,release,host/age/tests/answers.c)
$(AGE_PLUGIN) $(AGE_ANSWERS): $(call host_objects,release,$(AGE_PARTS)) $(LIBRARY) | $(BUNDLED)
	@mkdir -p $(@D)
	@$(RELOCATABLE_LINK) $(LINK_FLAGS) $^ -lcrypto \
	    -Wl,--enable-new-dtags,-rpath,'$$ORIGIN/../lib/pqaccel:$$ORIGIN/../lib' -o $@

all: $(AGE_PLUGIN)
TEST_NEEDS += $(TOOLS_AGE) $(AGE_PLUGIN) $(AGE_ANSWERS)

.PHONY: install-age
install: install-age
install-age: all
	@install -D -m 755 -t "$(INSTALL_ROOT)/bin" $(AGE_PLUGIN)
