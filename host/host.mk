# libpqaccel and the pqaccel command.
#
# C is compiled in three flavours: `release` and `sanitized` with the pinned compiler, and `system`
# for `make lib`, with the caller's CC, CPPFLAGS, CFLAGS and LDFLAGS.

VERSION := $(shell sed -n 's/.*define PQA_VERSION "\(.*\)"/\1/p' host/include/pqaccel.h)
SONAME := libpqaccel.so.0

CPU_SOURCES := $(wildcard host/cpu/*.c host/cpu/*/*.c host/cpu/*/*.S)
# The driver's direct requests serve only firmware.
FIRMWARE_ONLY_SOURCES := host/driver/direct.c host/driver/pieces.c
LIBRARY_SOURCES := $(CPU_SOURCES) $(filter-out $(FIRMWARE_ONLY_SOURCES), \
    $(wildcard host/driver/*.c host/lib/*.c host/lib/*/*.c host/support/*.c))
COMMAND_SOURCES := $(wildcard host/cli/*.c host/cli/*/*.c)
# $(call host_objects,flavour,sources)
host_objects = $(patsubst %,$(BUILD)/obj/$(1)/%.o,$(basename $(2)))
# $(call library_objects,flavour): with the simulator
library_objects = $(SIM_OBJECTS) $(call host_objects,$(1),$(LIBRARY_SOURCES) sim/harness.c)

# Jansson writes JSON. JSON_LDLIBS is for programs that stay in the checkout.
TOOLS_JSON := $(TOOLS)/json.done
JSON_CFLAGS := -isystem $(TOOLS)/json/include
JSON_LIBRARY := $(TOOLS)/json/lib/libjansson.so.4
JSON_LDLIBS := $(JSON_LIBRARY) -Wl,-rpath,$(dir $(JSON_LIBRARY))
tools: $(TOOLS_JSON)

HOST_CFLAGS := -std=gnu11 -O2 -fPIC -fvisibility=hidden -Wall -Wextra $(if $(CI),-Werror) -MMD -MP \
    -Ihost/include -I$(GEN) $(addprefix -iquote ,host host/lib sim bench golden)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
PINNED_CC := $(TOOL_CC) $(HOST_CFLAGS) -isystem $(TOOL_PREFIX)/include $(JSON_CFLAGS) $(SIM_DEFINES)
HOST_CC_release = $(PINNED_CC)
HOST_CC_sanitized = $(PINNED_CC) -O1 -g1 $(SANITIZERS)
HOST_CC_system = $(CC) $(HOST_CFLAGS) $(CPPFLAGS) $(CFLAGS)
SYSTEM_SETTINGS := $(BUILD)/system/settings

# ML-KEM and ML-DSA on the CPU come from these sources. AWS_LC_ARCHIVE names a copy of their package.
AWS_LC := $(GEN)/aws-lc
AWS_LC_SOURCES := $(AWS_LC)/LICENSE
AWS_LC_USERS := $(filter host/cpu/mlkem/% host/cpu/mldsa/%,$(CPU_SOURCES))
ASSEMBLY_FLAGS := -I$(AWS_LC)/include
$(AWS_LC_SOURCES): flow/fetch_aws_lc.py
	@PYTHONNOUSERSITE= $(SYSTEM_PYTHON) -m flow.fetch_aws_lc $(AWS_LC) $(TOOLS)/cache \
	    $(if $(AWS_LC_ARCHIVE),--archive '$(AWS_LC_ARCHIVE)')
$(patsubst %,lint-tidy/%,$(filter %.c,$(AWS_LC_USERS))): $(AWS_LC_SOURCES)

# $(call host_flavour_rules,flavour,prerequisite)
define host_flavour_rules
$(BUILD)/obj/$(1)/%.o: %.c host/host.mk $(2) | $(API_GENERATED)
	@mkdir -p $$(@D)
	@$$(HOST_CC_$(1)) -c $$< -o $$@
$(BUILD)/obj/$(1)/%.o: %.S host/host.mk $(2)
	@mkdir -p $$(@D)
	@$$(HOST_CC_$(1)) $(ASSEMBLY_FLAGS) -c $$< -o $$@
$(call host_objects,$(1),$(AWS_LC_USERS)): $(AWS_LC_SOURCES)
endef
$(eval $(call host_flavour_rules,release,$(TOOLS_BUILD)))
$(eval $(call host_flavour_rules,sanitized,$(TOOLS_BUILD)))
$(eval $(call host_flavour_rules,system,$(SYSTEM_SETTINGS)))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

# $(call built_from,source): what must wait for a header that only this source includes
built_from = $(foreach flavour,release sanitized,$(call host_objects,$(flavour),$(1))) lint-tidy/$(1)
$(call built_from,sim/harness.c): $(wildcard rtl/*/sources.f)
$(foreach flavour,release sanitized coverage,$(call host_objects,$(flavour),$(COMMAND_SOURCES))) \
    $(COMMAND_SOURCES:%=lint-tidy/%): $(TOOLS_JSON)
$(call built_from,host/cli/kat/kat.c): $(GEN)/pqa_builtin_answers.h

$(GEN)/pqa_builtin_answers.h: host/cli/kat/embed_answers.py $(API_SOURCES) $(wildcard vectors/*/*.rsp)
	@$(SYSTEM_PYTHON) -m host.cli.kat.embed_answers $@

# ---- Linking ----

# The pinned compiler adds its own folder to the run path of all that it links. Its built-in specs
# do not, and what is installed must not look into the checkout.
RELOCATABLE_SPECS := $(BUILD)/obj/relocatable.specs
RELOCATABLE_LINK := $(TOOL_CXX) -specs=$(RELOCATABLE_SPECS) -L$(TOOL_PREFIX)/lib -Wl,--strip-debug
LINK_FLAGS := -Wl,--gc-sections,--as-needed,-z,relro,-z,now,-z,noexecstack
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME),--version-script=host/lib/exports.map,-z,defs

$(RELOCATABLE_SPECS): $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(TOOL_CC) -dumpspecs | sed -n '/^\*link_command:/,/^$$/p' > $@

# The library uses whichever libcrypto.so.3 its program does. A copy of its own would displace the
# system's for the whole process.
LIBRARY := $(BUILD)/lib/libpqaccel.so.$(VERSION)
$(LIBRARY): $(call library_objects,release) host/lib/exports.map $(RELOCATABLE_SPECS)
	@mkdir -p $(@D)
	@$(RELOCATABLE_LINK) $(SHARED_FLAGS) $(LINK_FLAGS) $(filter %.o %.a,$^) -lcrypto $(SIM_LDLIBS) -o $@
	@$(call link_names,$(@D))

link_names = ln -sf libpqaccel.so.$(VERSION) "$(1)/$(SONAME)" && ln -sf $(SONAME) "$(1)/libpqaccel.so"

# The command brings its own OpenSSL and Jansson, and GMP for the benchmark's golden model.
BUNDLED := $(addprefix $(BUILD)/lib/pqaccel/,libcrypto.so.3 libgmp.so.10 $(notdir $(JSON_LIBRARY)))
$(BUNDLED): | $(TOOLS_BUILD) $(TOOLS_JSON)
	@mkdir -p $(@D)
	@ln -sf $(or $(filter %/$(@F),$(JSON_LIBRARY)),$(TOOL_PREFIX)/lib/$(@F)) $@

# For a folder beside lib/.
LINK_COMMAND = $(RELOCATABLE_LINK) $(LINK_FLAGS) $(filter %.o %.a,$^) -lcrypto $(JSON_LIBRARY) \
    $(SIM_LDLIBS) -Wl,--enable-new-dtags,-rpath,'$$ORIGIN/../lib/pqaccel' -o $@

COMMAND := $(BUILD)/bin/pqaccel
$(COMMAND): $(call library_objects,release) $(call host_objects,release,$(COMMAND_SOURCES)) \
        $(RELOCATABLE_SPECS) | $(BUNDLED)
	@mkdir -p $(@D)
	@$(LINK_COMMAND)
	@echo "built $@"

all: $(COMMAND) $(LIBRARY) ## build the pqaccel command and the library

# ---- The library alone ----

SYSTEM_LIBRARY := $(BUILD)/system/lib/libpqaccel.so.$(VERSION)
$(SYSTEM_LIBRARY): $(call host_objects,system,$(LIBRARY_SOURCES) sim/absent.c) host/lib/exports.map
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(SHARED_FLAGS) $(LINK_FLAGS) $(LDFLAGS) $(filter %.o,$^) -lcrypto -o $@
	@$(call link_names,$(@D))
	@echo "built $@"

.PHONY: lib system-compiler
lib: $(SYSTEM_LIBRARY) ## build the library without sim, from the system's compiler and OpenSSL

# Rewritten only when the compiler or a flag changes, so that all is then built again.
$(SYSTEM_SETTINGS): export PQA_SETTINGS = $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
$(SYSTEM_SETTINGS): system-compiler
	@mkdir -p $(@D)
	@test "$$(cat $@ 2>/dev/null)" = "$$PQA_SETTINGS" || printf '%s\n' "$$PQA_SETTINGS" > $@

system-compiler:
	@$(CC) --version >/dev/null 2>&1 || { echo "make lib needs a C compiler, and '$(CC)' is not" \
	    "one. Install gcc, set CC, or use plain make, which brings its own" >&2; exit 2; }
	@echo '__int128 is_little[(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) - 1];' | \
	    $(CC) $(CFLAGS) -w -fsyntax-only -x c - 2>/dev/null || { echo "make lib needs a 64-bit," \
	    "little-endian target, and '$(strip $(CC) $(CFLAGS))' does not compile for one" >&2; exit 2; }
	@echo 'int major[OPENSSL_VERSION_MAJOR - 3];' | \
	    $(CC) $(CPPFLAGS) -include openssl/opensslv.h -fsyntax-only -x c - 2>/dev/null || \
	    { echo "make lib needs the headers of OpenSSL 3 (libssl-dev or openssl-devel)" >&2; exit 2; }

# ---- Installing ----

PREFIX ?= /usr/local
# The shell does not expand the ~ of PREFIX=~/x everywhere, and pkg-config needs an absolute path.
as_folder = $(patsubst ~/%,$(HOME)/%,$(1)/)
INSTALL_PREFIX = $(shell realpath -ms -- "$(call as_folder,$(PREFIX))")
INSTALL_ROOT = $(patsubst %/,%,$(call as_folder,$(DESTDIR)))$(INSTALL_PREFIX)

# $(call install_library,file)
define install_library
@install -D -m 644 -t "$(INSTALL_ROOT)/include" $(wildcard host/include/*.h) $(GEN)/pqaccel_nist_sets.h
@install -D -m 755 -t "$(INSTALL_ROOT)/lib" $(1)
@install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/pqaccel" LICENSE
@install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/pqaccel/aws-lc" $(AWS_LC)/LICENSE
@$(call link_names,$(INSTALL_ROOT)/lib)
@{ printf 'prefix=%s\n' "$(INSTALL_PREFIX)" | sed 's/ /\\ /g'; \
    sed 's/@VERSION@/$(VERSION)/' host/pqaccel.pc.in; } | \
    install -D -m 644 /dev/stdin "$(INSTALL_ROOT)/lib/pkgconfig/pqaccel.pc"
@echo "installed in $(INSTALL_ROOT)"
endef

.PHONY: install install-lib
install: all ## install the command, manual page, headers, library and pkg-config file; [PREFIX=] [DESTDIR=]
	@install -D -m 755 -t "$(INSTALL_ROOT)/lib/pqaccel" $(BUNDLED)
	@for package in gmp jansson openssl; do for text in $(TOOLS)/cache/packages/$$package-*/info/licenses/*; do \
	    install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/pqaccel/$$package" $$text || exit; done; done
	@install -D -m 755 -t "$(INSTALL_ROOT)/bin" $(COMMAND)
	@install -D -m 644 -t "$(INSTALL_ROOT)/share/man/man1" $(MANUAL)
	$(call install_library,$(LIBRARY))

install-lib: lib ## install what `make lib` builds; [PREFIX=] [DESTDIR=]
	$(call install_library,$(SYSTEM_LIBRARY))

include host/driver/driver.mk host/tests/tests.mk
