// A microcoded engine for long modular arithmetic. Four multiply-accumulate lanes run each
// instruction in step, and four threads take turns to issue, each with a request of its own. So the
// lanes work on one request while another waits for an inverter, a hash or its own last result.
//
// assembler/isa.py defines the instructions. Each one passes the same stages:
//   0 issue    1 address the files    2 read them    3 to the DSPs; pick a lane for a move
//   4 multiply; put or check    5, 6 add rows    7 accumulate    8 write the files
// so an instruction may read what the one eight before it wrote. Nothing stalls after issue.
//
// No data reaches the control, except through a check: a failure is reported and the program runs
// on, and a rejected draw repeats its step. So timing depends on data only through redraws.
// The files, the pipeline and the units are secret. The wiper erases a thread's working memory when
// its request retires, the last GET erases a unit, and the pipeline carries zeros while it is idle.
module pqa_engine
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
  import pqa_mac_pkg::*;
  import pqa_protocol_pkg::*;
(
    input logic clk_i,

    // A flush ends every request. It must last until the pipeline is empty: 16 cycles or more.
    input  logic flush_i,
    input  logic private_loaded_i,
    input  logic public_loaded_i,
    output logic dirty_o,           // some memory is still to be erased

    // Threads start and retire in order. These two change only at a start with all of them retired.
    input  program_t             program_i,
    input  logic                 has_input_i,
    input  threads_t             start_i,
    input  threads_t             retire_i,
    input  turns_t [Threads-1:0] blocked_i,     // an older request has yet to pass the turn
    output report_t              report_o,

    // The microcode ROM. Code has a latency of 4, the others of 1.
    output step_address_t step_address_o,
    input  step_t         step_i,
    output code_address_t code_address_o,
    input  code_t         code_i,
    output address_t      constant_address_o,
    input  limb_t         constant_i,

    // The youngest thread's input, and a message for either SHA-256 unit.
    input  word_t      word_i,
    input  logic       input_push_i,
    output logic       input_open_o,    // no thread may start while this is high
    output logic       input_room_o,
    output logic [3:0] bytes_taken_o,
    input  logic       message_unit_i,
    input  logic       message_push_i,
    output logic       message_room_o,

    // A result may be read three cycles after report_o has shown its mark.
    input  result_read_t result_read_i,
    output limb_t        result_o,       // four cycles later, and otherwise zero

    // The units that the engines share.
    output power_write_t                 power_write5_o,
    output far_read_t                    power_read2_o,
    output far_read_t                    long_read2_o,
    input  logic                         power_ready_i,
    input  logic                         long_ready_i,
    input  logic         [PowerBits-1:0] shared5_i
);

  localparam int unsigned QueueDepth = 16;

  turns_t [Threads-1:0] blocked_q;
  threads_t retire_q;
  offset_t last_word_q;
  logic flush_q, private_loaded_q, public_loaded_q, redraws_q, hashes_long_q, unused_program;

  (* keep *) always_ff @(posedge clk_i) begin
    flush_q          <= flush_i;
    private_loaded_q <= private_loaded_i;
    public_loaded_q  <= public_loaded_i;
    redraws_q        <= program_i.redraws;
    hashes_long_q    <= program_i.hashes_long;
    last_word_q      <= program_i.last_word;
    retire_q         <= retire_i;
    blocked_q        <= blocked_i;
  end

  assign unused_program = ^{program_i.first_send, program_i.last_send, program_i.hashes_sha384};

  // ---- Stage 0 ----

  threads_t owner, issue, running, push, dirty;
  issued_t head;
  move_t move0;
  place_t a_place0, b_place0;
  ready_t ready;
  logic [4:0] input_level;
  logic pushes_last, take, in_sum, decided, rejected, exhausted;

  assign move0 = head.code.a;
  assign constant_address_o = head.code.b;

  pqa_engine_fetch #(.QueueDepth(QueueDepth)) u_fetch (
      .clk_i,
      .flush_i     (flush_q),
      .start_i,
      .entry_i     (program_i.entry),
      .first_step_i(program_i.first_step),
      .step_address_o,
      .step_i,
      .code_address_o,
      .owner_i     (owner),
      .issue_i     (issue),
      .running_o   (running),
      .push_o      (push),
      .last_o      (pushes_last),
      .decided_i   (decided),
      .rejected_i  (rejected),
      .exhausted_i (exhausted)
  );

  pqa_engine_issue #(.QueueDepth(QueueDepth)) u_issue (
      .clk_i,
      .flush_i      (flush_q),
      .start_i,
      .retire_i     (retire_q),
      .push_i       (push),
      .code_i,
      .last_i       (pushes_last),
      .running_i    (running),
      .input_level_i(input_level),
      .ready_i      (ready),
      .blocked_i    (blocked_q),
      .dirty_i      (dirty),
      .owner_o      (owner),
      .issue_o      (issue),
      .take_o       (take),
      .head_o       (head),
      .a_place_o    (a_place0),
      .b_place_o    (b_place0),
      .in_sum_o     (in_sum)
  );

  // stage_q[n] is in stage n. A stage that is not valid does nothing, whatever its code says.
  issued_t [6:1] stage_q;
  logic [6:1] valid_q;
  move_t move1, move3;
  code_t code1, code2, code3, code4, code5, code6;

  assign code1 = stage_q[1].code;
  assign code2 = stage_q[2].code;
  assign code3 = stage_q[3].code;
  assign code4 = stage_q[4].code;
  assign code5 = stage_q[5].code;
  assign code6 = stage_q[6].code;
  assign move1 = code1.a;
  assign move3 = code3.a;

  always_ff @(posedge clk_i) begin
    stage_q <= {stage_q[5:1], head};
    valid_q <= flush_q ? '0 : {valid_q[5:1], issue != '0};
  end

  function automatic threads_t thread_in(int stage, logic acts);
    return threads_t'(valid_q[stage] && acts) << stage_q[stage].thread;
  endfunction

  // ---- Input ----

  limb_t taken1;
  logic takes1;

  assign takes1 = valid_q[1] && code1.op == OpTake;

  always_ff @(posedge clk_i) bytes_taken_o <= takes1 ? move1.index : '0;

  // A program that may redraw cannot tell its last TAKE. It runs alone, and closes the input as it
  // ends.
  pqa_engine_input u_input (
      .clk_i,
      .flush_i     (flush_q),
      .opens_i     (start_i != '0 && has_input_i),
      .closes_i    ((takes1 && move1.port[EndOfInputBit]) ||
                    (valid_q[1] && stage_q[1].last && redraws_q)),
      .open_o      (input_open_o),
      .word_i,
      .push_i      (input_push_i),
      .room_o      (input_room_o),
      .level_o     (input_level),
      .take_i      (take),
      .take_count_i(move0.index),
      .taken_o     (taken1)
  );

  // ---- The bus takes a limb from the input, a unit or one lane to the files ----

  // Each source is zero unless it is chosen, and so is the bus: any other write is of zero.
  limb_t [Lanes-1:0] b3, results;
  limb_t [7:2] bus_q;
  limb_t constant2_q, picked4_q, unit5, unit6, result;
  mac_op_e mac_op3_q;
  logic [Lanes-1:0] flags4_q;
  logic in_sum2_q, copy4_q, check4_q;

  always_comb begin
    result = '0;
    for (int lane = 0; lane < Lanes; lane++) result |= results[lane];
  end

  always_ff @(posedge clk_i) begin
    constant2_q <= valid_q[1] && code1.b_is_constant ? constant_i : '0;

    // An idle cycle adds zero to an unfinished sum, and otherwise wipes the accumulator.
    in_sum2_q <= in_sum;
    mac_op3_q <= in_sum2_q ? MacAdd : MacLoad;
    if (valid_q[2]) begin
      unique case (op_e'(code2.op))
        OpAdd:      mac_op3_q <= MacAdd;
        OpSubtract: mac_op3_q <= MacSubtract;
        OpBias:     mac_op3_q <= MacBias;
        OpShift:    mac_op3_q <= MacShift;
        default:    mac_op3_q <= MacLoad;
      endcase
    end

    picked4_q <= b3[move3.lane];
    for (int lane = 0; lane < Lanes; lane++) flags4_q[lane] <= b3[lane][0];
    check4_q <= valid_q[3] && checks(code3.op);
    copy4_q  <= valid_q[3] && code3.op == OpCopy;

    bus_q    <= {bus_q[6:2], taken1};
    if (copy4_q) bus_q[5] <= picked4_q;
    bus_q[6] <= bus_q[5] | unit5;
    bus_q[7] <= bus_q[6] | unit6;
    result_o <= result;
  end

  pqa_engine_units u_units (
      .clk_i,
      .flush_i      (flush_q),
      .hashes_long_i(hashes_long_q),
      .put1_i       (valid_q[1] && code1.op == OpPut),
      .get1_i       (valid_q[1] && gets(code1.op)),
      .move1_i      (move1),
      .odd_thread1_i(stage_q[1].thread[0]),
      .limb4_i      (picked4_q),
      .limb5_o      (unit5),
      .limb6_o      (unit6),
      .ready_o      (ready),
      .message_i    (word_i),
      .*
  );

  // ---- Checks, and the report ----

  cause_e cause4;
  logic fails4;

  pqa_engine_checker u_checker (
      .clk_i,
      .restart_i   (flush_q || retire_q != '0),
      .tries_once_i(!redraws_q),
      .check_i     (check4_q),
      .is_draw_i   (code4.op == OpCheckDraw),
      .cause_i     (cause_e'(code4.a[$bits(cause_e)-1:0])),
      .lanes_i     (code4.lanes),
      .flags_i     (flags4_q),
      .fails_o     (fails4),
      .cause_o     (cause4),
      .decided_o   (decided),
      .rejected_o  (rejected),
      .exhausted_o (exhausted)
  );

  threads_t passes2;

  assign passes2 = thread_in(2, code2.op == OpGetAndPass);

  always_ff @(posedge clk_i) begin
    report_o.failed   <= thread_in(4, fails4);
    report_o.cause    <= cause4;
    report_o.marked   <= thread_in(4, code4.marks);
    report_o.finished <= thread_in(4, stage_q[4].last);
    for (int t = 0; t < Threads; t++) begin
      report_o.passed[t] <= turns_t'(4'(passes2[t]) << code2.turn >> 1);
    end
    dirty_o <= dirty != '0;
  end

  // ---- The lanes ----

  place_t wipe_place6, d_place7_q;
  logic [Lanes-1:0] write7_q;
  logic wipes6, write_low7_q, write_high7_q, multiplies1, a_is_one1, unused_fields;

  pqa_engine_wiper u_wiper (
      .clk_i,
      .flush_i         (flush_q),
      .private_loaded_i(private_loaded_q),
      .public_loaded_i (public_loaded_q),
      .retire_i        (retire_q),
      .last_word_i     (last_word_q),
      .dirty_o         (dirty),
      .spare_i         (!valid_q[5] || code5.lanes == '0),
      .wipes_o         (wipes6),
      .place_o         (wipe_place6)
  );

  always_ff @(posedge clk_i) begin
    write7_q      <= wipes6 ? '1 : valid_q[6] && !checks(code6.op) ? code6.lanes : '0;
    write_low7_q  <= !wipes6 && multiplies(code6.op) && code6.op != OpHigh;
    write_high7_q <= !wipes6 && code6.op == OpHigh;
    d_place7_q    <= wipes6 ? wipe_place6 : place_of(code6.d, stage_q[6].thread);
  end

  assign multiplies1 = valid_q[1] && multiplies(code1.op);
  assign a_is_one1 = code1.a == address_t'(OneAddress);
  assign unused_fields = ^{move0, move3, code1, code2, code3, code4, code5, code6, stage_q[6].last};

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    pqa_engine_lane u_lane (
        .clk_i,
        .a_place0_i      (a_place0),
        .b_place0_i      (b_place0),
        .a_from_file1_i  (multiplies1 && !a_is_one1),
        .a_is_one1_i     (multiplies1 && a_is_one1),
        .b_from_file1_i  (valid_q[1] && !code1.b_is_constant),
        .constant2_i     (constant2_q),
        .mac_op3_i       (mac_op3_q),
        .b3_o            (b3[lane]),
        .write7_i        (write7_q[lane]),
        .write_low7_i    (write_low7_q),
        .write_high7_i   (write_high7_q),
        .d_place7_i      (d_place7_q),
        .bus7_i          (bus_q[7]),
        .result_read_i   (result_read_i.lanes[lane]),
        .result_address_i(result_read_i.address),
        .result_o        (results[lane])
    );
  end

  pqa_assert u_wipes_write_zero (
      .clk_i,
      .rst_i  (flush_q),
      .holds_i(!wipes6 || (bus_q[6] | unit6) == '0)
  );

endmodule
