// A behavioural DP16KD, in the modes that blocks.py lets through: one clock, no reset, no output
// register, and writes only on port A, which then reads the old word.
//
// The block is 2,048 bytes of 9 bits. An address counts 8 to a byte, and a port of 18 or 36 bits
// uses the low bits that it does not need as write enables. A port of 36 bits takes both ports'
// data pins. The chip leaves port B's read undefined where port A is writing, so here it gives
// the inverse of the old bits, and a design that relies on them fails.
module pqa_model_block_ram #(
    parameter int unsigned WidthA = 18,
    parameter int unsigned WidthB = 18,
    parameter logic [1023:0][19:0] Contents = '0  // two bytes in each, and two unused bits
) (
    input  logic        CLK, CEA, CEB, WEA,
    input  logic [13:0] ADA, ADB,
    input  logic [17:0] DIA, DIB,
    output logic [17:0] DOA, DOB
);

  typedef logic [35:0] row_t;

  row_t rows_q[512];
  row_t read_a_q = '0, read_b_q = '0;

  initial for (int i = 0; i < 512; i++) rows_q[i] = {Contents[2*i+1][17:0], Contents[2*i][17:0]};

  // Where in its row the addressed word starts.
  function automatic int unsigned offset(logic [13:0] address, int unsigned width);
    int unsigned place = 32'(address[4:0]) & ~((width < 9 ? width : width / 9 * 8) - 1);
    return 9 * (place / 8) + place % 8;
  endfunction

  row_t row_a, row_b, enabled, written;

  assign {row_a, row_b} = {rows_q[ADA[13:5]], rows_q[ADB[13:5]]};
  assign enabled = WidthA > 9 ? {{9{ADA[3]}}, {9{ADA[2]}}, {9{ADA[1]}}, {9{ADA[0]}}} : '1;
  assign written = CEA && WEA ? (enabled & ~(~36'b0 << WidthA)) << offset(ADA, WidthA) : '0;

  always @(posedge CLK) begin
    if (CEA) read_a_q <= row_a >> offset(ADA, WidthA);
    if (CEB) read_b_q <= (ADA[13:5] == ADB[13:5] ? row_b ^ written : row_b) >> offset(ADB, WidthB);
    if (CEA && WEA) begin
      rows_q[ADA[13:5]] <= (row_a & ~written) | (({DIB, DIA} << offset(ADA, WidthA)) & written);
    end
  end

  assign {DOB, DOA} = WidthB == 36 ? read_b_q : {read_b_q[17:0], read_a_q[17:0]};

endmodule
