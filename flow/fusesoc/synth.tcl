# The Yosys script of every `synth` target. It writes a netlist for the ECP5.

source edalize_yosys_procs.tcl

# Edalize's read_files calls read_verilog, which refuses this SystemVerilog. So collect the files
# there, and give them all to slang.
set files {}
proc read_verilog {language file} { lappend ::files $file }
read_files

set primitives [exec yosys-config --datdir]/lattice/cells_bb_ecp5.v
yosys read_slang {*}$files --top $top --unroll-limit=100000 -D PQA_ECP5 -v $primitives \
    -Wno-unconnected-port
# Stopping before `check` skips `autoname`, which stalls on wide designs.
yosys tee -q -o synth_ecp5.log synth_ecp5 -top $top -run :check
yosys check -noinit -assert
yosys stat
yosys blackbox =A:whitebox
yosys write_json $name.json
