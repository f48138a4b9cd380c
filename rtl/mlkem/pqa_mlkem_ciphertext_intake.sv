// Stores a ciphertext, a word a cycle, and reports each of its polynomials as it is completed.
module pqa_mlkem_ciphertext_intake
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic     begins_i,
    input context_t owner_i,
    input column_t  last_column_i,

    input  word_t data_i,
    input  logic  valid_i,
    output logic  ready_o,

    output word_write_t write_o,
    output report_t     report_o
);

  // The words of a polynomial, less one.
  function automatic logic [5:0] last_word(format_e format);
    return {bits_of(format) - 1'b1, 2'b11};
  endfunction

  context_t owner_q;
  column_t last_column_q;
  word_count_t address_q;
  logic [Columns:0] polynomial_q;  // one-hot
  logic [5:0] left_q;
  logic fire, final_q, in_v_q, v_follows;

  assign fire = valid_i && ready_o;
  assign v_follows = polynomial_q[3'(last_column_q)];

  always_ff @(posedge clk_i) begin
    if (!ready_o) begin
      ready_o <= begins_i;
      owner_q <= owner_i;
      last_column_q <= last_column_i;
      address_q <= '0;
      polynomial_q <= 1;
      left_q <= last_word(u_format(last_column_i));
      final_q <= 1'b0;
      in_v_q <= 1'b0;
    end else if (valid_i) begin
      address_q <= address_q + 1'b1;
      left_q <= left_q - 1'b1;
      final_q <= left_q == 1;
      if (final_q) begin
        ready_o <= !in_v_q;
        polynomial_q <= v_follows ? 1 << Columns : polynomial_q << 1;
        left_q <= last_word(v_follows ? v_format(last_column_q) : u_format(last_column_q));
        in_v_q <= v_follows;
      end
    end
    if (halt_i) ready_o <= 1'b0;

    write_o <= fire ? {1'b1, owner_q, address_q, data_i} : '0;
    report_o <= '0;
    report_o.owner <= owner_q;
    report_o.stored.ciphertext <= fire && final_q ? polynomial_q : '0;
  end

endmodule
