// Sweeps zeros through every memory after a reset, a zeroise or a cancel, in about 1,030 cycles.
//
// A cancel spares the keys, except a private one that was being loaded. The pipelines have no reset:
// they drain in the sweep's first half, then clear_o drops whatever their last frames set in motion,
// and the second half covers the working memories again.
module pqa_mlkem_wiper
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic   zeroise_i,
    input  logic   cancel_i,
    input  logic   loading_private_i,
    output logic   wiping_o,
    output logic   clear_o,
    output sweep_t sweep_o
);

  // The last step takes a few cycles to reach the memories.
  localparam logic [10:0] LastCount = 11'd1031;

  logic [10:0] count_q;
  logic public_q, private_q, log_owed, matrix_owed;
  address_t word;
  row_t row;

  assign word = count_q[8:0];
  assign row  = count_q[9:6];

  always_comb begin
    if (word < address_t'(PublicHash) || word >= address_t'(LogStart)) log_owed = 1'b1;
    else log_owed = word < address_t'(PrivateHash) ? public_q : private_q;
    if (row >= KeygenRows) matrix_owed = 1'b1;
    else matrix_owed = row < PrivateRows ? public_q : private_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || zeroise_i || cancel_i) begin
      {wiping_o, count_q} <= {1'b1, 11'd0};
      public_q <= rst_i || zeroise_i;
      private_q <= rst_i || zeroise_i || loading_private_i;
    end else if (wiping_o) begin
      {wiping_o, count_q} <= {count_q != LastCount, count_q + 1'b1};
    end

    clear_o <= wiping_o && count_q == 11'd500;
    sweep_o <= '{
        active: wiping_o && !count_q[10],
        log: log_owed,
        matrix: matrix_owed,
        address: count_q[9:0]
    };
  end

endmodule
