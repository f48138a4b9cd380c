// Some lanes of the key memory, with the multipliers that scale what they read, and their sum.
//
// Counting address_i as cycle 0, scalars_i is due in cycle 2, and sum_o comes in cycle 4. The banks
// lie all over the chip, so every input meets a register of the bank's own, and no logic shares a
// cycle with a block RAM's output. For the same reason a write is handed from bank to bank.
module pqa_rainbow_bank
  import pqa_gf_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter int Bits      = 8,
    parameter int Length    = 12,
    parameter int Lanes     = 2,
    parameter int FirstLane = 0
) (
    input logic clk_i,

    input  key_write_t             write_i,
    input  logic [Length*Bits-1:0] vector_i,
    output key_write_t             write_o,   // both again, a cycle later
    output logic [Length*Bits-1:0] vector_o,

    input  address_t                   address_i,
    input  logic [Lanes-1:0][Bits-1:0] scalars_i,
    output logic [Length*Bits-1:0]     sum_o
);

  typedef logic [Length*Bits-1:0] vector_t;

  address_t address_q;
  vector_t sum;
  vector_t [Lanes-1:0] products;

  (* keep *) always_ff @(posedge clk_i) address_q <= address_i;
  (* keep *) always_ff @(posedge clk_i) write_o <= write_i;
  (* keep *) always_ff @(posedge clk_i) vector_o <= vector_i;

  always_ff @(posedge clk_i) sum_o <= sum;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    vector_t stored, stored_q;
    logic [Bits-1:0][Bits-1:0] multiples_q;
    logic writes_q;

    always_ff @(posedge clk_i) begin
      writes_q <= write_i.all_lanes ||
          (write_i.one_lane && write_i.lane == lane_t'(FirstLane + lane));
    end

    pqa_ram #(
        .Width       (Length * Bits),
        .AddressWidth(AddressWidth)
    ) u_keys (
        .clk_i,
        .write_i        (writes_q),
        .write_address_i(write_o.address),
        .write_data_i   (vector_o),
        .read_address_i (address_q),
        .read_data_o    (stored)
    );

    always_ff @(posedge clk_i) begin
      multiples_t all;
      all = multiples(8'(scalars_i[lane]));
      for (int i = 0; i < Bits; i++) multiples_q[i] <= Bits'(all[i]);
      stored_q <= stored;
    end

    pqa_gf_linear_map #(
        .Bits  (Bits),
        .Length(Length)
    ) u_scaler (
        .columns_i(multiples_q),
        .vector_i (stored_q),
        .vector_o (products[lane])
    );
  end

  pqa_gf_sum #(
      .Width(Length * Bits),
      .Terms(Lanes)
  ) u_sum (
      .terms_i(products),
      .sum_o  (sum)
  );

endmodule
