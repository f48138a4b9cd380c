build/gen/pqa_protocol_pkg.sv
rtl/ntru/pqa_ntru.sv
