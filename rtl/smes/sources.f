build/gen/pqa_protocol_pkg.sv
rtl/smes/pqa_smes.sv
