// The HQC core's controller and its program, with units that may take any time.
//
// Two controllers run side by side. They share the instruction and the units' timing, and each has
// its own verdicts. The shell is assumed to keep its contract.
module pqa_hqc_proof
  import pqa_protocol_pkg::*;
  import pqa_hqc_pkg::*;
(
    input logic clk_i, rst_i, start_i, clear_i,
    input mode_t mode_i,
    input units_t finish_i,
    input logic [1:0] spare_bit_i, starved_i
);

  units_t launches[2], launch, busy_q;
  span_e spans[2], span;
  logic [2:0] jobs[2], job;
  cause_e causes[2];
  logic [1:0] done;
  logic booted;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_hqc_sequencer u_sequencer (
        .*, .clear_i(rst_i || clear_i), .done_o(done[i]), .spare_bit_i(spare_bit_i[i]),
        .starved_i(starved_i[i]), .cause_o(causes[i]), .launch_o(launches[i]), .span_o(spans[i]),
        .job_o(jobs[i]), .busy_i(busy_q)
    );
  end

  assign launch = launches[0];
  assign span = spans[0];
  assign job = jobs[0];

  // What the orders so far have done.
  typedef struct packed {
    logic listing, listed;  // the sampler's job fills the lanes' lists; they are not empty
    logic marked;           // the bitmap is not empty
    logic scratch_used, stream_used;
    logic [1:0] filled;     // operands that have not been multiplied
    logic filling, multiplying, operand;
    logic counted_x, made_v, hashed_rejection, sent_secret, sent_public;
  } past_t;

  function automatic logic is_product(order_t order);
    return order.launched.multiplier && order.job != EraseList;
  endfunction

  function automatic logic is_send(order_t order, span_e one, span_e other);
    return order.launched.reader && (order.span == one || order.span == other);
  endfunction

  function automatic units_t made_busy(order_t order);
    units_t units = order.launched;
    units.outlet = order.launched.reader;
    units.first_list = order.launched.hasher;
    units.products = is_product(order);
    return units;
  endfunction

  function automatic past_t after(past_t past, order_t order, logic loads_private);
    logic [2:0] job = order.job;
    if (order.launched.sampler) begin
      past.listing = job inside {ListY, ListR2};
      past.listed |= past.listing;
      past.marked = job != Unmark;
      past.counted_x |= job == CountX;
    end
    if (order.launched.combiner) begin
      past.marked = 1'b0;
      past.made_v = job == CombineV;
    end
    if (order.launched.filler) begin
      past.filling = job[0];
      past.filled |= 2'b01 << job[0];
    end
    if (order.launched.multiplier) begin
      past.multiplying = is_product(order);
      past.listed &= past.multiplying;
      past.operand = job[0];
      if (past.multiplying) past.filled &= ~(2'b01 << job[0]);
    end
    if (order.launched.hasher) begin
      past.hashed_rejection = job == HashRejection;
      past.scratch_used |= !(job inside {HashKeyDigest, HashH});
      past.stream_used |= job inside {HashKeyStream, HashNoiseStream} && !loads_private;
    end
    past.scratch_used &= !order.launched.scratch_eraser;
    past.stream_used &= !order.launched.stream_eraser;
    past.sent_secret |= is_send(order, SendSeed, SendSecret);
    past.sent_public |= is_send(order, SendKey, SendCiphertext);
    return past;
  endfunction

  order_t given;
  past_t past_q;
  mode_t mode_q;
  logic [1:0] steady_q, waited_q;
  logic started_q, multiplies, sends, sends_secret, loads;

  assign given = '{awaited: '0, launched: launch, span: span, job: job};
  assign multiplies = is_product(given);
  assign sends_secret = is_send(given, SendSeed, SendSecret);
  assign sends = sends_secret || is_send(given, SendKey, SendCiphertext);
  assign loads = mode_i.loads_public || mode_i.loads_private;

  always_ff @(posedge clk_i) begin
    busy_q <= made_busy(given) | (busy_q & ~finish_i);
    past_q <= after(past_q, given, mode_i.loads_private);
    mode_q <= mode_i;
    steady_q <= mode_i == mode_q ? {steady_q[0], 1'b1} : '0;
    waited_q <= started_q && !done[0] && busy_q == '0 && launch == '0 ? waited_q + 1'b1 : '0;
    if (start_i) started_q <= 1'b1;

    // A clear before the end comes with a wipe, which halts every unit before the next start.
    if (rst_i || clear_i) begin
      busy_q <= '0;
      past_q <= '0;
      steady_q <= '0;
      waited_q <= '0;
      started_q <= 1'b0;
    end
  end

  // For induction: what holds at each line, found by reading the program from an operation's start.
  typedef struct packed {
    logic   reached;
    line_t  first;
    past_t  past;
    units_t may_be_busy;
    order_t order;
  } facts_t;

  facts_t facts[2**$bits(line_t)], here;

  for (genvar line = 0; line < 2 ** $bits(line_t); line++) begin : g_line
    facts_t known;
    order_t order;

    assign order = g_copy[0].u_sequencer.u_program.orders[line];
    assign facts[line] = known;

    if (line inside {LoadPublicLine, LoadPrivateLine, KeygenLine, EncapsLine, DecapsLine}) begin : g_first
      assign known = '{reached: 1'b1, first: line, past: '0, may_be_busy: '0, order: order};
    end else begin : g_later
      facts_t prior;

      assign prior = g_line[line-1].known;
      assign known = '{
          reached: prior.reached && prior.order.launched != '0,
          first: prior.first,
          past: after(prior.past, prior.order, prior.first == LoadPrivateLine),
          may_be_busy: prior.may_be_busy & ~prior.order.awaited | made_busy(prior.order),
          order: order
      };
    end
  end

  assign here = facts[line_t'(g_copy[0].u_sequencer.line_q - 1'b1)];

  always_comb begin
    if (booted) begin
      starts_once : assume (!start_i || (!started_q && steady_q[1]));
      holds_the_instruction : assume (mode_i == mode_q || !(start_i || started_q));
      has_one_opcode : assume ($countones({mode_i.loads_public, mode_i.loads_private,
          mode_i.generates, mode_i.encapsulates, mode_i.decapsulates}) == 1);

      secrets_do_not_steer : assert (launches[0] == launches[1] && done[0] == done[1] &&
          (launch == '0 || (spans[0] == spans[1] && jobs[0] == jobs[1])));
      works_only_when_started : assert (started_q || (launch == '0 && !done[0]));
      never_dawdles : assert (waited_q < 3);
      launches_idle_units : assert ((launch & busy_q) == '0);

      bitmap_has_one_user : assert (!(busy_q.sampler && busy_q.combiner));
      samples_into_an_empty_bitmap : assert (!(launch.sampler && past_q.marked) ||
          job inside {MarkReplaced, Unmark});
      lists_into_empty_lanes : assert (!(launch.sampler && job inside {ListY, ListR2}) ||
          !(past_q.listed || busy_q.multiplier));
      multiplies_finished_operands : assert (!multiplies || (past_q.listed &&
          !(busy_q.sampler && past_q.listing) && past_q.filled[job[0]] &&
          !(busy_q.filler && past_q.filling == job[0])));
      keeps_an_operand_in_use : assert (!launch.filler || !(past_q.filled[job[0]] ||
          (busy_q.multiplier && past_q.multiplying && past_q.operand == job[0])));
      adds_a_finished_codeword : assert (!(launch.combiner && job == CombineV && busy_q.encoder));
      scratch_eraser_has_the_bus : assert (!busy_q.scratch_eraser ||
          !(busy_q.intake || busy_q.hasher || busy_q.combiner || busy_q.decoder));
      erases_a_spent_stream : assert (!busy_q.stream_eraser || !busy_q.sampler);

      a_load_sends_nothing : assert (!(loads && sends));
      judges_a_key_before_sending : assert (!(mode_i.generates && sends) || past_q.counted_x);
      sends_one_secret : assert (!(sends_secret && past_q.sent_secret));
      decapsulation_sends_one_checked_secret : assert (!(mode_i.decapsulates && sends) ||
          (span == SendSecret && past_q.made_v && !busy_q.combiner && past_q.hashed_rejection &&
           !busy_q.hasher));
      done_means_idle_sent_and_erased : assert (!done[0] || (busy_q == '0 &&
          past_q.sent_secret == !loads &&
          past_q.sent_public == (mode_i.generates || mode_i.encapsulates) &&
          !(past_q.listed || past_q.marked || past_q.scratch_used || past_q.stream_used)));

      // How the registers relate to the above.
      same_state : assert (g_copy[0].u_sequencer.state_q == g_copy[1].u_sequencer.state_q &&
          (g_copy[0].u_sequencer.state_q != 0) == started_q);
      if (started_q) begin
        same_line : assert (g_copy[0].u_sequencer.line_q == g_copy[1].u_sequencer.line_q);
        in_its_operation : assert (here.reached && here.first == g_copy[0].u_sequencer.first_line);
        same_order : assert (g_copy[0].u_sequencer.order_q == here.order &&
            g_copy[1].u_sequencer.order_q == here.order);
        same_past : assert (past_q == here.past && (busy_q & ~here.may_be_busy) == '0);
        ends_at_the_last_line : assert (!done[0] || here.order.launched == '0);
      end else begin
        no_past : assert (past_q == '0 && busy_q == '0);
      end

      if (done[0]) begin
        refuses_one_key : cover (mode_i.loads_public && causes[0] == CauseNone &&
            causes[1] == CauseKeySpareBit);
        loads_a_private_key : cover (mode_i.loads_private);
        generates : cover (mode_i.generates);
        encapsulates : cover (mode_i.encapsulates);
        decapsulates : cover (mode_i.decapsulates);
      end
    end
  end

endmodule
