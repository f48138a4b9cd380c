// Stands between a design and three real pins, for place and route only.
//
// A core has more ports than the package has pins. Here a shift register drives every input, and
// every output is registered and folded into one serial bit, so each port is timed from or to a
// register. The cost is one LUT4 for every three outputs.
module pqa_pnr_harness #(
    parameter int unsigned InputBits  = 1,
    parameter int unsigned OutputBits = 1
) (
    input  logic                  clk_i,
    input  logic                  serial_i,
    output logic                  serial_o,
    output logic [ InputBits-1:0] stimulus_o,
    input  logic [OutputBits-1:0] response_i
);

  localparam int unsigned Folds = (OutputBits + 2) / 3;

  logic [Folds-1:0][2:0] response_q;
  logic [Folds-1:0] parity, fold_q;

  always_comb for (int unsigned i = 0; i < Folds; i++) parity[i] = ^response_q[i];

  always_ff @(posedge clk_i) begin
    stimulus_o <= InputBits'({stimulus_o, serial_i});
    response_q <= (3 * Folds)'(response_i);
    fold_q     <= (fold_q >> 1) ^ parity;
  end

  assign serial_o = fold_q[0];

endmodule
