// The ML-DSA core's mover, which cannot stall, with the hash and the outlet that it feeds. However
// the operations, the sources and the takers behave, no queue overflows.
module pqa_mldsa_mover_proof
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i, halt_i, begins_i, valid_i, failed_i, stop_i, digest_ready_i,
    input set_t set_i,
    input move_t move_i,
    input input_t port_i,
    input word_t coin_i, hint_i, store_i, outbox_i,
    input logic port_valid_i, coin_valid_i, hint_valid_i, public_ready_i, secret_ready_i
);

  localparam int QueueDepth = 16;

  bus_t bus;
  logic [3:1] stopped_q;
  logic [2:1] failed_q;
  logic hash_room, outlet_room, digest_valid;

  pqa_halt_checker u_halt (.*);

  pqa_mldsa_mover u_mover (
      .*, .ready_o(), .completes_o(), .port_ready_o(), .coin_ready_o(), .hint_ready_o(),
      .store_read_o(), .outbox_read_o(), .erase_o(), .room_i(hash_room && outlet_room), .bus_o(bus),
      .differs_o()
  );

  pqa_mldsa_hash u_hash (
      .*, .park_i(halt_i), .bus_i(bus), .room_o(hash_room), .word_o(), .valid_o(digest_valid),
      .ready_i(digest_ready_i)
  );

  pqa_mldsa_outlet u_outlet (
      .*, .park_i(halt_i), .bus_i(bus), .room_o(outlet_room), .empty_o(), .data_o(),
      .public_valid_o(), .secret_valid_o()
  );

  always_ff @(posedge clk_i) begin
    stopped_q <= {stopped_q[2:1], stop_i};
    failed_q <= {failed_q[1], failed_i};
  end

  always_comb begin
    if (!halt_i) begin
      stops_only_a_squeeze : assume (!stop_i || (u_hash.squeezes_q && stopped_q == '0));

      the_outlet_has_room : assert (!u_outlet.push_q || u_outlet.level < QueueDepth);
      the_hash_has_room : assert (!u_hash.arrives_q || u_hash.in_level < QueueDepth);
      the_digest_has_room : assert (!u_hash.u_output.push_i || u_hash.out_level < QueueDepth);
      the_sponge_has_one_state : assert ($countones({u_hash.idle_q, u_hash.rounds_q,
          u_hash.last_round_q, u_hash.permuted_q}) == 1);
      a_stop_drops_the_rest : assert (!(digest_valid && stopped_q[3:2] != '0));
      a_failure_sends_zeros : assert (!failed_q[2] || u_outlet.data_q == '0);

      // For induction.
      levels_are_true : assert (u_outlet.level <= QueueDepth && u_hash.in_level <= QueueDepth &&
          u_hash.out_level <= QueueDepth && u_outlet.valid == (u_outlet.level != 0) &&
          u_hash.waits == (u_hash.in_level != 0) && digest_valid == (u_hash.out_level != 0));

      the_outlet_holds_the_mover_back : cover (!outlet_room);
    end
  end

endmodule
