# Outside implementations, for tests and benchmarks only: nothing that is installed links them.
# Each peer of the report is a shared object with the calls of peer.h.

PEERS := $(BUILD)/peers
PEER_NAMES := liboqs libcrux pqclean-kems pqclean-rainbow libntru rsa
TOOLS_REPORT := $(TOOLS)/report.done
$(TOOLS_REPORT): $(TOOLS_BUILD)

peer_files = $(patsubst %,$(PEERS)/%.peer.so,$(1))
peer_object = $(call host_objects,release,bench/peers/$(1)_peer.c)
LINK_PEER = mkdir -p $(@D) && $(TOOL_CC) -shared $^ -L$(TOOL_PREFIX)/lib -Wl,--as-needed -lcrypto -pthread \
    -Wl,-Bsymbolic,-z,defs,-z,noexecstack,-rpath,'$$ORIGIN' -o $@

RUST_PEER_TOOLS := $(addprefix bench/peers/,build_rust_peer.py fetch_crate.py) $(TOOLS_BUILD)
BUILD_RUST_PEER = PYTHONNOUSERSITE= $(SYSTEM_PYTHON) -m bench.peers.build_rust_peer $< $@ $(TOOLS) $(TOOL_CC)

# $(call peer_includes,peer,what brings its headers,the flags that find them)
define peer_includes
$(call peer_object,$(1)) lint-tidy/bench/peers/$(1)_peer.c: $(2)
$(call peer_object,$(1)): private HOST_CC_release += $(3)
lint-tidy/bench/peers/$(1)_peer.c: private LINT_FLAGS += $(3)
endef

$(patsubst %,$(PEERS)/%.done,ntru oqs-sys pqcrypto-rainbow): $(PEERS)/%.done: bench/peers/fetch_crate.py
	@PYTHONNOUSERSITE= $(SYSTEM_PYTHON) $< $* $(basename $@) $(TOOLS)

$(call peer_files,rsa): $(call peer_object,rsa)
	@$(LINK_PEER)

$(PEERS)/libcrux_calls.so: bench/peers/libcrux_calls.rs $(RUST_PEER_TOOLS)
	@$(BUILD_RUST_PEER)
$(call peer_files,libcrux): $(call peer_object,libcrux) $(PEERS)/libcrux_calls.so
	@$(LINK_PEER)

include $(addprefix bench/peers/,liboqs.mk ntru.mk pqclean.mk)
