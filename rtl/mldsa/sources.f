build/gen/pqa_protocol_pkg.sv
build/gen/pqa_mldsa_ids_pkg.sv
build/gen/pqa_mldsa_microcode_pkg.sv
// The ROM uses this package, which cannot be seen before the ROM is generated.
rtl/mldsa/pqa_mldsa_control_pkg.sv
build/gen/pqa_mldsa_rom.sv
rtl/mldsa/pqa_mldsa.sv
