// A microcoded engine for long modular arithmetic: four multiply-accumulate lanes that run one
// instruction stream in step, with two inverters, a divider and an exponentiator beside them.
//
// assembler/isa.py defines the instructions. Each one passes the same stages:
//   0 issue    1 address the files    2 read them    3 to the DSPs; pick a lane for a move
//   4 multiply; send, put or check    5, 6 add rows    7 accumulate    8 write the files
// so an instruction may read what the one eight before it wrote. Nothing stalls after issue.
//
// No data reaches the control, except through CHECK: a failed check sets `cause_o` and the program
// runs on, and a rejected draw repeats its step. So timing depends on data only through redraws.
// The files, the pipeline and the units are secret. Each program ends by wiping the working memory
// that it used, `clear_i` wipes the units, and the pipeline carries zeros while it is idle.
module pqa_engine
  import pqa_isa_pkg::*;
  import pqa_mac_pkg::*;
  import pqa_protocol_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_i,
    // These follow the API shell's contract.
    input  logic          clear_i,
    input  logic          cancel_i,
    input  logic          zeroise_i,
    output logic          wiping_o,
    input  step_address_t entry_i,
    input  logic          start_i,
    output logic          done_o,
    output cause_e        cause_o,

    // The microcode ROM. Code has a latency of 3, the others of 1.
    output step_address_t step_address_o,
    input  step_t         step_i,
    output code_address_t code_address_o,
    input  code_t         code_i,
    output address_t      constant_address_o,
    input  limb_t         constant_i,

    // TAKE, from a pqa_unpacker.
    input  logic  [4:0] input_level_i,
    output logic        take_o,
    output logic  [3:0] take_count_o,
    input  limb_t       taken_i,

    // SEND. Up to 4 more pieces come after the last cycle with room.
    input  logic   output_room_i,
    output logic   send_o,
    output piece_t piece_o,

    // GET from a hash. The piece is due 4 cycles after `digest_get_o`, and is otherwise zero.
    input  logic  digest_valid_i,
    output logic  digest_get_o,
    output move_t digest_move_o,
    input  limb_t digest_piece_i
);

  localparam int unsigned WriteStage = Latency;

  code_t head;
  logic flush, running, exhausted, fetch, room, queue_empty, issue, rejected_q, settled_q;
  logic second_draw_q, inverter_busy, divider_busy, power_busy;
  logic [WriteStage:1] valid_q;

  assign flush = cancel_i || zeroise_i;

  pqa_engine_fetch u_fetch (
      .running_o    (running),
      .exhausted_o  (exhausted),
      .fetch_o      (fetch),
      .room_i       (room),
      .settled_i    (settled_q),
      .rejected_i   (rejected_q),
      .second_draw_i(second_draw_q),
      .*
  );

  pqa_engine_issue u_issue (
      .flush_i        (flush),
      .fetch_i        (fetch),
      .room_o         (room),
      .empty_o        (queue_empty),
      .inverter_busy_i(inverter_busy),
      .divider_busy_i (divider_busy),
      .power_busy_i   (power_busy),
      .code_o         (head),
      .issue_o        (issue),
      .*
  );

  // code_q[n] is in stage n. A stage that is not valid does nothing, whatever its code says.
  code_t [WriteStage:1] code_q;
  move_t move0, move1, move3, move4;

  assign {move0, move1, move3, move4} = {head.a, code_q[1].a, code_q[3].a, code_q[4].a};
  assign take_count_o = move0.index;
  assign constant_address_o = head.b;

  always_ff @(posedge clk_i) begin
    code_q    <= {code_q[WriteStage-1:1], head};
    valid_q   <= rst_i || flush ? '0 : {valid_q[WriteStage-1:1], issue};
    // The last three stages drain in the time that it takes for this to show in done_o.
    settled_q <= !fetch && queue_empty && valid_q[WriteStage-3:1] == '0;
  end

  function automatic logic multiplies(logic valid, logic [$bits(op_e)-1:0] op);
    return valid && op inside {OpAdd, OpSubtract, OpLoad, OpBias, OpShift};
  endfunction

  // The bus takes a limb from the input, a unit or one lane to the files. Each source is zero
  // unless it is chosen, and so is the bus: any other instruction that writes, wipes.
  limb_t [Lanes-1:0] b3;
  limb_t [WriteStage:2] bus_q;
  limb_t constant2_q, picked4_q, unit5;
  mac_op_e mac_op3_q;
  logic [Lanes-1:0] flags4_q;
  logic copy4_q, check4_q;

  always_ff @(posedge clk_i) begin
    constant2_q <= valid_q[1] && code_q[1].b_is_constant ? constant_i : '0;

    mac_op3_q <= running && !wiping_o ? MacAdd : MacLoad;
    if (valid_q[2]) begin
      unique case (op_e'(code_q[2].op))
        OpSubtract: mac_op3_q <= MacSubtract;
        OpLoad:     mac_op3_q <= MacLoad;
        OpBias:     mac_op3_q <= MacBias;
        OpShift:    mac_op3_q <= MacShift;
        default:    ;
      endcase
    end

    picked4_q <= b3[move3.lane];
    for (int lane = 0; lane < Lanes; lane++) flags4_q[lane] <= b3[lane][0];
    send_o   <= valid_q[3] && code_q[3].op == OpSend && !flush && !rst_i;
    check4_q <= valid_q[3] && code_q[3].op == OpCheck && !flush && !rst_i;
    copy4_q  <= valid_q[3] && code_q[3].op == OpCopy;

    bus_q    <= {bus_q[WriteStage-1:2], taken_i};
    if (copy4_q) bus_q[5] <= picked4_q;
    bus_q[6] <= bus_q[5] | unit5 | digest_piece_i;
  end

  assign piece_o = '{port: move4.port, count: move4.index, data: picked4_q};
  assign digest_get_o = valid_q[1] && code_q[1].op == OpGet && move1.port == SourceDigest;
  assign digest_move_o = move1;

  // The first failure is the one reported. It is known before any later SEND leaves the engine.
  cause_e checked;
  logic check_fails;

  assign checked = cause_e'(code_q[4].a[$bits(cause_e)-1:0]);
  assign check_fails = check4_q && (code_q[4].lanes & ~flags4_q) != '0;

  always_ff @(posedge clk_i) begin
    rejected_q    <= check_fails && checked == CauseDrawLimit && !flush;
    second_draw_q <= check4_q && flags4_q[0];
    if (rst_i || clear_i || flush) cause_o <= CauseNone;
    else if (exhausted) cause_o <= CauseDrawLimit;
    else if (check_fails && checked != CauseDrawLimit && cause_o == CauseNone) cause_o <= checked;
  end

  pqa_engine_units u_units (
      .clk_i,
      .rst_i,
      .clear_i        (clear_i || flush),
      .put3_i         (valid_q[3] && code_q[3].op == OpPut),
      .move3_i        (move3),
      .limb4_i        (picked4_q),
      .get1_i         (valid_q[1] && code_q[1].op == OpGet),
      .move1_i        (move1),
      .limb5_o        (unit5),
      .inverter_busy_o(inverter_busy),
      .divider_busy_o (divider_busy),
      .power_busy_o   (power_busy)
  );

  logic multiplies1, a_is_one1;

  assign multiplies1 = multiplies(valid_q[1], code_q[1].op);
  assign a_is_one1   = code_q[1].a == address_t'(OneAddress);

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    pqa_engine_lane u_lane (
        .clk_i,
        .a_address1_i  (code_q[1].a),
        .b_address1_i  (code_q[1].b),
        .a_from_file1_i(multiplies1 && !a_is_one1),
        .a_is_one1_i   (multiplies1 && a_is_one1),
        .b_from_file1_i(valid_q[1] && !code_q[1].b_is_constant),
        .constant2_i   (constant2_q),
        .mac_op3_i     (mac_op3_q),
        .b3_o          (b3[lane]),
        .write7_i      (valid_q[7] && code_q[7].lanes[lane] && code_q[7].op != OpCheck),
        .write_sum7_i  (multiplies(valid_q[7], code_q[7].op)),
        .d_address8_i  (code_q[8].d),
        .bus8_i        (bus_q[8])
    );
  end

  logic unused_fields;
  assign unused_fields = ^{move0, move4, code_q[WriteStage], valid_q[WriteStage]};

endmodule
