// Puts the monitor of the shell's contract into this core's own shell.
bind pqa_smes_shell pqa_contract_monitor #(.Depth(Depth), .Duplex(1'b1)) u_contract (
    .clear_o(1'b0),
    .result_secret_i(1'b0),
    .*
);
