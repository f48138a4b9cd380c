# liboqs 0.13.0, from inside the crate oqs-sys, with only the sets that the report shows.

LIBOQS_BUILD := $(PEERS)/liboqs
LIBOQS := $(LIBOQS_BUILD)/lib/liboqs.a
LIBOQS_SETS := $(addprefix KEM_,$(foreach n,512 768 1024,ml_kem_$(n) kyber_$(n)) \
    hqc_128 hqc_192 hqc_256 bike_l1 bike_l3 bike_l5 \
    $(patsubst %,classic_mceliece_%f,348864 460896 6688128)) \
    $(addprefix SIG_,ml_dsa_44 ml_dsa_65 ml_dsa_87 falcon_512 falcon_1024 \
    $(patsubst %,sphincs_sha2_%_simple,128f 128s 192f 192s 256f 256s) \
    $(addprefix uov_ov_,Is Ip III V))
REPORT_BIN := $(TOOLS)/report/bin

# Configuring also gathers the headers, which is all that the linter needs.
$(LIBOQS_BUILD)/build.ninja: $(PEERS)/oqs-sys.done bench/peers/liboqs.mk $(TOOLS_REPORT)
	@rm -rf $(@D)
	@$(REPORT_BIN)/cmake -S $(PEERS)/oqs-sys/liboqs -B $(@D) -G Ninja --log-level=ERROR -Wno-author \
	    -DCMAKE_MAKE_PROGRAM=$(REPORT_BIN)/ninja -DCMAKE_C_COMPILER=$(TOOL_CC) -DCMAKE_AR=$(TOOL_AR) \
	    -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
	    -DOPENSSL_ROOT_DIR=$(TOOL_PREFIX) -DOQS_BUILD_ONLY_LIB=ON -DOQS_DIST_BUILD=OFF \
	    -DOQS_OPT_TARGET=auto -DOQS_ENABLE_KEM_HQC=ON \
	    -DOQS_MINIMAL_BUILD="$$(echo $(LIBOQS_SETS) | tr ' ' ';')" >/dev/null

$(LIBOQS): $(LIBOQS_BUILD)/build.ninja
	@echo "peers: compiling liboqs, which takes a few minutes"
	@$(REPORT_BIN)/ninja --quiet -C $(LIBOQS_BUILD) $(NINJA_FLAGS) > $(LIBOQS_BUILD)/log || \
	    { tail -n 20 $(LIBOQS_BUILD)/log; exit 1; }

$(eval $(call peer_includes,liboqs,$(LIBOQS_BUILD)/build.ninja,-isystem $(LIBOQS_BUILD)/include))
$(call peer_files,liboqs): $(call peer_object,liboqs) $(LIBOQS)
	@$(LINK_PEER)
