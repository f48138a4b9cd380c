// Restoring division, a bit a cycle: quotient = floor(dividend * 2^Width / divisor).
//
// It makes the constant of a Barrett reduction from a modulus given at run time. The dividend must
// be below the divisor. `busy_o` is high for exactly Width cycles after `start_i`, whatever the
// operands. They may be secret, and `clear_i` wipes them.
module pqa_divider #(
    parameter int unsigned Width = 72
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             clear_i,
    input  logic             start_i,
    input  logic [Width-1:0] dividend_i,
    input  logic [Width-1:0] divisor_i,
    output logic             busy_o,
    output logic [Width-1:0] quotient_o
);

  if (Width < 2) begin : gen_bad_width
    $error("pqa_divider needs a Width of 2 or more");
  end

  localparam int unsigned CountWidth = $clog2(Width);

  logic [Width-1:0] divisor_q, remainder_q;
  logic [CountWidth-1:0] bits_left_q;

  // The remainder stays below the divisor, so the difference fits Width bits and a sign.
  logic [Width:0] doubled, difference;
  logic fits;

  assign doubled    = {remainder_q, 1'b0};
  assign difference = doubled - {1'b0, divisor_q};
  assign fits       = !difference[Width];

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) begin
      busy_o      <= 1'b0;
      bits_left_q <= '0;
      divisor_q   <= '0;
      remainder_q <= '0;
      quotient_o  <= '0;
    end else if (start_i) begin
      busy_o      <= 1'b1;
      bits_left_q <= CountWidth'(Width - 1);
      divisor_q   <= divisor_i;
      remainder_q <= dividend_i;
    end else if (busy_o) begin
      busy_o      <= bits_left_q != 0;
      bits_left_q <= bits_left_q - 1'b1;
      remainder_q <= fits ? difference[Width-1:0] : doubled[Width-1:0];
      quotient_o  <= {quotient_o[Width-2:0], fits};
    end
  end

endmodule
