// A stand-in for a core with a queue, for the benches of the AXI wrappers: the real shell around a toy
// ENCAPS that brings its key. The ciphertext is that key, and the secret is the coins.
module pqa_key_echo
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input  logic clk_i, rst_i, abort_i, zeroise_i,
    output logic busy_o,

    input  logic [63:0] pdi_data_i, sdi_data_i, rdi_data_i,
    input  logic        pdi_valid_i, sdi_valid_i, rdi_valid_i,
    input  logic        pdi_last_i, sdi_last_i,
    output logic        pdi_ready_o, sdi_ready_o, rdi_ready_o,
    output logic [63:0] pdo_data_o, sdo_data_o,
    output logic        pdo_last_o, pdo_valid_o, sdo_last_o, sdo_valid_o,
    input  logic        pdo_ready_i, sdo_ready_i
);

  localparam int unsigned Depth = 4, Words = 4;  // in each field

  command_t command;
  profile_t profile_q;
  field_word_t field;
  logic [1:0][63:0] result;  // {secret, public}
  logic [1:0] in_valid, result_valid, result_ready, sent;
  logic [63:0] coin;
  logic retire, cancel, zeroise, wiping_q;

  always_ff @(posedge clk_i) begin
    profile_q <= '{
        has_set: command.set_id == 1,
        has_opcode: command.opcode == OpcodeEncaps,
        has_batch: command.batch == 1,
        has_with_key: 1'b1,
        coin_words: coin_count_t'(Words),
        public_key_bytes: size_t'(8 * Words),
        ciphertext_bytes: size_t'(8 * Words),
        secret_bytes: size_t'(8 * Words),
        default: '0
    };
    wiping_q <= rst_i || cancel || zeroise;
  end

  for (genvar i = 0; i < 2; i++) begin : g_stream
    logic [$clog2(Words):0] sent_q;
    logic held, fire;

    assign sent[i] = 32'(sent_q) == Words;
    assign result_valid[i] = held && !sent[i];
    assign fire = result_valid[i] && result_ready[i];

    always_ff @(posedge clk_i) sent_q <= wiping_q || retire ? '0 : sent_q + 3'(fire);

    pqa_fifo #(.Width(64), .Depth(Depth * Words)) u_words (
        .clk_i, .rst_i, .clear_i(wiping_q),
        .push_i(in_valid[i]), .data_i(i == 0 ? field.data : coin), .level_o(),
        .data_o(result[i]), .valid_o(held), .ready_i(fire)
    );
  end

  pqa_shell #(
      .SetMask(256'b10), .Operations(RunsEncaps), .Depth(Depth), .Duplex(1'b1)
  ) u_shell (
      .kdi_data_i('0), .kdi_last_i(1'b0), .kdi_valid_i(1'b0), .kdi_ready_o(),
      .key_o(), .key_valid_o(), .key_ready_i(1'b0),
      .command_o(command), .profile_i(profile_q), .room_i(1'b1), .start_o(),
      .field_o(field), .field_valid_o(in_valid[0]), .field_ready_i(1'b1),
      .secret_field_o(), .secret_field_valid_o(), .secret_field_ready_i(1'b1),
      .coin_data_o(coin), .coin_valid_o(in_valid[1]), .coin_ready_i(1'b1), .coins_used_i('0),
      .result_data_i(result[0]), .result_secret_i(1'b0),
      .result_valid_i(result_valid[0]), .result_ready_o(result_ready[0]),
      .secret_result_data_i(result[1]),
      .secret_result_valid_i(result_valid[1]), .secret_result_ready_o(result_ready[1]),
      .cause_i(CauseNone), .done_i(sent == '1), .retire_o(retire),
      .clear_o(), .cancel_o(cancel), .zeroise_o(zeroise), .wiping_i(wiping_q),
      .private_loaded_o(), .public_loaded_o(),
      .*
  );

endmodule
