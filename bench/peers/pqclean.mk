# PQClean, from inside the crate pqcrypto-rainbow: its Rainbow, NTRU-HPS and Saber.

PQCLEAN := $(PEERS)/pqcrypto-rainbow/pqclean
PQCLEAN_RAINBOW := $(PEERS)/libpqclean_rainbow.so
# The optimisation and the dialect of PQClean's own makefiles.
PQCLEAN_CC := $(TOOL_CC) -O3 -std=c99 -fPIC -fno-semantic-interposition -I$(PQCLEAN)/common

# PQClean has no (17, 12, 12). It is level III's code with other dimensions, hash and names.
$(PEERS)/rainbowSMALL.o: $(PEERS)/pqcrypto-rainbow.done bench/peers/pqclean.mk $(TOOLS_BUILD)
	@rm -rf $(basename $@) && cp -r $(PQCLEAN)/crypto_sign/rainbowIII-classic/clean $(basename $@)
	@sed -i -E -e 's/RAINBOWIII/RAINBOWSMALL/g; s/sha384\(/sha256(/' -e 's/(define _V1) 68/\1 17/' \
	    -e 's/(define (_O1|_O2|_MAX_O)) [0-9]+/\1 12/; s/(define _HASH_LEN) 48/\1 32/' $(basename $@)/*.[ch]
	@$(PQCLEAN_CC) -r -nostdlib $(basename $@)/*.c -o $@

$(PEERS)/rainbow%.o: $(PEERS)/pqcrypto-rainbow.done bench/peers/pqclean.mk $(TOOLS_BUILD)
	@$(PQCLEAN_CC) -r -nostdlib $(PQCLEAN)/crypto_sign/rainbow$*-classic/clean/*.c -o $@

$(PQCLEAN_RAINBOW): $(patsubst %,$(PEERS)/rainbow%.o,SMALL I III V) bench/peers/pqclean_seed.c
	@$(PQCLEAN_CC) -shared -Wl,-soname,$(@F),-Bsymbolic-functions,-z,defs $^ \
	    $(PQCLEAN)/common/aes.c $(PQCLEAN)/common/sha2.c -o $@

TEST_NEEDS += $(PQCLEAN_RAINBOW)

$(call peer_files,pqclean-rainbow): $(call peer_object,pqclean_rainbow) $(PQCLEAN_RAINBOW)
	@$(LINK_PEER)

$(PEERS)/kem-%.o: $(PEERS)/pqcrypto-rainbow.done bench/peers/pqclean.mk $(TOOLS_BUILD)
	@$(PQCLEAN_CC) -mavx2 -mbmi2 -w -r -nostdlib $(PQCLEAN)/crypto_kem/$*/avx2/*.[cs] -Wa,--noexecstack -o $@

$(PEERS)/fips202.o: $(PEERS)/pqcrypto-rainbow.done bench/peers/pqclean.mk $(TOOLS_BUILD)
	@$(PQCLEAN_CC) -mavx2 -mbmi2 -c $(PQCLEAN)/common/fips202.c -o $@

PQCLEAN_KEMS := ntruhps2048509 ntruhps2048677 ntruhps4096821 lightsaber saber firesaber
$(eval $(call peer_includes,pqclean_kems,$(PEERS)/pqcrypto-rainbow.done,-isystem $(PQCLEAN) -isystem $(PQCLEAN)/common))
$(call peer_files,pqclean-kems): $(call peer_object,pqclean_kems) $(PQCLEAN_KEMS:%=$(PEERS)/kem-%.o) $(PEERS)/fips202.o
	@$(LINK_PEER)
