build/gen/pqa_protocol_pkg.sv
build/gen/pqa_smes_ids_pkg.sv
rtl/smes/pqa_smes.sv
