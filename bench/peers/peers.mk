# Outside implementations, for tests and benchmarks only: nothing that is installed links them.

PEERS := $(BUILD)/peers
PQCLEAN := $(PEERS)/pqcrypto-rainbow/pqclean
PQCLEAN_RAINBOW := $(PEERS)/libpqclean_rainbow.so
# The optimisation and the dialect of PQClean's own makefiles.
PQCLEAN_CC := $(TOOL_CC) -O3 -std=c99 -fPIC -fno-semantic-interposition -I$(PQCLEAN)/common

$(PEERS)/pqcrypto-rainbow.done: bench/peers/fetch_crate.py
	@PYTHONNOUSERSITE= $(SYSTEM_PYTHON) $< pqcrypto-rainbow $(basename $@) $(TOOLS)
	@touch $@

# PQClean has no (17, 12, 12). It is level III's code with other dimensions, hash and names.
$(PEERS)/rainbowSMALL.o: $(PEERS)/pqcrypto-rainbow.done bench/peers/peers.mk $(TOOLS_BUILD)
	@rm -rf $(basename $@) && cp -r $(PQCLEAN)/crypto_sign/rainbowIII-classic/clean $(basename $@)
	@sed -i -E -e 's/RAINBOWIII/RAINBOWSMALL/g; s/sha384\(/sha256(/' -e 's/(define _V1) 68/\1 17/' \
	    -e 's/(define (_O1|_O2|_MAX_O)) [0-9]+/\1 12/; s/(define _HASH_LEN) 48/\1 32/' $(basename $@)/*.[ch]
	@$(PQCLEAN_CC) -r -nostdlib $(basename $@)/*.c -o $@

$(PEERS)/rainbow%.o: $(PEERS)/pqcrypto-rainbow.done bench/peers/peers.mk $(TOOLS_BUILD)
	@$(PQCLEAN_CC) -r -nostdlib $(PQCLEAN)/crypto_sign/rainbow$*-classic/clean/*.c -o $@

$(PQCLEAN_RAINBOW): $(patsubst %,$(PEERS)/rainbow%.o,SMALL I III V) bench/peers/pqclean_seed.c
	@$(PQCLEAN_CC) -shared -Wl,-soname,$(@F),-Bsymbolic-functions,-z,defs $^ \
	    $(PQCLEAN)/common/aes.c $(PQCLEAN)/common/sha2.c -o $@

RAINBOW_TARGETS := $(PEERS)/rainbow-targets
$(RAINBOW_TARGETS): $(GOLDEN_OBJECTS) $(PQCLEAN_RAINBOW) $(call host_objects,release,$(LIBRARY_SOURCES) \
        sim/absent.c $(wildcard bench/*.c) bench/peers/rainbow_targets.c)
	@$(TOOL_CC) $^ $(GOLDEN_LDLIBS) -Wl,-rpath,'$$ORIGIN' -o $@

TEST_NEEDS += $(PQCLEAN_RAINBOW) $(RAINBOW_TARGETS)

.PHONY: bench-rainbow
bench-rainbow: $(RAINBOW_TARGETS) ## time the cpu device's Rainbow beside PQClean's; [RUNS=N]
	@$< $(RUNS)
