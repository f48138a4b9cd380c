// The target z = H(H(message) || salt), from one SHA-256.
//
// The message's digest is kept, so z is made again for each new salt: salted_i falls while the salt
// changes, which is allowed only before the first z is begun or once a z is valid. The hash holds
// z itself. Timing depends only on the message's length.
module pqa_rainbow_target_hash
  import pqa_shell_pkg::*;
  import pqa_rainbow_sets_pkg::*;
#(
    parameter int Lead = 1  // cycles by which target_soon_o rises before target_valid_o
) (
    input logic clk_i,
    input logic clear_i,

    input  field_word_t message_i,
    input  logic        message_valid_i,
    output logic        message_ready_o,

    input logic [8*SaltBytes-1:0] salt_i,
    input logic                   salted_i,

    output logic [255:0] target_o,
    output logic         target_soon_o,
    output logic         target_valid_o
);

  localparam int Words = (256 + 8 * SaltBytes) / 64;
  // From the first cycle of StFeed to the first of target_valid_o: one block.
  localparam int Latency = 68;

  typedef enum logic [1:0] {
    StMessage,
    StAwaitSalt,
    StFeed,
    StTarget
  } state_e;

  state_e state_d, state_q;
  logic [255:0] digest_q;
  logic [Words-1:0] place_q;  // one-hot in StFeed, and otherwise zero
  logic [$clog2(Latency)-1:0] elapsed_q;
  logic [Words-1:0][63:0] salted_digest;
  logic clear_q, feeding, ready, hashed, unused_is_message;

  assign feeding = state_q == StFeed;
  assign salted_digest = {salt_i, digest_q};
  assign target_valid_o = state_q == StTarget && hashed;
  assign unused_is_message = message_i.is_message;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StMessage:   if (hashed) state_d = salted_i ? StFeed : StAwaitSalt;
      StAwaitSalt: if (salted_i) state_d = StFeed;
      StFeed:      if (ready && place_q[Words-1]) state_d = StTarget;
      StTarget:    if (!salted_i) state_d = StAwaitSalt;
    endcase
  end

  (* keep *) always_ff @(posedge clk_i) clear_q <= clear_i;

  always_ff @(posedge clk_i) begin
    state_q <= clear_q ? StMessage : state_d;
    if (clear_q) digest_q <= '0;
    else if (state_q == StMessage && hashed) digest_q <= target_o;
    if (clear_q) place_q <= '0;
    else if (!feeding) place_q <= Words'(state_d == StFeed);
    else if (ready) place_q <= place_q << 1;

    if (state_q inside {StMessage, StAwaitSalt}) begin
      elapsed_q <= '0;
      target_soon_o <= 1'b0;
    end else if (!target_soon_o) begin
      elapsed_q <= elapsed_q + 1'b1;
      target_soon_o <= int'(elapsed_q) == Latency - Lead - 1;
    end
  end

  // The hash takes a word in every second cycle, so one register keeps it fed. It samples the
  // message whenever it is empty: the shell is far away, and its valid then steers only one bit.
  logic [63:0] word_q, data;
  logic [3:0] count_q;
  logic last_q, full_q;

  always_ff @(posedge clk_i) begin
    if (!full_q) {word_q, count_q, last_q} <= {message_i.data, message_i.count, message_i.last};
    full_q <= !clear_q && (full_q ? !ready : message_valid_i);
    // This is !full_q, but shares no logic with it, so that it can lie near the shell.
    message_ready_o <= clear_q || (message_ready_o ? !message_valid_i : ready);
  end

  always_comb begin
    data = word_q & {64{full_q}};
    for (int i = 0; i < Words; i++) data |= salted_digest[i] & {64{place_q[i]}};
  end

  pqa_assert u_is_ready_while_empty (
      .clk_i,
      .rst_i  (clear_i || clear_q),
      .holds_i(message_ready_o != full_q)
  );

  pqa_sha256 u_sha256 (
      .clk_i,
      .rst_i         (1'b0),
      .clear_i       (clear_q),
      .data_i        (data),
      .count_i       (full_q ? count_q : 4'd8),
      .last_i        (full_q ? last_q : place_q[Words-1]),
      .valid_i       (full_q || feeding),
      .ready_o       (ready),
      .digest_o      (target_o),
      .digest_valid_o(hashed),
      .digest_ready_i(state_q != StTarget)
  );

endmodule
