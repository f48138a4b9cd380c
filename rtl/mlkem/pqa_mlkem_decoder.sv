// Turns the unpacker's fields into coefficients, and hands each frame to its target, after 3 cycles:
// Decompress (FIPS 203, equation 4.8), SamplePolyCBD (algorithm 8), or a key's 12 bits as they are.
//
// A field at the top of 12 bits decompresses as (field * q + 2^11) >> 12, whatever its width. A
// message is kept, secret, until the frame of noise to which it is added. Idle outputs are zero.
module pqa_mlkem_decoder
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input row_t public_row_i,

    input logic    valid_i,
    input format_e format_i,
    input target_e target_i,
    input column_t column_i,
    input quad_t   fields_i,

    output logic          transform_valid_o,  // leads its frame by a cycle
    output quad_t         transform_o,
    output logic          addend_valid_o,
    output quad_t         addend_o,
    output matrix_write_t matrix_o,
    output logic          too_large_o         // a key had a coefficient of q or more; until clear_i
);

  typedef struct packed {
    logic    noise;
    logic    transform;
    logic    addend;
    logic    matrix;
    logic    secret_row;
    column_t column;
  } marks_t;

  // (ones of x) - (ones of y) + bit * round(q / 2), by the three counts.
  function automatic coefficient_t [31:0] noise_values();
    coefficient_t [31:0] values;
    for (int unsigned n = 0; n < 32; n++) begin
      values[n] = coefficient_t'((Q + n % 4 - n / 4 % 4 + n / 16 * (Q + 1) / 2) % Q);
    end
    return values;
  endfunction

  localparam coefficient_t [31:0] NoiseValues = noise_values();

  function automatic logic [1:0] ones(logic [2:0] bits);
    return {(bits[0] && bits[1]) || (bits[2] && (bits[0] || bits[1])), ^bits};
  endfunction

  marks_t marks_q[1:2];
  position_t cycle_q;
  quad_t values;
  logic [3:0] too_large_q;
  logic shifts_q, adds_message_q;

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    logic [12:0] doubled, doubled_q;
    logic [10:0] unused_fraction;
    logic [1:0] unused_high;
    logic [63:0] message_q;
    logic [3:0] counts_q;
    logic message_bit_q;
    coefficient_t noise_q;

    pqa_dsp #(
        .Width(13)
    ) u_dsp (
        .clk_i,
        .a_i      (13'(fields_i[i])),
        .b_i      (format_i == Bits12 ? 13'd4096 : 13'(Q)),
        .product_o({unused_high, doubled, unused_fraction})
    );

    always_ff @(posedge clk_i) begin
      counts_q <= {ones(fields_i[i][5:3]), ones(fields_i[i][2:0])};
      // A field of noise has no top bit, so zeros follow the message out.
      message_bit_q <= fields_i[i][11];
      if (clear_i) message_q <= '0;
      else if (shifts_q) message_q <= {message_bit_q, message_q[63:1]};

      doubled_q <= doubled;
      noise_q <= NoiseValues[{adds_message_q&&message_q[0], counts_q}];
      too_large_q[i] <= matrix_o.quad[i] >= 12'(Q);
    end

    assign values[i] = marks_q[2].noise ? noise_q : doubled_q[12:1] + 12'(doubled_q[0]);
  end

  assign transform_valid_o = marks_q[2].transform;

  always_ff @(posedge clk_i) begin
    marks_q[1] <= '{
        noise: format_i inside {Eta2, Eta3},
        transform: valid_i && target_i == ToTransform,
        addend: valid_i && target_i inside {ToAddends, ToAddendsWithMessage},
        matrix: valid_i && target_i inside {ToPublicRow, ToSecretRow},
        secret_row: target_i == ToSecretRow,
        column: column_i
    };
    marks_q[2] <= marks_q[1];
    shifts_q <= valid_i && target_i inside {ToMessage, ToAddendsWithMessage};
    adds_message_q <= target_i == ToAddendsWithMessage;
    cycle_q <= marks_q[2].matrix ? cycle_q + 1'b1 : '0;

    transform_o <= marks_q[2].transform ? values : '0;
    {addend_valid_o, addend_o} <= marks_q[2].addend ? {1'b1, values} : '0;
    matrix_o <= '0;
    if (marks_q[2].matrix) begin
      // The columns to the right are written too, so that nothing stays of a key of higher rank.
      matrix_o <= '{
          columns: {Columns{1'b1}} << marks_q[2].column,
          row: marks_q[2].secret_row ? SecretRow : public_row_i,
          position: alternating(cycle_q),
          quad: values
      };
    end
    too_large_o <= !clear_i && (too_large_o || too_large_q != '0);
  end

endmodule
