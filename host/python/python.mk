# The Python package. pyproject.toml describes it, and build_hook.py comes back for wheel-parts.

TOOLS_WHEEL := $(TOOLS)/wheel.done
WHEEL := $(BUILD)/dist/pqaccel-$(VERSION)-py3-none-linux_x86_64.whl

$(TOOLS_WHEEL): $(TOOLS_BUILD)
lint-python: $(TOOLS_WHEEL)
TEST_NEEDS += $(WHEEL)

.PHONY: wheel wheel-parts
wheel: $(WHEEL) ## build the Python package, with the library and the simulator, in build/dist/

# The hook's make finds the library built, so it gets this one's variables but not its jobs.
$(WHEEL): $(LIBRARY) $(TOOLS_WHEEL) pyproject.toml LICENSE $(wildcard host/python/*.* host/python/pqaccel/*.*)
	@MAKEFLAGS='-s -- $(MAKEOVERRIDES)' $(PYTHON) -m hatchling build --target wheel --directory $(@D)

wheel-parts: $(LIBRARY)
	@install -m 755 $(LIBRARY) "$(or $(WHEEL_PARTS),$(error wheel-parts is a step of make wheel))/libpqaccel.so"
	@install -m 644 $(AWS_LC)/LICENSE "$(WHEEL_PARTS)/LICENSE.aws-lc"
