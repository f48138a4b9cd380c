build/gen/pqa_protocol_pkg.sv
build/gen/pqa_mldsa_ids_pkg.sv
build/gen/pqa_mldsa_microcode_pkg.sv
build/gen/pqa_mldsa_rom.sv
rtl/mldsa/pqa_mldsa.sv
