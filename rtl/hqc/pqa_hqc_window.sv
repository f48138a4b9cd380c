// Two dense operands, and any 224 consecutive bits of either in every cycle.
//
// The banks have separate addresses, so one read gives the 256 aligned bits around the offset. LUTs
// rotate those by a multiple of 16 bits. The last 0 to 15 bits of shift, which would take as many
// LUTs again, are a product with a power of two in DSP blocks.
//
// window_o follows its request by five cycles, and is not a register. The offset is secret: it
// steers addresses within block RAM, whose time does not depend on them.
module pqa_hqc_window
  import pqa_hqc_pkg::*;
  import pqa_hqc_lane_pkg::*;
(
    input logic clk_i,

    input fill_t fill_i,  // from a register

    input  logic      valid_i,  // or else the window is zero
    input  logic      operand_i,
    input  position_t offset_i,
    output window_t   window_o
);

  localparam int unsigned Pieces = WindowBits / 16;

  // Index n holds what was asked n cycles ago.
  logic [3:1] valid_q;
  logic [3:1][7:0] shift_q;
  logic [32*Banks-1:0] read, read_q, coarse, coarse_q, aligned;
  logic [7:0] row, next_row;
  logic [16:0] factor_q;
  logic [Pieces:0][33:0] products;

  assign row = offset_i[15:8];
  assign next_row = row + 1'b1;

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    // Bit b says that bank b comes before the one in which the window starts.
    localparam logic [Banks-1:0] WrapsFor = {Banks{1'b1}} << bank + 1;

    logic [8:0] address_q;

    always_ff @(posedge clk_i) address_q <= {operand_i, WrapsFor[offset_i[7:5]] ? next_row : row};

    pqa_ram #(
        .Width(32),
        .AddressWidth(9)
    ) u_ram (
        .clk_i,
        .write_i        (fill_i.valid && fill_i.index[1:0] == 2'(bank / 2)),
        .write_address_i({fill_i.operand, fill_i.index[9:2]}),
        .write_data_i   (fill_i.data[32*(bank%2)+:32]),
        .read_address_i (address_q),
        .read_data_o    (read[32*bank+:32])
    );
  end

  always_ff @(posedge clk_i) begin
    valid_q  <= {valid_q[2:1], valid_i};
    shift_q  <= {shift_q[2:1], offset_i[7:0]};
    read_q   <= read;
    coarse_q <= coarse;
    factor_q <= valid_q[3] ? 17'h10000 >> shift_q[3][3:0] : '0;
  end

  pqa_hqc_rotator #(
      .Unit(64)
  ) u_coarse (
      .clk_i,
      .early_count_i(shift_q[2][7:6]),
      .bits_i       (read_q),
      .bits_o       (coarse)
  );

  pqa_hqc_rotator #(
      .Unit(16)
  ) u_fine (
      .clk_i,
      .early_count_i(shift_q[3][5:4]),
      .bits_i       (coarse_q),
      .bits_o       (aligned)
  );

  // Times 2^(16 - s), a piece's upper half is the piece moved down by s bits, and its lower half is
  // what falls into the piece below.
  for (genvar piece = 0; piece <= Pieces; piece++) begin : g_piece
    pqa_dsp #(
        .Width(17)
    ) u_shift (
        .clk_i,
        .a_i      (17'(aligned[16*piece+:16])),
        .b_i      (factor_q),
        .product_o(products[piece])
    );
  end

  for (genvar piece = 0; piece < Pieces; piece++) begin : g_join
    assign window_o[16*piece+:16] = products[piece][31:16] ^ products[piece+1][15:0];
  end

  logic unused_edges;

  assign unused_edges = ^{aligned[255:240], products, shift_q[3][7:6]};

endmodule
