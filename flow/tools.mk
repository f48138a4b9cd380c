# The pinned tools. A rule that needs a group names its TOOLS_* mark as a prerequisite.

ifeq ($(filter grouped-target,$(.FEATURES)),)
$(error GNU make 4.3 or later is needed, and this is $(MAKE_VERSION))
endif
ifneq ($(words $(CURDIR)),1)
$(error make and Verilator cannot work in a path with a space. Move the checkout from '$(CURDIR)')
endif

TOOLS := $(CURDIR)/.tools
SYSTEM_PYTHON ?= python3

TOOLS_BUILD := $(TOOLS)/build.done
TOOLS_TEST := $(TOOLS)/test.done
TOOLS_FPGA := $(TOOLS)/fpga.done
TOOLS_LINT := $(TOOLS)/lint.done

# Holds the pinned compiler, Python, Verilator, GMP and OpenSSL.
TOOL_PREFIX := $(TOOLS)/build
PYTHON := $(TOOL_PREFIX)/bin/python
TOOL_CC := $(TOOL_PREFIX)/bin/x86_64-conda-linux-gnu-gcc
TOOL_CXX := $(TOOL_PREFIX)/bin/x86_64-conda-linux-gnu-g++
TOOL_AR := $(TOOL_PREFIX)/bin/x86_64-conda-linux-gnu-ar

# The installer runs on the system's Python, so it is found before the pinned one joins PATH.
SYSTEM_PYTHON := $(or $(shell command -v $(SYSTEM_PYTHON)),$(error $(SYSTEM_PYTHON) is not installed))
export SYSTEM_PYTHON
export PATH := $(TOOLS)/fpga/bin:$(TOOL_PREFIX)/bin:$(PATH):$(TOOLS)/lint/bin
# A user's own Python packages must not shadow the pinned ones. The installer may need their pip.
export PYTHONNOUSERSITE := 1
# On several threads, Yosys 0.69 once removed live memories from verify/netlist/pqa_leaves.sv with no
# error. The same input on one thread came out whole.
export YOSYS_MAX_THREADS := 1

$(TOOLS)/%.done: flow/install_tools.py
	@PYTHONNOUSERSITE= $(SYSTEM_PYTHON) flow/install_tools.py $(TOOLS) $*

$(TOOLS_TEST) $(TOOLS_FPGA) $(TOOLS_LINT): $(TOOLS_BUILD)

# After the checkout is moved, the installer must run although the marks are up to date.
$(TOOLS_BUILD): $(if $(filter-out $(realpath $(TOOLS)),$(file <$(TOOLS)/location)),tools-moved)

.PHONY: tools tools-moved
tools: $(TOOLS_TEST) $(TOOLS_FPGA) $(TOOLS_LINT) ## install every pinned tool now
