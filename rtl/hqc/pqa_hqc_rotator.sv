// Rotates 256 bits down by 0 to 3 times Unit bits, in two levels of two-way choices and no
// register.
//
// The bits lie across a third of the chip, so each quarter of them has its own copy of the count.
module pqa_hqc_rotator #(
    parameter int unsigned Unit = 16
) (
    input  logic         clk_i,
    input  logic [  1:0] early_count_i,  // a cycle before the bits
    input  logic [255:0] bits_i,
    output logic [255:0] bits_o
);

  logic [255:0] by_two, halfway, by_one;

  assign by_two = {bits_i[2*Unit-1:0], bits_i[255:2*Unit]};
  assign by_one = {halfway[Unit-1:0], halfway[255:Unit]};

  for (genvar low = 0; low < 256; low += 64) begin : g_quarter
    logic [1:0] count_q;

    (* keep *)
    always_ff @(posedge clk_i) count_q <= early_count_i;

    assign halfway[low+:64] = count_q[1] ? by_two[low+:64] : bits_i[low+:64];
    assign bits_o[low+:64]  = count_q[0] ? by_one[low+:64] : halfway[low+:64];
  end

endmodule
