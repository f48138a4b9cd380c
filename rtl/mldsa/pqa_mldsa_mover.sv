// Moves runs of words between the ports, the word memories and the hash, one a cycle.
//
// It is a pipeline that never stalls: a word sets out only while the hash and the outlet both have
// room for all that are under way. It is on the bus ReadLatency + 1 cycles later.
module pqa_mldsa_mover
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic begins_i,  // a request
    input set_t set_i,

    input  move_t move_i,
    input  logic  valid_i,
    output logic  ready_o,
    output logic  completes_o,

    input  input_t port_i,
    input  logic   port_valid_i,
    output logic   port_ready_o,
    input  word_t  coin_i,
    input  logic   coin_valid_i,
    output logic   coin_ready_o,
    input  word_t  hint_i,
    input  logic   hint_valid_i,
    output logic   hint_ready_o,

    output word_read_t store_read_o,
    input  word_t      store_i,
    output word_read_t outbox_read_o,
    output logic       erase_o,
    input  word_t      outbox_i,

    input  logic room_i,
    output bus_t bus_o,
    output logic differs_o  // a word to check was not zero
);

  // ---- Setting out ----

  move_t move_q;  // its addresses and its length count as the words go
  logic halt_q, busy_q, at_end_q, goes, ends, starts;
  // Who may supply a word in this cycle. A memory or a constant always has one.
  logic wants_own_q, wants_port_q, wants_coin_q, wants_hint_q;

  assign ready_o = !busy_q;
  assign starts = valid_i && !busy_q;
  assign port_ready_o = wants_port_q;
  assign coin_ready_o = wants_coin_q;
  assign hint_ready_o = wants_hint_q;
  assign goes = wants_own_q || (wants_port_q && port_valid_i) || (wants_coin_q && coin_valid_i) ||
      (wants_hint_q && hint_valid_i);
  assign ends = goes && (move_q.is_message ? port_i.last : at_end_q);

  (* keep *)
  always_ff @(posedge clk_i) halt_q <= halt_i;

  always_ff @(posedge clk_i) begin
    automatic logic asks = busy_q && room_i && !halt_q;

    if (!busy_q) begin
      move_q   <= move_i;
      at_end_q <= move_i.length == 1;
    end else if (goes) begin
      move_q.source <= move_q.source + 1'b1;
      move_q.target <= move_q.target + 1'b1;
      move_q.length <= move_q.length - 1'b1;
      at_end_q <= move_q.length == 2;
    end
    busy_q <= !halt_q && (starts || (busy_q && !ends));

    wants_own_q <= asks && !ends && !(move_q.from_port || move_q.from_coins || move_q.from_hints);
    wants_port_q <= asks && !ends && move_q.from_port;
    wants_coin_q <= asks && !ends && move_q.from_coins;
    wants_hint_q <= asks && !ends && move_q.from_hints;
  end

  assign store_read_o = '{valid: wants_own_q && move_q.from_store, address: move_q.source};
  assign outbox_read_o = '{valid: wants_own_q && move_q.from_outbox, address: move_q.source};
  assign erase_o = move_q.erases;

  // ---- Under way, beside the memories' reads ----

  bus_t sent_q[1:ReadLatency];
  word_t port_q, coin_q, hint_q;
  logic [ReadLatency+1:1] ended_q;
  logic [23:0] constant_q;
  logic [15:0] nonce_q, shape_q;
  logic went_q, spare_q, pads_q, counts_q, shapes_q;

  always_ff @(posedge clk_i) begin
    // Whether the word went is applied a cycle late, to keep `goes` off these wide registers.
    went_q <= goes;
    port_q <= wants_port_q ? port_i.data : '0;
    coin_q <= wants_coin_q ? coin_i : '0;
    hint_q <= wants_hint_q ? hint_i : '0;
    spare_q <= move_q.is_message && port_i.is_spare;
    pads_q <= wants_own_q && move_q.from_padding;
    counts_q <= wants_own_q && move_q.from_nonce;
    shapes_q <= wants_own_q && move_q.from_shape;
    sent_q[1] <= '{
        to_store: move_q.to_store,
        to_inbox: move_q.to_inbox,
        to_hash: move_q.to_hash,
        to_public: move_q.to_public,
        to_secret: move_q.to_secret,
        to_matrix: move_q.to_matrix,
        to_hints: move_q.to_hints,
        to_check: move_q.to_check,
        last: move_q.from_padding || move_q.from_nonce || move_q.from_shape ||
            (move_q.is_message && port_i.last),
        is_private: move_q.is_private,
        address: move_q.target,
        data: '0
    };

    sent_q[2] <= went_q ? sent_q[1] : '0;
    sent_q[2].to_store <= went_q && sent_q[1].to_store && !spare_q;
    sent_q[2].data <= port_q | coin_q | hint_q;
    constant_q <= '0;
    if (pads_q) constant_q <= 24'(ShakePadding);
    if (counts_q) constant_q <= {ShakePadding, nonce_q};
    if (shapes_q) constant_q <= {ShakePadding, shape_q};

    sent_q[3] <= sent_q[2];
    sent_q[3].data <= sent_q[2].data | word_t'(constant_q);

    bus_o <= sent_q[ReadLatency];
    bus_o.data <= sent_q[ReadLatency].data ^ store_i ^ outbox_i;

    ended_q <= {ended_q[ReadLatency:1], ends};
    if (counts_q) nonce_q <= nonce_q + 1'b1;
    if (begins_i || halt_q) nonce_q <= '0;
    shape_q <= '0;
    for (int unsigned n = 0; n < Sets; n++) begin
      if (set_i[n]) shape_q <= {8'(SetColumns[n]), 8'(SetRows[n])};
    end
  end

  // ---- The check, and the end of an operation after that of its last word ----

  logic [3:0] nonzero_q;
  logic checks_q;

  assign completes_o = ended_q[ReadLatency+1];

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < 4; n++) nonzero_q[n] <= bus_o.data[16*n+:16] != '0;
    checks_q  <= bus_o.to_check;
    differs_o <= checks_q && nonzero_q != '0;
  end

endmodule
