build/gen/pqa_protocol_pkg.sv
build/gen/pqa_ntru_ids_pkg.sv
rtl/ntru/pqa_ntru.sv
