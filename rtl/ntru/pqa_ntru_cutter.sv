// Cuts a stream into bytes, or into candidates of 13 bits, one a cycle and highest bit first.
module pqa_ntru_cutter
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic stop_i,  // drops everything, a cycle later

    input logic want_bytes_i,
    input logic want_candidates_i,

    input  logic [63:0] word_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    output logic [CandidateBits-1:0] number_o,
    output logic                     valid_o
);

  // The word being cut, which is read 16 bits at a time.
  logic [3:0][15:0] word_q;
  logic [3:0] parts_q;  // one bit for each that is left
  logic [3:0] spare_q;  // the bits that are read and not yet cut
  logic [3:0] shift_q;
  logic [31:0] bits_q;
  logic clear, running_q, wide_q, needs_q, cuts, reads, cut_q;
  logic [3:0] spare_next;

  pqa_ntru_copy u_clear (.clk_i, .data_i(stop_i), .data_o(clear));

  // Reading 16 bits does not change the count modulo 16.
  assign spare_next = wide_q ? spare_q - 4'(CandidateBits) : spare_q ^ 4'd8;
  assign cuts = running_q && (parts_q[0] || !needs_q);
  assign reads = running_q && needs_q;
  assign word_ready_o = !parts_q[0] || (reads && !parts_q[1]);

  always_ff @(posedge clk_i) begin
    running_q <= want_bytes_i || want_candidates_i;
    wide_q <= want_candidates_i;

    if (clear) begin
      {word_q, parts_q, spare_q, bits_q, cut_q} <= '0;
      needs_q <= 1'b1;
    end else begin
      if (word_ready_o) {word_q, parts_q} <= {word_i, {4{word_valid_i}}};
      else if (reads) {word_q, parts_q} <= {word_q >> 16, parts_q >> 1};
      if (reads && parts_q[0]) bits_q <= {bits_q[15:0], word_q[0][7:0], word_q[0][15:8]};
      // From 10, 11 or 12 spare bits, a read and a cut leave enough for another candidate.
      if (cuts) begin
        spare_q <= spare_next;
        needs_q <= wide_q ? !(spare_q inside {4'd10, 4'd11, 4'd12}) : !needs_q;
      end
      cut_q <= cuts;
    end

    shift_q <= spare_next;
    number_o <= CandidateBits'(bits_q >> shift_q);
    valid_o <= cut_q;
  end

endmodule
