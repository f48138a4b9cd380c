// The core's controller: it moves up to Depth items through the stages, and gives their verdicts.
//
//   encrypting   receive, blind, multiply, mask, send
//   decrypting   receive, recover, mask, blind, multiply, send
//   otherwise    receive, send
//
// The items in flight share one mode, so a request in another waits until they have left. A stage
// may take an item once its count differs from that of the stage before it. A failed check is only
// noted, and steers no stage. The one exception is the retry of an encryption, which runs alone.
module pqa_ntru_scheduler
  import pqa_protocol_pkg::*;
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  mode_t  request_i,
    output logic   room_o,
    input  logic   start_i,
    output logic   decided_o,  // cause_o is the verdict on the oldest item
    output cause_e cause_o,

    output mode_t   mode_o,      // steady from before start_i until the last item has left
    output items_t  items_o,     // each steady from its stage's launch, `product` a cycle later
    output stages_t launch_o,
    output stages_t busy_o,
    output logic    is_retry_o,  // the receive stage takes only a new b
    output logic    has_list_o,  // the multiply stage's r is complete
    input  logic    has_plus_i,  // the blind stage has the positions of +1
    input  stages_t finished_i,  // `send` is the shell's retire_o
    input  faults_t faults_i
);

  typedef logic [$bits(item_t):0] count_t;

  struct packed {count_t receive, load_h, recover, blind, multiply, mask, send;} counts;

  stages_t ready;
  count_t in_flight_q;
  logic [Depth-1:0] too_long_q, failed_q;
  logic [$clog2(DrawLimit)-1:0] retries_q;
  logic [1:0] retrying_q;  // rewind the stages, then receive again
  logic idle_q, last_try_q, rewinds, streams, masked, wants_retry;

  assign streams = mode_o.decrypts || (mode_o.encrypts && !mode_o.retries);
  assign rewinds = clear_i || (idle_q && !start_i) || retrying_q[0];

  for (genvar i = 0; i < $bits(stages_t); i++) begin : g_stage
    pqa_ntru_stage u_stage (
        .clk_i,
        .clear_i   (rewinds),
        .ready_i   (ready[i]),
        .finished_i(finished_i[i]),
        .launch_o  (launch_o[i]),
        .busy_o    (busy_o[i]),
        .count_o   (counts[$bits(count_t)*i+:$bits(count_t)])
    );
  end

  assign masked = counts.mask != counts.send;
  assign wants_retry = mode_o.retries && failed_q[0] && !too_long_q[0] && !last_try_q;

  // The two products share the multiplier. F e goes first, since it frees the room for the next e.
  // r h starts on half of its list. A plaintext waits in the sender's queue for its verdict.
  always_comb begin
    ready.receive = start_i || retrying_q[1];
    ready.load_h = !counts.load_h[0] && (mode_o.encrypts ? busy_o.receive : busy_o.recover);
    ready.recover = mode_o.decrypts && counts.receive != counts.recover && !busy_o.multiply;
    ready.blind = counts.blind != (mode_o.encrypts ? counts.receive : counts.mask);
    ready.multiply = counts.load_h[0] && (counts.blind != counts.multiply || has_plus_i) &&
        !(mode_o.decrypts && counts.receive != counts.recover);
    ready.mask = counts.mask != (mode_o.encrypts ? counts.multiply : counts.recover);
    ready.send = mode_o.loads || mode_o.generates ? counts.receive[0] && !counts.send[0] :
        masked && !wants_retry;
  end

  item_t product_q;

  assign items_o = '{
          receive: item_t'(counts.receive),
          product: product_q,
          blind: item_t'(counts.blind),
          mask: item_t'(counts.mask),
          send: item_t'(counts.send)
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) in_flight_q <= '0;
    else if (start_i != finished_i.send) in_flight_q <= in_flight_q + (start_i ? 1 : '1);
    idle_q <= clear_i || (!start_i && (idle_q || (finished_i.send && in_flight_q == 1)));

    // Units that are being cleared still write as the old mode says, which spares the keys.
    if (idle_q && !start_i && !clear_i) mode_o <= request_i;

    // The multiplier has room for one e.
    room_o <= idle_q || (streams && request_i == mode_o && !busy_o.receive &&
        (mode_o.encrypts || counts.receive == counts.recover));

    product_q  <= item_t'(busy_o.recover ? counts.recover : counts.multiply);
    has_list_o <= counts.blind != counts.multiply;

    retrying_q <= clear_i ? '0 : {retrying_q[0], masked && wants_retry && !retrying_q[0]};
    if (idle_q) retries_q <= '0;
    else if (retrying_q[0]) retries_q <= retries_q + 1'b1;
    last_try_q <= 32'(retries_q) == DrawLimit - 1;
    is_retry_o <= !idle_q && (is_retry_o || retrying_q[0]);
  end

  // ---- Verdicts ----

  logic key_header_q, key_position_q, key_repeat_q, decides;
  cause_e verdict;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Depth; i++) begin
      automatic logic is_masked = items_o.mask == item_t'(i);
      automatic logic is_multiplied = items_o.product == item_t'(i);

      if (faults_i.too_long && items_o.receive == item_t'(i)) too_long_q[i] <= 1'b1;
      if ((faults_i.light && (mode_o.decrypts ? is_multiplied : is_masked)) ||
          (faults_i.malformed && is_masked) || (faults_i.differs && is_multiplied)) begin
        failed_q[i] <= 1'b1;
      end
      if (idle_q || retrying_q[0] || (finished_i.send && items_o.send == item_t'(i))) begin
        too_long_q[i] <= 1'b0;
        failed_q[i]   <= 1'b0;
      end
    end
    if (faults_i.singular && !idle_q) failed_q[0] <= 1'b1;

    key_header_q   <= !idle_q && (key_header_q || faults_i.key_header);
    key_position_q <= !idle_q && (key_position_q || faults_i.key_position);
    key_repeat_q   <= !idle_q && (key_repeat_q || faults_i.key_repeat);
  end

  always_comb begin
    if (key_header_q) verdict = CauseKeyHeader;
    else if (key_position_q) verdict = CauseKeyPosition;
    else if (key_repeat_q) verdict = CauseKeyRepeat;
    else if (too_long_q[items_o.send]) verdict = CauseTooLong;
    else if (!failed_q[items_o.send]) verdict = CauseNone;
    else verdict = mode_o.decrypts ? CauseRefused : CauseDrawLimit;
  end

  assign decides = busy_o.send && !finished_i.send && !clear_i &&
      (!mode_o.decrypts || counts.multiply != counts.send);

  always_ff @(posedge clk_i) begin
    decided_o <= decides;
    cause_o   <= decides ? verdict : CauseNone;
  end

  pqa_assert one_product_at_a_time (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(busy_o.recover && busy_o.multiply))
  );

  pqa_assert a_request_finds_its_item_free (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!start_i || (32'(in_flight_q) < Depth && !busy_o.receive))
  );

endmodule
