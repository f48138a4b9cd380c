# The pinned tools. A rule that needs a group names its TOOLS_* mark as a prerequisite.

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
export PATH := $(TOOL_PREFIX)/bin:$(PATH):$(TOOLS)/lint/bin
export PATH := $(TOOLS)/fpga/bin:$(PATH)

$(TOOLS)/%.done: flow/install_tools.py
	@$(SYSTEM_PYTHON) flow/install_tools.py $(TOOLS) $*

$(TOOLS_TEST) $(TOOLS_FPGA) $(TOOLS_LINT): $(TOOLS_BUILD)

.PHONY: tools
tools: $(TOOLS_TEST) $(TOOLS_FPGA) $(TOOLS_LINT) ## install every pinned tool now
