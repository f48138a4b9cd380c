build/gen/pqa_protocol_pkg.sv
rtl/mlkem/pqa_mlkem.sv
