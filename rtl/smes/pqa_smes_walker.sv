// Turns a loop nest (walk_e) into one scalar command and one array operation a cycle.
//
// The operation follows its command by ScalarDelay cycles, so that the command's product, or the
// intake's pair, can be joined to it. Only the input walks and WalkMonomials ever wait.
module pqa_smes_walker
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  shape_t shape_i,
    input  logic   start_i,
    input  walk_t  walk_i,
    output logic   busy_o,

    // The intake.
    output logic want_o,
    output logic want_two_o,
    output logic is_key_o,
    output logic is_coin_o,
    output logic checked_o,
    input  logic available_i,

    // The streamer's four slots for monomials.
    input  logic slot_free_i,
    output logic slot_claimed_o,

    output scalar_command_t command_o,
    output array_op_t       op_o
);

  // The held word through which a scalar reaches the lanes' multipliers.
  localparam held_address_t Through = '1;

  // verilator lint_off UNUSEDSIGNAL
  walk_t walk;
  // verilator lint_on UNUSEDSIGNAL
  logic [7:0] a, b, turn;
  column_t c;
  lane_t lane;
  chunk_t chunk;
  logic a_ends, running, advance, needs_slot;

  pqa_smes_loops u_loops (
      .clk_i,
      .clear_i,
      .start_i,
      .walk_i,
      .last_lane_i(shape_i.last_lane),
      .advance_i(advance),
      .running_o(running),
      .busy_o,
      .walk_o(walk),
      .a_o(a),
      .b_o(b),
      .c_o(c),
      .a_ends_o(a_ends),
      .turn_o(turn),
      .lane_o(lane),
      .chunk_o(chunk)
  );

  // Decoded as the walk starts, which keeps them off the path to the shell's handshakes.
  logic reads_input_q, makes_monomials_q;
  logic [1:0] slot_q;

  always_ff @(posedge clk_i) begin
    if (slot_claimed_o) needs_slot <= 1'b0;
    if (advance && a_ends) {needs_slot, slot_q} <= {makes_monomials_q, slot_q + 2'd1};
    if (start_i) begin
      reads_input_q <= walk_i.kind inside {WalkLoadKey, WalkCiphertext, WalkCoins};
      {makes_monomials_q, needs_slot} <= {2{walk_i.kind == WalkMonomials}};
      is_key_o <= walk_i.kind == WalkLoadKey;
      slot_q <= '0;
    end
    if (clear_i) {reads_input_q, makes_monomials_q, is_key_o, needs_slot, slot_q} <= '0;
  end

  assign advance = running && (reads_input_q ? available_i : !needs_slot || slot_free_i);
  assign slot_claimed_o = running && needs_slot && slot_free_i;
  assign want_o = running && reads_input_q;
  assign is_coin_o = walk.kind == WalkCoins;
  assign want_two_o = is_key_o && !(a_ends && walk.odd_rows);
  assign checked_o = is_key_o || (walk.kind == WalkCiphertext && a < {shape_i.n, 1'b0});

  // An element of the key memory, whose address takes the next cycle to work out.
  typedef struct packed {
    logic [2:0] matrix;
    logic [7:0] column;
    chunk_t chunk;
  } key_place_t;

  scalar_command_t command;
  array_op_t op;
  key_place_t key;
  address_t base;
  logic [7:0] offset;
  logic [3:0] row, column;

  assign {row, column} = walk.exchanged ? {a[3:0], b[3:0]} : {b[3:0], a[3:0]};

  always_comb begin
    command = '0;
    op = '0;
    key = '{matrix: walk.matrix, column: 8'(c), chunk: chunk};
    {base, offset} = {walk.address, turn};
    unique case (walk.kind)
      WalkLoadKey: begin
        key.matrix = walk.matrix + 3'(c[0]);
        key.column = a << 1;
        op.write_key = 1'b1;
        op.lanes = lanes_t'(1) << lane;
      end
      WalkCiphertext: command.store_input = 1'b1;
      WalkCoins: begin
        command.store_input = 1'b1;
        {base, offset} = {plaintext_address(item_t'(b)), a};
      end
      WalkMultiply: begin
        offset = a;
        command.from_one = walk.affine && a_ends;
        command.from_memory = !command.from_one;
        command.factor = command.from_one ? FactorOne : walk.factor;
        key = '{matrix: walk.matrix + 3'(c[0]), column: a, chunk: chunk_t'(b)};
        {op.from_key, op.store_side, op.lanes} = '1;
        {op.store_address, op.held_address} = {3{Through}};
        op.add_previous = a != 0;
        op.work_address = '{column: c, chunk: chunk_t'(b)};
        op.write_all = a_ends;
      end
      WalkGet: begin
        {op.add_work, op.report} = '1;
        op.work_address = '{column: c, chunk: chunk};
        op.lanes = lanes_t'(1) << lane;
      end
      WalkPut, WalkPutSquare: begin
        command.from_memory = 1'b1;
        op.shared = {SharedWords{One}};
        {op.store_side, op.write_lanes} = '1;
        {op.store_address, op.held_address} = {3{Through}};
        op.lanes = lanes_t'(1) << lane;
        op.work_address = '{column: 1, chunk: chunk};
        if (walk.kind == WalkPutSquare) begin
          op.work_address.column = 7'(a[3:0]) + (c[0] != walk.exchanged ? 7'(shape_i.s) : '0);
        end
      end
      WalkPutScratch: begin
        command.from_memory = 1'b1;
        op.write_key = 1'b1;
        op.lanes = lanes_t'(1) << lane;
      end
      // After t rotations, place j of a ring has the ring's element (j + t) mod s. So that is the
      // row of the matrix whose element in column j it must find in held word t.
      WalkSpread: begin
        command.from_memory = 1'b1;
        op.store_side = 1'b1;
        op.store_address = row - column + (row < column ? shape_i.s : '0);
        op.lanes = shape_i.ring_starts << column;
      end
      WalkProduct: begin
        command.from_one = 1'b1;
        command.factor = FactorMinusOne;
        {op.store_side, op.lanes, op.store_address} = {1'b1, ~lanes_t'(0), Through};
        key.chunk = chunk_t'(b);
        // The scratch vector came as `side`, so it is the odd column of its pairs.
        if (walk.matrix == MatrixScratch) key.column = 8'd1;
        op.from_key = a == 0;
        op.held_address = {2{held_address_t'(a)}};
        if (walk.subtracts && a_ends) begin
          key.matrix = walk.matrix == MatrixB ? MatrixC : MatrixB;
          op.from_key = 1'b1;
          op.held_address = {2{Through}};
        end
        op.rotate = !op.from_key;
        op.add_previous = a != 0;
        op.work_address = '{column: c, chunk: chunk_t'(b)};
        op.write_all = a_ends;
      end
      WalkRoot: begin
        command.factor = FactorSame;
        command.from_memory = a == 0 && b == 0;
        command.from_product = a == 0 && b != 0;
        command.is_radicand = command.from_memory;
        command.is_root = a == 0 && b + 1'b1 == walk.last_b;
        command.is_check = a == 0 && b == walk.last_b;
      end
      WalkMonomials: begin
        {base, offset} = {plaintext_address(item_t'(a)), b};
        command.from_one = b == 8'(shape_i.n);
        command.from_memory = !command.from_one;
        command.factor = b == 8'(c) ? FactorSame : FactorKept;
        {command.item, command.is_monomial, command.completes_pair} = {item_t'(a), 1'b1, slot_q[0]};
        op.store_side = 1'b1;
        op.store_address = held_address_t'(slot_q);
        op.lanes = lanes_t'(2'b11) << {item_t'(a), 1'b0};
      end
      // The correction comes as x, and is multiplied by one.
      WalkGather: begin
        {command.item, command.corrects} = {walk.item, 1'b1};
        {op.add_work, op.report} = '1;
        {op.held_address, op.addend} = {{SharedWords{HeldZero}}, {SharedWords{One}}};
        op.work_address = work_address_t'(b[7:1]);
        op.lanes = lanes_t'(1) << {walk.item, b[0]};
      end
      default: ;
    endcase
    command.address = base + address_t'(offset);
  end

  array_op_t op_q[0:ScalarDelay];
  key_place_t key_q;
  key_address_t pair;
  logic advanced_q;

  assign pair = key_address_t'(key_q.column[7:1]);

  always_ff @(posedge clk_i) begin
    command_o <= advance ? command : '0;
    // `advance` comes too late to reach all of the operation's bits, so it masks them a cycle on.
    {advanced_q, op_q[0], key_q} <= {advance, op, key};
    op_q[1] <= advanced_q ? op_q[0] : '0;
    for (int age = 2; age <= ScalarDelay; age++) op_q[age] <= op_q[age-1];
    if (advanced_q && (op_q[0].from_key || op_q[0].write_key)) begin
      op_q[1].key_address <= key_base(key_q.matrix) + pair + {pair[8:0], 1'b0} + 10'(key_q.chunk);
      op_q[1].key_half <= key_q.column[0];
    end
  end

  assign op_o = op_q[ScalarDelay];

endmodule
