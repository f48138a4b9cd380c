// A delay line. It has no reset: a wipe lasts long enough to flush it.
module pqa_ntru_delay #(
    parameter int unsigned Width  = 1,
    parameter int unsigned Cycles = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  logic [Width-1:0] stages_q[Cycles];

  always_ff @(posedge clk_i) begin
    stages_q[0] <= data_i;
    for (int i = 1; i < Cycles; i++) stages_q[i] <= stages_q[i-1];
  end

  assign data_o = stages_q[Cycles-1];

endmodule
