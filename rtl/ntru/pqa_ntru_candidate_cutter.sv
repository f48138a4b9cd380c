// Cuts a stream into candidates of 13 bits, the highest bit first. It is empty unless enable_i.
module pqa_ntru_candidate_cutter
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned Width = 12
) (
    input logic clk_i,
    input logic enable_i,

    input logic [Width-1:0] bits_i,
    input logic             valid_i,

    output logic [CandidateBits-1:0] candidate_o,
    output logic                     valid_o
);

  if (Width > CandidateBits) begin : g_bad_width
    $error("a cycle must not complete two candidates");
  end

  logic [CandidateBits+Width-2:0] bits_q;
  logic [3:0] spare_q;  // the bits that have come and are not yet cut
  logic cuts, cut_q;

  assign cuts = 32'(spare_q) >= CandidateBits - Width;

  always_ff @(posedge clk_i) begin
    if (!enable_i) begin
      bits_q  <= '0;
      spare_q <= '0;
    end else if (valid_i) begin
      bits_q  <= {bits_q[CandidateBits-2:0], bits_i};
      spare_q <= spare_q + (cuts ? 4'(Width - CandidateBits) : 4'(Width));
    end
    cut_q <= enable_i && valid_i && cuts;

    candidate_o <= CandidateBits'(bits_q >> spare_q);
    valid_o <= cut_q;
  end

endmodule
