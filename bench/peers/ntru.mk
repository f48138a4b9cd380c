# NTRUEncrypt's outside implementations: cryptography-rs for its bytes, and libntru for its speed.

SVES_PEER := $(PEERS)/sves-peer
$(SVES_PEER): bench/peers/sves_peer.rs $(RUST_PEER_TOOLS)
	@$(BUILD_RUST_PEER)

LIBNTRU := $(PEERS)/ntru/src/c/src
LIBNTRU_PARTS := bitstring encparams hash idxgen key mgf ntru poly rand arith sha1 sha2 nist_ctr_drbg rijndael
# The macro leaves out product-form keys, which these sets do not have.
LIBNTRU_FLAGS := -DNTRU_AVOID_HAMMING_WT_PATENT -isystem $(LIBNTRU)

# The optimisation of libntru's own benchmark, with its assembly for several hashes at once. Some of
# its names are also the golden model's, so it is a library that keeps to its own.
$(PEERS)/libntru.so: $(PEERS)/ntru.done bench/peers/ntru.mk $(TOOLS_BUILD)
	@for hash in sha1 sha256; do \
	    CC=$(TOOL_CC) perl $(LIBNTRU)/$$hash-mb-x86_64.pl elf > $(LIBNTRU)/$$hash-mb.s || exit; done
	@$(TOOL_CC) -O3 -mavx2 -std=gnu11 -w -fPIC -fno-semantic-interposition $(LIBNTRU_FLAGS) -shared \
	    -Wl,-soname,$(@F),-Bsymbolic-functions,-z,defs,-z,noexecstack $(LIBNTRU_PARTS:%=$(LIBNTRU)/%.c) \
	    $(LIBNTRU)/sha1-mb.s $(LIBNTRU)/sha256-mb.s -o $@

$(eval $(call peer_includes,libntru,$(PEERS)/ntru.done,$(LIBNTRU_FLAGS)))
$(call peer_files,libntru): $(call peer_object,libntru) $(PEERS)/libntru.so
	@$(LINK_PEER)

TEST_NEEDS += $(SVES_PEER)
