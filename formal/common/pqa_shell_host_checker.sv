// A stream as its host sees it: the requests in flight, in order, and what the ports may show.
//
// A request is in flight from its instruction word to the first cycle of its status. The claims under
// booted_i hold whatever the core does, and those under trusted_i while it keeps to its contract.
module pqa_shell_host_checker
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter int unsigned Depth = 4
) (
    input logic clk_i, booted_i, trusted_i, stop_i, busy_i,
    input logic [63:0] pdi_data_i, pdo_data_i, sdo_data_i,
    input logic pdi_last_i, pdi_valid_i, pdi_ready_i, sdi_last_i, sdi_valid_i, sdi_ready_i,
    input logic rdi_valid_i, rdi_ready_i,
    input logic pdo_last_i, pdo_valid_i, pdo_ready_i, sdo_last_i, sdo_valid_i, sdo_ready_i,

    // What a host knows from the manual: whether its word is accepted, and the set's count of coins.
    input logic start_i,
    input coin_count_t coin_words_i
);

  typedef struct packed {
    logic [3:0]  public_kind, secret_kind;  // 0: no such field
    logic        coins_vary;
    coin_count_t coins_taken;
  } request_t;

  // ---- The youngest request ----

  instruction_t offered, word_q;
  request_t youngest;
  coin_count_t coins_due, coins_taken_q;
  logic [1:0] fills;  // the {private, public} slot
  logic pdi_open_q, sdi_open_q, started_q, started, begins, keeps_key, draws, is_read, overlaps;

  assign offered = pdi_data_i;
  assign begins = pdi_valid_i && pdi_ready_i && !pdi_open_q;
  assign started = started_q || start_i;
  assign keeps_key = word_q.opcode == OpcodeKeygen && word_q.keep_key;
  assign fills = {word_q.opcode == OpcodeLoadPrivate || keeps_key, word_q.opcode == OpcodeLoadPublic};
  assign draws = started &&
      word_q.opcode inside {OpcodeKeygen, OpcodeEncaps, OpcodeSign, OpcodeEncrypt};
  assign coins_due = draws ? coin_words_i : '0;
  assign is_read = !pdi_open_q && !sdi_open_q && (youngest.coins_vary || coins_taken_q == coins_due);
  assign overlaps = word_q.overlap && started && fills == '0 && !youngest.coins_vary;

  always_comb begin
    case (word_q.opcode)
      OpcodeIdentify: youngest.public_kind = SegmentIdentity;
      OpcodeKeygen: youngest.public_kind = SegmentPublicKey;
      OpcodeEncaps, OpcodeEncrypt: youngest.public_kind = SegmentCiphertext;
      OpcodeSign: youngest.public_kind = SegmentSignature;
      default: youngest.public_kind = '0;
    endcase
    case (word_q.opcode)
      OpcodeKeygen: youngest.secret_kind = keeps_key ? '0 : SegmentPrivateKey;
      OpcodeEncaps, OpcodeDecaps: youngest.secret_kind = SegmentSecret;
      OpcodeDecrypt: youngest.secret_kind = SegmentPlaintext;
      default: youngest.secret_kind = '0;
    endcase
    youngest.coins_vary  = draws && coin_words_i == 0;
    youngest.coins_taken = coins_taken_q;
  end

  always_ff @(posedge clk_i) begin
    if (pdi_valid_i && pdi_ready_i) pdi_open_q <= !pdi_last_i;
    if (sdi_valid_i && sdi_ready_i && sdi_last_i) sdi_open_q <= 1'b0;
    if (rdi_valid_i && rdi_ready_i) coins_taken_q <= coins_taken_q + 1'b1;
    if (start_i) started_q <= 1'b1;
    if (begins) begin
      word_q <= offered;
      sdi_open_q <= offered.has_sdi;
      {started_q, coins_taken_q} <= '0;
    end
    if (stop_i) {pdi_open_q, sdi_open_q, started_q, coins_taken_q} <= '0;
  end

  // ---- The oldest ----

  request_t [Depth-1:0] requests, requests_q;
  request_t oldest;
  status_t status;
  header_t public_header, secret_header;
  logic [$clog2(Depth+1)-1:0] count_q;
  logic [31:0] edge_q;  // the number of the coming edge, in the oldest's count
  logic status_valid, status_held_q, status_is_new, success, public_valid;
  logic pdo_used_q, sdo_used_q, sdo_ended_q;

  assign status = pdo_data_i;
  assign {public_header, secret_header} = {pdo_data_i, sdo_data_i};
  assign status_valid = pdo_valid_i && pdo_last_i;
  assign public_valid = pdo_valid_i && !pdo_last_i;
  assign status_is_new = status_valid && !status_held_q;
  assign success = status.outcome == OutcomeSuccess;
  assign oldest = requests[0];

  always_comb begin
    for (int i = 0; i < Depth; i++) requests[i] = i + 1 == 32'(count_q) ? youngest : requests_q[i];
  end

  always_ff @(posedge clk_i) begin
    requests_q <= status_is_new ? requests >> $bits(request_t) : requests;
    count_q <= stop_i ? '0 : count_q + begins - status_is_new;
    status_held_q <= status_valid && !pdo_ready_i && !stop_i;

    if (status_is_new || count_q == 0) edge_q <= 1;
    else if (edge_q != '1) edge_q <= edge_q + 1'b1;

    if (public_valid) pdo_used_q <= 1'b1;
    if (sdo_valid_i) sdo_used_q <= 1'b1;
    if (sdo_valid_i && sdo_ready_i && sdo_last_i) sdo_ended_q <= 1'b1;
    if (stop_i || status_is_new) {pdo_used_q, sdo_used_q, sdo_ended_q} <= '0;
  end

  // ---- The claims ----

  logic speaks;

  assign speaks = public_valid || sdo_valid_i || status_is_new;

  always_comb begin
    if (booted_i) begin
      one_status_for_each_request : assert (!speaks || count_q != 0);
      busy_while_any_is_in_flight : assert (busy_i || (count_q == 0 && !status_valid));
      at_most_depth_in_flight : assert (32'(count_q) + 32'(begins) <= Depth);
      overlaps_only_when_asked : assert (!begins || count_q == 0 || (overlaps && is_read));
      sdi_stops_at_last : assert (!sdi_ready_i || sdi_open_q);
      coins_go_to_their_request : assert (!rdi_ready_i ||
          (count_q != 0 && (youngest.coins_vary || coins_taken_q < coins_due)));
      pdo_is_the_oldest_requests : assert (!public_valid || oldest.public_kind != '0);
      sdo_is_the_oldest_requests : assert (!sdo_valid_i || oldest.secret_kind != '0);
      status_comes_last : assert (!(status_valid && sdo_valid_i));
      if (status_is_new) begin
        status_waits_for_input_and_coins : assert (count_q > 1 || is_read);
        outcome_suits_cause : assert (
            status.outcome == (status.cause == CauseNone ? OutcomeSuccess : OutcomeFailure));
        counts_its_cycles : assert (status.cycles == edge_q);
        counts_its_coins : assert (
            oldest.coins_vary || status.coin_bytes == 20'({oldest.coins_taken, 3'b0}));
      end
    end

    if (trusted_i) begin
      output_waits_for_input : assert (!speaks || count_q > 1 || !(pdi_open_q || sdi_open_q));
      pdo_opens_with_its_header : assert (
          !public_valid || pdo_used_q || public_header.kind == oldest.public_kind);
      sdo_opens_with_its_header : assert (
          !sdo_valid_i || sdo_used_q || secret_header.kind == oldest.secret_kind);
      sdo_has_one_packet : assert (!(sdo_valid_i && sdo_ended_q));
      if (status_is_new) begin
        failure_sends_nothing : assert (success || !(pdo_used_q || sdo_used_q));
        success_sends_its_results : assert (!success ||
            {pdo_used_q, sdo_ended_q} == {oldest.public_kind != '0, oldest.secret_kind != '0});
      end
    end
  end

endmodule
