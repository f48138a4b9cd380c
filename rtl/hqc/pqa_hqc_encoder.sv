// encode(m): the Reed-Solomon codeword, a byte a cycle on one multiplier, and then the Reed-Muller
// codeword of any of its bytes on request.
//
// It takes k (2t + 6) cycles, which pass while u is made. Each byte of m, from the last, is one
// step of the division by g: remainder[j] = remainder[j - 1] + feedback * g[j]. The codeword is
// secret, and each byte is erased at its last use, so the remainder starts at zero.
module pqa_hqc_encoder
  import pqa_hqc_pkg::*;
  import pqa_hqc_field_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input set_t   set_i,
    input sweep_t sweep_i,

    input  logic launch_i,
    output logic busy_o,

    input write_t write_i,  // m is copied from here on its way to the text memory

    input  lookup_t lookup_i,
    output word_t   codeword_o  // four cycles later, and zero unless it was asked for
);

  localparam int unsigned MostWords = MessageWords[Sets-1];
  localparam element_t [Sets-1:0][63:0] Generators = {
    generator(ParityBytes[2]), generator(ParityBytes[1]), generator(ParityBytes[0])
  };

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  // A step reads the remainder upwards, stores its byte of m, and rests until its last result,
  // which the next step's feedback needs, is out.
  localparam int unsigned RestCycles = 5;

  logic [5:0] j_q;
  logic [4:0] byte_index_q;
  logic [RestCycles:0] rest_q;  // one-hot
  logic dividing_q, at_top_q, finishing_q;

  always_ff @(posedge clk_i) begin
    j_q <= dividing_q ? j_q + 1'b1 : '0;
    at_top_q <= j_q == 6'(for_set(set, ParityBytes, -2));
    rest_q <= {rest_q[RestCycles-1:0], at_top_q};
    if (at_top_q) dividing_q <= 1'b0;
    if (rest_q[0]) begin
      byte_index_q <= byte_index_q - 1'b1;
      finishing_q  <= byte_index_q == '0;
    end
    if (rest_q[RestCycles]) begin
      dividing_q <= !finishing_q;
      busy_o <= !finishing_q;
    end

    if (launch_i) begin
      busy_o <= 1'b1;
      finishing_q <= 1'b0;
      rest_q[1] <= 1'b1;
      byte_index_q <= 5'(for_set(set, MessageBytes, -1));
    end
    if (clear) begin
      busy_o <= 1'b0;
      dividing_q <= 1'b0;
      finishing_q <= 1'b0;
      rest_q <= '0;
      byte_index_q <= '0;
    end
  end

  // A salt that follows a short m lands here too, and is never read.
  element_t [MostWords-1:0][7:0] message_q;
  element_t [7:0] message_word_q;
  element_t message_byte_q, step_byte_q;
  logic [MostWords-1:0] copies_q;
  word_t bus_word_q;

  always_ff @(posedge clk_i) begin
    bus_word_q <= write_i.data;
    for (int unsigned w = 0; w < MostWords; w++) begin
      copies_q[w] <= write_i.to_text && write_i.address == CoinsAt + address_t'(w) && !busy_o;
      if (copies_q[w]) message_q[w] <= bus_word_q;
    end
    if (clear) message_q <= '0;
    message_word_q <= message_q[byte_index_q[4:3]];
    message_byte_q <= message_word_q[byte_index_q[2:0]];
  end

  typedef struct packed {
    logic       divides;
    logic       stores_message;
    logic       encodes;
    logic       erases;
    logic       upper_half;
    logic [6:0] address;
  } access_t;

  access_t [3:1] access_q;  // index n holds the access of n cycles ago
  element_t [Sets-1:0] coefficients_q;
  element_t coefficient_q, term_q, feedback_q, below_q, top_q, stored, result;

  always_comb begin
    result = '0;
    if (access_q[3].divides) result = below_q ^ term_q;
    if (access_q[3].stores_message) result = step_byte_q;
  end

  always_ff @(posedge clk_i) begin
    access_q[3:2] <= access_q[2:1];
    access_q[1] <= '{
        divides: dividing_q,
        stores_message: rest_q[0],
        encodes: lookup_i.valid,
        erases: (lookup_i.valid && lookup_i.last_use) || sweep_i.active,
        upper_half: lookup_i.upper_half,
        address: lookup_i.index
    };
    if (dividing_q) access_q[1].address <= 7'(j_q);
    if (rest_q[0]) access_q[1].address <= 7'(j_q) + 7'(byte_index_q);
    if (sweep_i.active) access_q[1].address <= sweep_i.address[6:0];
    if (clear) access_q[1].stores_message <= 1'b0;

    for (int s = 0; s < Sets; s++) coefficients_q[s] <= Generators[s][j_q];
    coefficient_q <= set == 2'd2 ? coefficients_q[2] : coefficients_q[set[0]];
    term_q <= product_of(feedback_q, coefficient_q);
    below_q <= access_q[3].divides ? stored : '0;

    if (access_q[3].divides) top_q <= result;
    if (rest_q[RestCycles]) begin
      feedback_q  <= top_q ^ message_byte_q;
      step_byte_q <= message_byte_q;
    end
    if (!busy_o) begin
      top_q <= '0;
      feedback_q <= '0;
      step_byte_q <= '0;
    end
  end

  pqa_hqc_memory #(
      .Width(8),
      .AddressWidth(7)
  ) u_codeword (
      .clk_i,
      .write_i        (access_q[3].divides || access_q[3].stores_message || access_q[3].erases),
      .write_address_i(access_q[3].address),
      .write_data_i   (result),
      .read_address_i (access_q[1].address),
      .read_data_o    (stored)
  );

  // Bit j of the inner codeword of b is b's top bit, plus the parity of b AND (j XOR 7).
  always_ff @(posedge clk_i) begin
    for (int j = 0; j < 64; j++) begin
      codeword_o[j] <= access_q[3].encodes && ^(stored & {1'b1, access_q[3].upper_half, 6'(j ^ 7)});
    end
  end

  logic unused_bits;

  assign unused_bits = ^{sweep_i.address, write_i};

  pqa_assert u_codeword_is_read_only_when_complete (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(busy_o && lookup_i.valid))
  );

endmodule
