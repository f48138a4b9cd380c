// The send stage: puts the parts of an item's results into a queue, and hands them to the shell
// once the verdict is known. A refused item is sent like any other, and the shell drops it.
//
//               pdo          sdo
//   encrypting  e            the secret, in the KEM
//   decrypting               the plaintext or the secret
//   generating  header, h    header, h, F
module pqa_ntru_sender
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input sweep_t sweep_i,
    // Each stage needs only some of these.
    // verilator lint_off UNUSEDSIGNAL
    input mode_t  mode_i,
    // verilator lint_on UNUSEDSIGNAL

    input text_write_t text_i,

    input logic       start_i,
    input item_t      item_i,
    input logic [7:0] length_i,
    input logic       decided_i,  // until retire_i

    output quad_read_t read_o,
    input  quad_t      quad_i,
    input  digits_t    digits_i,

    output logic [63:0] result_o,
    output logic        public_valid_o,
    input  logic        public_ready_i,
    output logic        secret_valid_o,
    input  logic        secret_ready_i,
    output logic        done_o,
    input  logic        retire_i
);

  // Up to 10 more words can arrive after the level has reached 4.
  localparam int unsigned QueueWords = 16;

  typedef enum logic [2:0] {
    StIdle,
    StPublicHeader,
    StPolynomial,
    StPrivateHeader,
    StPrivateH,
    StList,
    StText
  } part_e;

  set_t set;
  logic clear, loads, generates, decrypts, is_kem, has_secret;

  pqa_ntru_copy #(7) u_mode (
      .clk_i,
      .data_i({
        clear_i,
        mode_i.set,
        mode_i.loads,
        mode_i.generates,
        mode_i.decrypts,
        mode_i.is_kem,
        !mode_i.encrypts || mode_i.is_kem
      }),
      .data_o({clear, set, loads, generates, decrypts, is_kem, has_secret})
  );

  part_e part_d, part_q;
  piece_t header_q, packed_piece, text_piece, word;
  logic [7:0] key_tag;
  logic room_q, packs_q, packed_all;

  assign key_tag = part_q == StPublicHeader ? TagPublic : TagPrivate;

  always_comb begin
    part_d = part_q;
    unique case (part_q)
      StIdle: begin
        if (start_i && generates) part_d = StPublicHeader;
        else if (start_i && !loads) part_d = decrypts ? StText : StPolynomial;
      end
      StPublicHeader: part_d = StPolynomial;
      StPolynomial: if (packed_all) part_d = generates ? StPrivateHeader : is_kem ? StText : StIdle;
      StPrivateHeader: part_d = StPrivateH;
      StPrivateH: if (packed_all) part_d = StList;
      StList: if (packed_all) part_d = StIdle;
      default: part_d = StIdle;
    endcase
    if (clear) part_d = StIdle;
  end

  always_ff @(posedge clk_i) begin
    part_q <= part_d;
    packs_q <= part_d != part_q && part_d inside {StPolynomial, StPrivateH, StList};

    header_q <= '0;
    if (part_q inside {StPublicHeader, StPrivateHeader}) begin
      header_q.valid <= 1'b1;
      header_q.count <= 4'(HeaderBytes);
      header_q.data  <= 64'({Oid[set], OidBytes, key_tag});
    end
  end

  pqa_ntru_polynomial_packer u_polynomial (
      .clk_i,
      .clear_i     (clear),
      .set_i       (set),
      .item_i      (part_q == StList ? ItemOfF : item_i),
      .is_list_i   (part_q == StList),
      .erases_i    (!(generates && part_q == StPolynomial)),
      .ends_field_i(part_q != StPrivateH),
      .start_i     (packs_q),
      .finished_o  (packed_all),
      .read_o,
      .quad_i,
      .digits_i,
      .room_i      (room_q),
      .piece_o     (packed_piece)
  );

  pqa_ntru_text_reader #(
      .IsSeed(1'b0)
  ) u_text (
      .clk_i,
      .clear_i     (clear),
      .sweep_i,
      .write_i     (text_i),
      .set_i       (set),
      .is_kem_i    (is_kem),
      .is_private_i(1'b0),
      .keeps_i     (1'b0),
      .item_i,
      .length_i,
      .start_i     (part_q == StText),
      .room_i      (room_q),
      .piece_o     (text_piece)
  );

  pqa_ntru_word_packer u_packer (
      .clk_i,
      .clear_i,
      .piece_i(header_q | packed_piece | text_piece),
      .word_o (word)
  );

  // The shell knows each field's size, so only the end of a field is marked.
  logic [$clog2(QueueWords):0] level;
  logic in_secret_q, valid, last, takes, unused_count;

  assign unused_count = ^word.count;
  assign takes = decided_i && (in_secret_q ? secret_ready_i : public_ready_i);
  assign public_valid_o = valid && decided_i && !in_secret_q;
  assign secret_valid_o = valid && decided_i && in_secret_q;

  pqa_fifo #(
      .Width(65),
      .Depth(QueueWords)
  ) u_results (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(clear),
      .push_i (word.valid),
      .data_i ({word.last, word.data}),
      .level_o(level),
      .data_o ({last, result_o}),
      .valid_o(valid),
      .ready_i(takes)
  );

  always_ff @(posedge clk_i) begin
    room_q <= level >> 2 == 0;
    if (clear || start_i) in_secret_q <= decrypts;
    else if (takes && last) in_secret_q <= 1'b1;

    if (clear || retire_i) done_o <= 1'b0;
    else if (loads ? decided_i : takes && last && (in_secret_q || !has_secret)) done_o <= 1'b1;
  end

  pqa_assert the_queue_has_room (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!word.valid || 32'(level) < QueueWords)
  );

endmodule
