# The library's own objects under Valgrind, with secrets marked as undefined.

TOOLS_VALGRIND := $(TOOLS)/valgrind.done
CONSTANT_TIME_SOURCES := $(wildcard verify/constant_time/*.c)
CONSTANT_TIME_WRAPS := -Wl,--wrap=pqa_make_public,--wrap=pqa_make_bytes_public \
    -Wl,--wrap=pqa_make_bytes_secret,--wrap=getrandom,--wrap=pqa_cpu_scheme_find

# $(call constant_time_rules,flavour,libraries)
define constant_time_rules
$(BUILD)/constant-time/$(1): $(CONSTANT_TIME_SOURCES) $(wildcard verify/constant_time/*.h) \
        $(call host_objects,$(1),$(LIBRARY_SOURCES) sim/absent.c host/cpu/tests/src/inputs.c) \
        verify/constant_time/constant_time.mk $(TOOLS_VALGRIND)
	@mkdir -p $$(@D)
	@$(filter-out -MMD -MP,$(HOST_CC_$(1))) -isystem $(TOOLS)/valgrind/include $$(filter %.c %.o,$$^) \
	    $(CONSTANT_TIME_WRAPS) -Wl,--strip-debug $(2) -o $$@
endef
$(eval $(call constant_time_rules,release,$(GOLDEN_LDLIBS)))
$(eval $(call constant_time_rules,system,$(LDFLAGS) -lcrypto))

TEST_NEEDS += $(BUILD)/constant-time/release
tools: $(TOOLS_VALGRIND)

lint-tidy/verify/constant_time/secrecy.c: $(TOOLS_VALGRIND)
lint-tidy/verify/constant_time/secrecy.c: LINT_FLAGS += -isystem $(TOOLS)/valgrind/include

.PHONY: constant-time
constant-time: $(BUILD)/constant-time/$(if $(filter lib,$(OF)),system,release) $(TOOLS_BUILD) ## look for timing leaks in the cpu device; [SETS=] [OF=lib]
	@$(PYTHON) -m verify.constant_time.check $< $(SETS)
