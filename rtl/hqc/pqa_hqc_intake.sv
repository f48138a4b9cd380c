// Takes an instruction's input or coins, a word a cycle, and stores them. It never holds them up.
//
// Everything goes to the text memory as it came, to be hashed. A public key's s also goes to its
// slot. A ciphertext's u also goes to the lanes, and a second copy of u and v, each from the start
// of a word, to the memory that the combiner reads.
module pqa_hqc_intake
  import pqa_hqc_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input mode_t  mode_i,
    input sweep_t sweep_i,

    input  logic launch_i,
    output logic busy_o,
    output logic spare_bit_o,  // a public key's s has a bit set beyond n

    input  word_t data_i,
    input  logic  valid_i,
    output logic  ready_o,

    output write_t                write_o,
    output word_t [SaltWords-1:0] salt_o,

    input  address_t received_address_i,
    output word_t    received_o           // two cycles later
);

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i(mode_i.set), .clear_o(clear), .set_o(set));

  address_t words_less_two, left_q;
  logic in_fire, at_last_q;

  always_comb begin
    words_less_two = address_t'(SeedWords - 2);
    if (mode_i.loads_public) words_less_two = address_t'(for_set(set, RingWords, SeedWords - 2));
    if (mode_i.encapsulates) words_less_two = address_t'(for_set(set, MessageWords, SaltWords - 2));
    if (mode_i.decapsulates) begin
      words_less_two = address_t'(for_set(set, times(RingWords, 2), SaltWords - 3));
    end
  end

  assign in_fire = valid_i && ready_o;

  // The word in hand. ended_q[0] is set with the input's last word, and then moves up.
  word_t word_q;
  logic valid_q;
  logic [4:0] ended_q;

  always_ff @(posedge clk_i) begin
    if (in_fire) begin
      left_q <= left_q - 1'b1;
      at_last_q <= left_q == '0;
      if (at_last_q) ready_o <= 1'b0;
    end
    if (ended_q[4] || (ended_q[0] && !mode_i.decapsulates)) busy_o <= 1'b0;
    if (launch_i) begin
      left_q <= words_less_two;
      ready_o <= 1'b1;
      busy_o <= 1'b1;
    end

    word_q  <= data_i;
    valid_q <= in_fire;
    ended_q <= {ended_q[3:0], in_fire && at_last_q};

    if (clear) begin
      left_q <= '0;
      at_last_q <= 1'b0;
      ready_o <= 1'b0;
      busy_o <= 1'b0;
      valid_q <= 1'b0;
      ended_q <= '0;
    end
  end

  // v and the salt start within the last word of u.
  address_t text_address_q, aligned_address_q;
  word_t previous_q, aligned_q;
  logic [9:0] index_q;
  logic ends_u_q, after_u_q, aligned_valid_q;

  localparam set_table_t RestOfTail = set_table(
      64 - TailByteBits[0], 64 - TailByteBits[1], 64 - TailByteBits[2]
  );

  always_ff @(posedge clk_i) begin
    aligned_valid_q <= valid_q;
    if (valid_q) begin
      previous_q <= word_q;
      index_q <= ends_u_q ? '0 : index_q + 1'b1;
      ends_u_q <= mode_i.decapsulates && !after_u_q && index_q == 10'(for_set(set, RingWords, -2));
      after_u_q <= after_u_q || ends_u_q;
    end

    aligned_address_q <= (after_u_q ? ReceivedVAt : '0) | address_t'(index_q);
    if (after_u_q) aligned_q <= moved_up(set, RestOfTail, word_q, previous_q);
    else aligned_q <= ends_u_q ? word_q & low_bits(set, TailByteBits) : word_q;

    // The salt ends both an encapsulation's coins and a ciphertext.
    if (aligned_valid_q) salt_o <= {aligned_q, salt_o[1]};

    if (ended_q[0] && mode_i.loads_public) spare_bit_o <= (word_q & ~low_bits(set, TailBits)) != '0;

    if (clear) begin
      previous_q <= '0;
      index_q <= '0;
      ends_u_q <= 1'b0;
      after_u_q <= 1'b0;
      salt_o <= '0;
      spare_bit_o <= 1'b0;
    end
  end

  // G reads a ciphertext's salt where an encapsulation's coins have it.
  logic stores_salt;

  assign stores_salt = mode_i.decapsulates && (ended_q[2] || ended_q[3]);

  always_ff @(posedge clk_i) begin
    if (!busy_o) text_address_q <= mode_i.loads_public || mode_i.decapsulates ? TextAt : CoinsAt;
    else if (ended_q[1]) text_address_q <= address_t'(for_set(set, MessageWords, int'(CoinsAt)));
    else if (valid_q || stores_salt) text_address_q <= text_address_q + 1'b1;

    write_o <= '0;
    if (valid_q || stores_salt) begin
      write_o.to_text <= 1'b1;
      write_o.to_public_key <= mode_i.loads_public;
      write_o.to_filler <= valid_q && mode_i.decapsulates;
      write_o.address <= text_address_q;
      write_o.data <= valid_q ? word_q : salt_o[ended_q[3]];
    end
  end

  pqa_hqc_memory u_received (
      .clk_i,
      .write_i        ((aligned_valid_q && mode_i.decapsulates) || sweep_i.active),
      .write_address_i(sweep_i.active ? sweep_i.address : aligned_address_q),
      .write_data_i   (aligned_valid_q && mode_i.decapsulates ? aligned_q : '0),
      .read_address_i (received_address_i),
      .read_data_o    (received_o)
  );

  logic unused_mode;

  assign unused_mode = mode_i.loads_private ^ mode_i.generates;

endmodule
