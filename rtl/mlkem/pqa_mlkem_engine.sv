// The units that work on the requests in flight, and the wires between them:
//
//   intake -> absorber (H, J)
//          -> matrix (SHAKE128) -----------------------+
//          -> noise (G, PRF) -> transform (NTT) -> arithmetic -> sender
//
// Each memory lies in the unit that reads it. Seeds travel on one bus, and progress on the
// scoreboard.
module pqa_mlkem_engine
  import pqa_protocol_pkg::*;
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth    = MaxDepth,
    parameter int unsigned Samplers = MaxSamplers
) (
    input logic   clk_i,
    input logic   halt_i,   // these three act a cycle later
    input logic   park_i,
    input sweep_t sweep_i,

    input  request_t request_i,
    input  logic     start_i,
    output logic     room_o,

    input  word_t public_data_i,
    input  logic  public_valid_i,
    output logic  public_ready_o,
    input  word_t secret_data_i,
    input  logic  secret_valid_i,
    output logic  secret_ready_o,
    input  word_t coin_data_i,
    input  logic  coin_valid_i,
    output logic  coin_ready_o,

    output word_t result_data_o,
    output logic  public_valid_o,
    input  logic  public_ready_i,
    output logic  secret_valid_o,
    input  logic  secret_ready_i,

    output cause_e cause_o,
    output logic   done_o,
    input  logic   retire_i
);

  // Each unit has its own copy of the signals that reach the whole chip.
  localparam int unsigned Intake = 0, Absorber = 1, Noise = 2, Matrix = 3, Transform = 4;
  localparam int unsigned Arithmetic = 5, Sender = 6, Units = 7;
  logic [Units-1:0] halt;
  sweep_t [Units-1:Absorber] sweep;
  logic park_q;

  always_ff @(posedge clk_i) park_q <= park_i;

  for (genvar unit = 0; unit < Units; unit++) begin : g_unit
    logic halt_q;

    (* keep *)
    always_ff @(posedge clk_i) halt_q <= halt_i;

    assign halt[unit] = halt_q;

    if (unit != Intake) begin : g_has_memory
      sweep_t sweep_q;

      (* keep *)
      always_ff @(posedge clk_i) sweep_q <= sweep_i;

      assign sweep[unit] = sweep_q;
    end
  end

  scoreboard_t board;
  report_t [2:0] intake_reports, sponge_reports;
  report_t [1:0] transform_reports, arithmetic_reports;
  logic leaves;

  pqa_mlkem_scoreboard #(
      .Depth    (Depth),
      .Reporters(10)
  ) u_scoreboard (
      .clk_i,
      .halt_i(halt[Intake]),
      .request_i,
      .start_i,
      .room_o,
      .leaves_i(leaves),
      .reports_i({intake_reports, sponge_reports, transform_reports, arithmetic_reports}),
      .board_o(board)
  );

  // The users of the seed bus, in order of priority: the one whose request is likely the oldest
  // first.
  localparam int unsigned FromNoise = 0, FromMessage = 1, FromAbsorber = 2;
  seed_write_t [2:0] seeds;
  seed_write_t intake_seed, seed;
  logic [2:0] claims, grants;
  logic bus_free;

  pqa_mlkem_seed_bus u_seed_bus (
      .clk_i,
      .halt_i  (halt[Intake]),
      .claims_i(claims),
      .grants_o(grants),
      .free_o  (bus_free),
      .writes_i(seeds),
      .intake_i(intake_seed),
      .bus_o   (seed)
  );

  key_write_t key_row;
  word_write_t key_bytes, ciphertext, transform_coins, addend_coins, encoded, made_key;
  cursor_t key_cursor, encoded_cursor;
  entry_write_t [Columns-1:0] entries;
  frame_write_t vector, v;
  logic kept_valid, kept_ready, is_s, is_hashed;

  always_comb begin
    made_key = encoded;
    made_key.valid &= is_hashed;
  end

  pqa_mlkem_intake u_intake (
      .*,
      .halt_i      (halt[Intake]),
      .admits_i    (board.admits),
      .owner_i     (board.newest),
      .request_i   (board.newest_request),
      .kept_data_i (result_data_o),
      .kept_valid_i(kept_valid),
      .kept_ready_o(kept_ready),
      .bus_free_i  (bus_free),
      .seed_o      (intake_seed),
      .key_row_o   (key_row),
      .key_bytes_o (key_bytes),
      .key_cursor_o(key_cursor),
      .ciphertext_o(ciphertext),
      .reports_o   (intake_reports)
  );

  pqa_mlkem_absorber #(
      .Depth(Depth)
  ) u_absorber (
      .clk_i,
      .halt_i           (halt[Absorber]),
      .sweep_i          (sweep[Absorber]),
      .board_i          (board),
      .seed_i           (seed),
      .ciphertext_i     (ciphertext),
      .key_i            (key_bytes),
      .key_cursor_i     (key_cursor),
      .made_key_i       (made_key),
      .made_key_cursor_i(encoded_cursor),
      .claim_o          (claims[FromAbsorber]),
      .grant_i          (grants[FromAbsorber]),
      .seed_o           (seeds[FromAbsorber]),
      .report_o         (sponge_reports[0])
  );

  pqa_mlkem_noise #(
      .Depth(Depth)
  ) u_noise (
      .clk_i,
      .halt_i     (halt[Noise]),
      .sweep_i    (sweep[Noise]),
      .board_i    (board),
      .seed_i     (seed),
      .claim_o    (claims[FromNoise]),
      .grant_i    (grants[FromNoise]),
      .seed_o     (seeds[FromNoise]),
      .transform_o(transform_coins),
      .addends_o  (addend_coins),
      .report_o   (sponge_reports[1])
  );

  pqa_mlkem_matrix #(
      .Depth   (Depth),
      .Samplers(Samplers)
  ) u_matrix (
      .clk_i,
      .halt_i   (halt[Matrix]),
      .sweep_i  (sweep[Matrix]),
      .board_i  (board),
      .seed_i   (seed),
      .entries_o(entries),
      .report_o (sponge_reports[2])
  );

  pqa_mlkem_transform #(
      .Depth(Depth)
  ) u_transform (
      .clk_i,
      .halt_i      (halt[Transform]),
      .park_i      (park_q),
      .sweep_i     (sweep[Transform]),
      .board_i     (board),
      .ciphertext_i(ciphertext),
      .noise_i     (transform_coins),
      .vector_o    (vector),
      .v_o         (v),
      .reports_o   (transform_reports)
  );

  pqa_mlkem_arithmetic #(
      .Depth(Depth)
  ) u_arithmetic (
      .clk_i,
      .halt_i     (halt[Arithmetic]),
      .park_i     (park_q),
      .sweep_i    (sweep[Arithmetic]),
      .board_i    (board),
      .entries_i  (entries),
      .key_i      (key_row),
      .vector_i   (vector),
      .v_i        (v),
      .noise_i    (addend_coins),
      .seed_i     (seed),
      .claim_o    (claims[FromMessage]),
      .grant_i    (grants[FromMessage]),
      .seed_o     (seeds[FromMessage]),
      .word_o     (encoded),
      .is_s_o     (is_s),
      .is_hashed_o(is_hashed),
      .cursor_o   (encoded_cursor),
      .reports_o  (arithmetic_reports)
  );

  pqa_mlkem_sender #(
      .Depth(Depth)
  ) u_sender (
      .clk_i,
      .halt_i      (halt[Sender]),
      .sweep_i     (sweep[Sender]),
      .board_i     (board),
      .seed_i      (seed),
      .ciphertext_i(ciphertext),
      .encoded_i   (encoded),
      .is_s_i      (is_s),
      .cursor_i    (encoded_cursor),
      .data_o      (result_data_o),
      .valid_o     ({kept_valid, secret_valid_o, public_valid_o}),
      .ready_i     ({kept_ready, secret_ready_i, public_ready_i}),
      .cause_o,
      .done_o,
      .retire_i,
      .leaves_o    (leaves)
  );

endmodule
