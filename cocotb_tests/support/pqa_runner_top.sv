// A one-word stream register beside state of every shape, for testing the bench helpers.
module pqa_runner_top #(
    parameter bit DropsOffers = 1'b0
) (
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic [7:0] data_i,
    input  logic       valid_i,
    output logic       ready_o,
    output logic [7:0] data_o,
    output logic       valid_o,
    input  logic       ready_i
);

  typedef struct packed {
    logic [7:0]    tag;
    logic [2999:0] wide;
  } record_t;

  record_t record_q;
  logic [7:0] grid_q[2][3];

  assign ready_o = !valid_o;

  always_ff @(posedge clk_i) begin
    if (ready_i || DropsOffers) valid_o <= 1'b0;
    if (valid_i && ready_o) begin
      valid_o <= 1'b1;
      data_o <= data_i;
      grid_q[1][2] <= data_i;
      record_q.tag <= data_i;
    end
    if (rst_i) valid_o <= 1'b0;
  end

  for (genvar bank = 0; bank < 2; bank++) begin : g_bank
    logic [7:0] memory_q[16];
    always_ff @(posedge clk_i) if (valid_i && ready_o) memory_q[bank+4] <= data_i;
  end

endmodule
