// Makes s, u, v or the noisy codeword from a product, a word a cycle as far as the product allows.
//
//   CombineS              h y + x                       to the text, and in a load to its slot
//   CombineU              h r2 + r1                     to the text
//   CombineV              s r2 + e + encode(m), salt    to the text, from the byte at which u ended
//   CombineNoisyCodeword  u y + the received v          to the decoder
//
// In a decapsulation u and v are not stored, but added to the received ones, and differs_o says
// whether any bit of that sum is set. That verdict is secret, and steers no time. Every word of the
// product, the bitmap and the codeword is erased as it is used.
module pqa_hqc_combiner
  import pqa_hqc_pkg::*;
(
    input logic  clk_i,
    input logic  clear_i,
    input mode_t mode_i,

    input  logic     launch_i,
    input  combine_e job_i,
    output logic     busy_o,
    output logic     differs_o,

    // These three words come four cycles after they are asked for.
    input  logic    product_ready_i,
    output logic    product_pop_o,
    input  word_t   product_i,
    output probe_t  probe_o,
    input  word_t   noise_i,
    output lookup_t lookup_o,
    input  word_t   codeword_i,       // zero unless asked for

    output address_t received_address_o,
    input  word_t    received_i,          // two cycles later

    input word_t [SaltWords-1:0] salt_i,

    output write_t write_o,
    output logic   noisy_valid_o,
    output word_t  noisy_o
);

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i(mode_i.set), .clear_o(clear), .set_o(set));

  typedef struct packed {
    logic valid;
    logic ring_ends;  // the product's last word, which is partial, and no part of v
    logic [2:0] trailer;  // one-hot: the salt's two words, and the bytes that they leave over
    logic job_ends;
  } marks_t;

  combine_e job_q;
  logic [9:0] index_q;
  logic [6:0] byte_index_q;
  logic [3:0] in_block_q;  // a block is the copies of one inner codeword
  logic [1:0] trailer_q, rest_q;
  logic running_q, at_last_q, ends_block_q, cuts_q, appends_salt_q, compares_q, steps;
  marks_t marks;

  // The inner decoder needs eight cycles for a block, and the shortest has six words.
  assign steps = running_q && product_ready_i && !rest_q[0];
  assign product_pop_o = steps;
  assign probe_o = '{valid: steps, sets: 1'b0, position: {index_q, 6'b0}};
  assign lookup_o = '{
          valid: steps && job_q == CombineV && !at_last_q,
          last_use: ends_block_q,
          upper_half: index_q[0],
          index: byte_index_q
      };
  assign marks = '{
          valid: steps || trailer_q != '0,
          ring_ends: steps && at_last_q,
          trailer: {trailer_q, steps && at_last_q && appends_salt_q},
          job_ends: appends_salt_q ? trailer_q[1] : steps && at_last_q
      };

  always_ff @(posedge clk_i) begin
    trailer_q <= marks.trailer[1:0];
    rest_q <= steps && ends_block_q && job_q == CombineNoisyCodeword ? '1 : rest_q >> 1;

    if (!running_q) begin
      index_q <= '0;
      at_last_q <= 1'b0;
      byte_index_q <= '0;
      in_block_q <= '0;
      ends_block_q <= 1'b0;
    end else if (steps) begin
      index_q <= at_last_q ? '0 : index_q + 1'b1;
      at_last_q <= index_q == 10'(for_set(set, RingWords, -2));
      if (ends_block_q) byte_index_q <= byte_index_q + 1'b1;
      in_block_q <= ends_block_q ? '0 : in_block_q + 1'b1;
      ends_block_q <= in_block_q == 4'(for_set(set, times(Copies, 2), -2));
      if (at_last_q) running_q <= 1'b0;
    end

    if (launch_i) begin
      running_q <= 1'b1;
      job_q <= job_i;
    end
    cuts_q <= job_q inside {CombineV, CombineNoisyCodeword};
    appends_salt_q <= job_q == CombineV && !mode_i.decapsulates;
    compares_q <= mode_i.decapsulates && job_q != CombineNoisyCodeword;

    if (clear) begin
      running_q <= 1'b0;
      job_q <= CombineS;
      trailer_q <= '0;
    end
  end

  // Index n holds the step of n cycles ago.
  marks_t [6:1] marks_q;
  logic [9:0] read_index_q;
  logic adds_whole_q, adds_tail_q, adds_received_q, stores_q;
  word_t total, sum_q, carried_q;

  assign total = product_i ^ noise_i ^ codeword_i;

  always_ff @(posedge clk_i) begin
    marks_q <= clear ? '0 : {marks_q[5:1], marks};
    read_index_q <= index_q;
    received_address_o <= (cuts_q ? ReceivedVAt : '0) | address_t'(read_index_q);

    adds_whole_q <= marks_q[3].valid && !marks_q[3].ring_ends && marks_q[3].trailer == '0;
    adds_tail_q <= marks_q[3].ring_ends && !cuts_q;
    adds_received_q <= mode_i.decapsulates && marks_q[3].valid && !(marks_q[3].ring_ends && cuts_q);

    sum_q <= (total & ({64{adds_whole_q}} | ({64{adds_tail_q}} & low_bits(set, TailBits)))) ^
             (adds_received_q ? received_i : '0) ^
             (marks_q[4].trailer[0] ? salt_i[0] : '0) ^ (marks_q[4].trailer[1] ? salt_i[1] : '0);
    // u's last word waits for the first bytes of v.
    stores_q <= marks_q[4].valid && !mode_i.decapsulates &&
        !(job_q == CombineU && marks_q[4].ring_ends);
  end

  address_t address_q;
  logic [3:0] nonzero_q;

  always_ff @(posedge clk_i) begin
    if (launch_i && job_i != CombineV) address_q <= job_i == CombineS ? KeySAt : TextAt;
    else if (stores_q) address_q <= address_q + 1'b1;

    if (marks_q[5].valid) carried_q <= cuts_q ? moved_up(set, TailByteBits, '0, sum_q) : sum_q;

    write_o <= '0;
    if (stores_q) begin
      write_o.to_text <= 1'b1;
      write_o.to_private_key <= mode_i.loads_private;
      write_o.address <= address_q;
      write_o.data <= cuts_q ? moved_up(set, TailByteBits, sum_q, '0) | carried_q : sum_q;
    end

    for (int i = 0; i < 4; i++) nonzero_q[i] <= compares_q && sum_q[16*i+:16] != '0;
    if (nonzero_q != '0) differs_o <= 1'b1;

    noisy_valid_o <= job_q == CombineNoisyCodeword && marks_q[4].valid && !marks_q[4].ring_ends;
    busy_o <= launch_i || (busy_o && !marks_q[6].job_ends);

    if (clear) begin
      address_q <= '0;
      carried_q <= '0;
      differs_o <= 1'b0;
      busy_o <= 1'b0;
    end
  end

  assign noisy_o = sum_q;

  logic unused_bits;

  assign unused_bits = ^{mode_i, marks_q[6]};

endmodule
