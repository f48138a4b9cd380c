// Finishes the oldest request, part by part. Each part is a string that is read once it is stored:
//
//   key generation   s, t, rho, H(ek), z     t and rho go to pdo and sdo at once
//   encapsulation    K, the ciphertext
//   decapsulation    [check], compare, the chosen secret, the other secret (which is only erased)
//   a load           [check]
//
// The check compares a private key's H(ek) with the one that we computed (FIPS 203, section 7.3).
// Its verdict comes before any word is sent. Neither that verdict nor the comparison's is an input
// here, so neither can change a cycle.
module pqa_mlkem_sender_control
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic        clk_i,
    input logic        halt_i,
    input scoreboard_t board_i,
    input cursor_t     cursor_i,

    input  logic        room_i,     // for a word that is read two cycles from now
    input  logic        reading_i,  // a word that was read has not yet been queued or compared
    input  logic        holding_i,  // a word is queued
    output job_t        job_o,
    output logic        read_o,
    output part_e       part_o,
    output word_count_t address_o,

    output logic done_o,
    input  logic retire_i,
    output logic finish_o
);

  part_e part_q, next_part;
  request_t request;
  progress_t progress;
  word_count_t address_q, left_q, limit_q, words;
  cursor_t cursor_q;
  logic [1:0] settled_q;
  logic stored, stored_q, active_q, final_q, steps, begins, hands_on_q, unused;

  assign request  = job_o.request;
  assign progress = job_o.progress;
  assign finish_o = retire_i || hands_on_q;
  assign unused   = ^{request, progress};

  pqa_mlkem_jobs u_jobs (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i(1'b1),
      .finish_i(finish_o),
      .job_o
  );

  // For each part: what it waits for, its length, and what follows it.
  always_comb begin
    stored = 1'b1;
    words = word_count_t'(SeedWords);
    next_part = PartEnd;
    unique case (part_q)
      PartNone: begin
        if (request.generates) next_part = PartS;
        else if (request.encapsulates) next_part = PartSecret;
        else if (request.brings_private && !request.keeps) next_part = PartCheck;
        else if (request.decapsulates) next_part = PartCompare;
      end
      PartS: begin
        stored = progress.encoded_s;
        words = VectorWords[request.last_column];
        next_part = PartT;
      end
      PartT: begin
        words = VectorWords[request.last_column];
        next_part = PartRho;
      end
      PartRho: next_part = PartHash;
      PartHash: begin
        stored = progress.hash;
        next_part = PartZ;
      end
      PartZ: stored = progress.z;
      PartSecret: begin
        stored = progress.secret;
        next_part = PartCiphertext;
      end
      PartCiphertext: words = CiphertextWords[request.last_column];
      PartCheck: begin
        stored = progress.hash && progress.checkable;
        words = word_count_t'(2 * SeedWords);
        if (request.decapsulates) next_part = PartCompare;
      end
      PartCompare: begin
        words = CiphertextWords[request.last_column];
        next_part = PartChosen;
      end
      PartChosen: begin
        stored = progress.rejection && !reading_i;
        next_part = PartOther;
      end
      PartOther: ;
      default: begin
        stored = progress.entries == '1 && progress.hash && (progress.z || !request.brings_private) &&
            !reading_i && !holding_i;
      end
    endcase
  end

  assign begins = settled_q[1] && stored_q;
  assign steps  = active_q && room_i && address_q < limit_q;

  always_ff @(posedge clk_i) begin
    stored_q  <= stored;
    settled_q <= {settled_q[0], 1'b1};
    // Only what the encoder writes is read while it is still being made.
    cursor_q  <= cursor_i;
    if (progress.encoded || !(part_q inside {PartT, PartCiphertext, PartCompare})) limit_q <= '1;
    else limit_q <= cursor_q.owner == job_o.owner ? cursor_q.words : '0;

    if (!active_q) begin
      active_q  <= begins && !(part_q inside {PartNone, PartEnd});
      address_q <= '0;
      left_q    <= words;
      final_q   <= 1'b0;
    end else if (steps) begin
      active_q  <= !final_q;
      address_q <= address_q + 1'b1;
      left_q    <= left_q - 1'b1;
      final_q   <= left_q == 2;
    end

    if (part_q == PartNone ? job_o.valid : steps && final_q) begin
      part_q <= next_part;
      settled_q <= '0;
    end

    // A key generation that keeps its key leaves the status to the load behind it.
    if (begins && part_q == PartEnd) begin
      done_o <= !(request.generates && request.keeps);
      hands_on_q <= request.generates && request.keeps;
    end
    if (finish_o || halt_i) begin
      part_q <= PartNone;
      settled_q <= '0;
      done_o <= 1'b0;
      hands_on_q <= 1'b0;
    end
    if (halt_i) active_q <= 1'b0;

    read_o <= steps;
    part_o <= part_q;
    address_o <= address_q;
  end

endmodule
