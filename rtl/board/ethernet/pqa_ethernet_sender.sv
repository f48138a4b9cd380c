// Lays a reply out for the stack: the header, the words in groups with their tags, and the checksum.
//
// The PHY cannot pause within a frame. So a word is begun every second cycle while the queue at the
// end has room, and nothing between stalls.
module pqa_ethernet_sender
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,

    input  logic                  start_i,
    input  answer_t               answer_i,   // stands until done_o
    input  session_t              session_i,  // likewise
    input  position_t [Ports-1:0] taken_i,
    output logic                  done_o,

    output position_t position_o,
    input  tagged_t   word_i,      // two cycles after its position

    output logic [15:0] bytes_o,
    output logic [31:0] data_o,
    output logic        last_o,
    output logic        valid_o,
    input  logic        ready_i
);

  typedef enum logic [2:0] {
    PartNone,
    PartAnswer,
    PartSession,
    PartTaken,
    PartWord,
    PartTags,
    PartChecksum
  } part_e;

  localparam int unsigned HeaderWords = 3;
  // Seven beats may be under way when the queue reaches half of this.
  localparam int unsigned QueueDepth = 16;

  part_e next_q, begun_q, fetched_q;
  logic [63:0] word_q;
  logic [GroupWords-1:0][TagBits-1:0] tags_q;
  logic [31:0] crc_q;
  logic [7:0] left_q, groups;
  logic [$clog2(GroupWords)-1:0] begun_in_group_q, tag_index_q;
  logic [$clog2(QueueDepth):0] level;
  logic [1:0] beats_q;  // a bit for each half of word_q that is still to go
  logic begins, is_checksum_q;

  assign begins = next_q != PartNone && begun_q == PartNone && level < $bits(level)'(QueueDepth / 2);
  assign groups = (answer_i.words + 8'(GroupWords - 1)) / 8'(GroupWords);

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {next_q, position_o, left_q} <= {PartAnswer, answer_i.offset, answer_i.words};
      begun_in_group_q <= '0;
      bytes_o <= 16'({8'(HeaderWords) + answer_i.words + groups, 3'd4});
    end
    if (begins) begin
      unique case (next_q)
        PartAnswer: next_q <= PartSession;
        PartSession: next_q <= PartTaken;
        PartTaken, PartTags: next_q <= left_q == 0 ? PartChecksum : PartWord;
        PartWord: begin
          position_o <= position_o + 1'b1;
          left_q <= left_q - 1'b1;
          begun_in_group_q <= begun_in_group_q + 1'b1;
          if (left_q == 1 || begun_in_group_q == '1) next_q <= PartTags;
        end
        default: next_q <= PartNone;
      endcase
    end
    begun_q <= begins ? next_q : PartNone;
    fetched_q <= begun_q;

    unique case (fetched_q)
      PartAnswer: word_q <= answer_i;
      PartSession: word_q <= session_i;
      PartTaken: word_q <= taken_i;
      PartWord: word_q <= word_i.data;
      PartTags: word_q <= tags_q;
      default: word_q <= word_q >> 32;
    endcase
    if (fetched_q == PartWord) begin
      tags_q[tag_index_q] <= word_i.tag;
      tag_index_q <= tag_index_q + 1'b1;
    end
    if (wipe_i || fetched_q == PartTags) {tags_q, tag_index_q} <= '0;
    beats_q <= fetched_q inside {PartNone, PartChecksum} ? beats_q >> 1 : '1;
    is_checksum_q <= fetched_q == PartChecksum;

    if (beats_q[0]) crc_q <= crc_after(crc_q, word_q[31:0]);
    if (wipe_i || is_checksum_q) crc_q <= '1;
    done_o <= valid_o && ready_i && last_o;

    if (wipe_i) begin
      {next_q, begun_q, fetched_q} <= {3{PartNone}};
      {position_o, word_q, beats_q, is_checksum_q, done_o} <= '0;
    end
  end

  pqa_fifo #(
      .Width(33),
      .Depth(QueueDepth)
  ) u_queue (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(wipe_i),
      .push_i (beats_q[0] || is_checksum_q),
      .data_i ({is_checksum_q, is_checksum_q ? ~crc_q : word_q[31:0]}),
      .level_o(level),
      .data_o ({last_o, data_o}),
      .valid_o,
      .ready_i
  );

endmodule
