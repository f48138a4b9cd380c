// Turns a loop nest (loop_e) into one scalar command and one array operation a cycle.
//
// The operation follows its command by ScalarDelay cycles, so that the command's data can be joined
// to it. A loop waits only for input, for a monomial's slot, or, between the columns of the linear
// system, for the solver. In every other cycle of a loop it is the solver that waits.
module pqa_smes_loop_unit
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  shape_t shape_i,
    input  logic   start_i,
    input  loop_t  loop_i,
    output logic   busy_o,

    // The unpacker.
    output logic want_o,
    output logic want_two_o,
    output logic draws_o,
    input  logic available_i,

    // The key streamer's four slots for monomials.
    input  logic slot_free_i,
    output logic slot_claimed_o,

    // The turn at the array, whose operation comes IssueDelay cycles later.
    output logic claims_o,
    input  logic solver_wants_i,

    output scalar_command_t command_o,
    output array_op_t       op_o
);

  // verilator lint_off UNUSEDSIGNAL
  loop_t loop;
  // verilator lint_on UNUSEDSIGNAL
  logic [7:0] a, b, turn;
  column_t c;
  row_t row;
  logic a_begins, a_ends, b_ends, running, advance;

  pqa_smes_loop_counter u_counter (
      .clk_i,
      .clear_i,
      .start_i,
      .loop_i,
      .advance_i(advance),
      .running_o(running),
      .busy_o,
      .loop_o(loop),
      .a_o(a),
      .b_o(b),
      .c_o(c),
      .a_begins_o(a_begins),
      .a_ends_o(a_ends),
      .b_ends_o(b_ends),
      .turn_o(turn),
      .row_o(row)
  );

  column_t equation, left, right, fetched;
  logic fetching, fetches_image;

  pqa_smes_keygen_counter u_keygen_counter (
      .clk_i,
      .s_i(shape_i.s),
      .n_i(shape_i.n),
      .start_i(start_i || clear_i),
      .running_i(running),
      .a_is_odd_i(a[0]),
      .a_ends_i(a_ends),
      .b_ends_i(b_ends),
      .equation_o(equation),
      .left_o(left),
      .right_o(right),
      .fetching_o(fetching),
      .fetches_image_o(fetches_image),
      .fetched_o(fetched)
  );

  // Decoded as the loop starts, which keeps them off the paths to the handshakes.
  logic reads_input_q, reads_pairs_q, makes_monomials_q, uses_array_q, needs_slot_q, yields;
  logic [1:0] slot_q;

  always_ff @(posedge clk_i) begin
    if (slot_claimed_o) needs_slot_q <= 1'b0;
    if (advance && a_ends) begin
      needs_slot_q <= makes_monomials_q;
      slot_q <= slot_q + 2'd1;
    end
    if (start_i) begin
      reads_input_q <= loop_i.kind inside {LoopLoadPairs, LoopLoad, LoopCoins};
      reads_pairs_q <= loop_i.kind == LoopLoadPairs;
      {makes_monomials_q, needs_slot_q} <= {2{loop_i.kind == LoopMonomials}};
      uses_array_q <= loop_i.kind != LoopRoot;
      slot_q <= '0;
    end
    if (clear_i) begin
      {reads_input_q, reads_pairs_q, makes_monomials_q, uses_array_q, needs_slot_q, slot_q} <= '0;
    end
  end

  assign yields = loop.subtracts && a_begins;
  assign claims_o = running && uses_array_q && !yields;
  assign advance = running && (!reads_input_q || available_i) && (!needs_slot_q || slot_free_i) &&
      !(yields && solver_wants_i);
  assign slot_claimed_o = running && needs_slot_q && slot_free_i;
  assign want_o = running && reads_input_q;
  assign want_two_o = reads_pairs_q && !(a_ends && loop.odd_rows);
  assign draws_o = loop.draws;

  // How far a cell lies from its matrix's corner.
  typedef struct packed {
    chunk_t  shelves;
    column_t columns;
  } offset_t;

  // The parts of an operation that take some more cycles to work out.
  typedef struct packed {
    offset_t key, work, target;
    logic other_key;  // the corner is that of the loop's second matrix in the key memory
    logic writes;
    logic one_lane, ring_lanes, item_lanes, all_lanes;
    lane_t lane;
  } draft_t;

  localparam element_t [SharedWords-1:0] Ones = {SharedWords{One}};

  scalar_command_t command;
  array_op_t op;
  draft_t draft;
  address_t base;
  logic [7:0] index;
  logic [3:0] spread_row, spread_column;
  logic is_constant_q;

  assign spread_row = loop.exchanged ? a[3:0] : b[3:0];
  assign spread_column = loop.exchanged ? b[3:0] : a[3:0];

  // LoopAffine never waits, so this is its turn n.
  always_ff @(posedge clk_i) is_constant_q <= running && a == 8'(7'(shape_i.n - 1'b1));

  always_comb begin
    command = '0;
    op = '0;
    draft = '0;
    draft.key = '{shelves: row.chunk, columns: a};
    draft.work = draft.key;
    draft.target = draft.key;
    draft.lane = row.lane;
    base = loop.address;
    index = turn;
    unique case (loop.kind)
      LoopLoadPairs: begin
        command.factor = FactorInput;
        command.to_sum = loop.sums && !a_ends;
        command.sum_to_side = loop.sums && a_ends;
        op.shared = Ones;
        op.write_pair = 1'b1;
        draft.target.columns = a << 1;
        draft.one_lane = 1'b1;
      end
      LoopLoad: begin
        command.factor = FactorInput;
        op.shared = Ones;
        draft.target.columns = a | c;
        {draft.writes, draft.one_lane} = '1;
      end
      LoopCoins: begin
        command.store_input = 1'b1;
        base = plaintext_address(item_t'(b));
        index = a;
      end
      LoopMultiply: begin
        index = a;
        {command.from_memory, command.to_addend} = '1;
        command.factor = loop.scaled ? FactorRoot : FactorOne;
        {op.from_key, op.everywhere} = '1;
        op.add_previous = !a_begins;
        op.blank = loop.erases && !a_ends;
        draft.target.columns = a_ends ? '0 : a + 1'b1;
        draft.writes = a_ends || loop.erases;
      end
      // By Winograd's identity, k u + k' u' = (k + u') (k' + u) - k k' - u u'. The row's sum of all
      // k k' lies beside its constant. The last term adds the sum of all u u', and takes both away.
      LoopAffine: begin
        index = a << 1;
        {op.from_key, op.everywhere} = '1;
        op.add_previous = !a_begins;
        draft.key.columns = a_ends ? {shape_i.n, 1'b1} : a << 1;
        draft.target = '{shelves: '0, columns: b};
        draft.writes = a_ends;
        if (a_ends) begin
          command.sum_to_shared = 1'b1;
          op.addend = ~Ones;
        end else if (is_constant_q) begin
          if (loop.constant) op.addend = Ones;
        end else begin
          {command.from_memory, command.to_sum, op.from_pair} = '1;
          command.factor = FactorOdd;
        end

        {op.peek, op.report, draft.one_lane} = {3{loop.fetches && fetching && !a_ends}};
        if (fetches_image) begin
          draft.work = '{shelves: '0, columns: fetched};
          draft.lane = loop.image_lane;
        end else begin
          draft.work.shelves = chunk_t'(ShelfCoefficients - ShelfCentral);
          draft.work.columns = (loop.target.column ^ 8'(OddCoefficients)) | 8'(fetched[7:5]);
          draft.lane = fetched[4:0];
        end
      end
      LoopGet, LoopCopy: begin
        op.from_key = loop.key.used;
        op.add_work = loop.work.used;
        op.addend   = loop.negative ? ~Ones : Ones;
        if (loop.flat) draft.work = '{shelves: '0, columns: 8'(row.chunk)};
        if (loop.kind == LoopGet) {op.report, draft.one_lane} = '1;
        else {draft.writes, op.everywhere} = '1;
      end
      LoopPut: begin
        {command.from_memory, command.to_addend} = '1;
        op.shared = Ones;
        draft.target.columns = 8'(a[3:0]) + (c[0] != loop.exchanged ? 8'(shape_i.s) : '0);
        {draft.writes, draft.one_lane} = '1;
      end
      // After t rotations, place j of a ring has the ring's element (j + t) mod s. So that is the
      // row of the matrix whose element in column j it must find in held word t.
      LoopSpread: begin
        {command.from_memory, command.to_side, op.store_side, draft.ring_lanes} = '1;
        op.store_address = spread_row - spread_column +
            (spread_row < spread_column ? shape_i.s : '0);
        draft.lane = lane_t'(spread_column);
      end
      LoopProduct: begin
        draft.other_key = loop.subtracts && a_ends;
        op.from_key = a_begins || draft.other_key;
        op.rotate = !op.from_key;
        op.from_held = !draft.other_key;
        op.held_address = {SharedWords{held_address_t'(a)}};
        if (draft.other_key) op.addend = ~Ones;
        op.add_previous = !a_begins;
        op.everywhere = 1'b1;
        draft.key.columns = c;
        draft.target.columns = c;
        draft.writes = a_ends;
      end
      LoopRoot: begin
        command.factor = FactorSame;
        command.from_memory = a_begins && b == 0;
        command.from_product = a_begins && b != 0;
        command.is_radicand = command.from_memory;
        command.is_root = a_begins && b + 1'b1 == loop.last_b;
        command.is_check = a_begins && b_ends;
      end
      LoopEraseHeld: begin
        {op.store_side, draft.all_lanes} = '1;
        op.store_address = held_address_t'(a);
      end
      // The coefficient of z_i z_j in a product of two affine forms is a_i b_j + b_i a_j. A lane
      // has one j, so the terms in i are the scalars.
      LoopCentral: begin
        {command.from_memory, command.to_addend} = '1;
        base = address_t'(TermsBase) | (a[0] ? address_t'(RightTerms) : '0);
        index = a[0] ? right : left;
        {op.from_key, op.everywhere} = '1;
        op.add_previous = !a_begins;
        draft.other_key = a[0];
        draft.key.columns = a[0] ? left : right;
        draft.target = '{shelves: '0, columns: equation};
        draft.writes = a_ends;
      end
      LoopMonomials: begin
        base = plaintext_address(item_t'(a));
        index = b;
        command.from_one = b_ends;
        command.from_memory = !b_ends;
        command.factor = b == c ? FactorSame : FactorKept;
        command.item = item_t'(a);
        command.completes_pair = slot_q[0];
        {command.is_monomial, command.to_side, op.store_side, draft.item_lanes} = '1;
        op.store_address = held_address_t'(slot_q);
        draft.lane = {item_t'(a), 1'b0};
      end
      // The correction comes as `shared`, and is multiplied by one.
      LoopGather: begin
        command.item = loop.item;
        {command.corrects, op.add_work, op.report, draft.one_lane} = '1;
        op.addend = Ones;
        draft.work = '{shelves: '0, columns: b >> 1};
        draft.lane = {loop.item, b[0]};
      end
      default: ;
    endcase
    command.address = base + address_t'(index);
  end

  function automatic corner_t moved(corner_t corner, offset_t offset);
    return '{corner.used, corner.shelf + shelf_t'(offset.shelves), corner.column + offset.columns};
  endfunction

  array_op_t op_q[0:ScalarDelay];
  draft_t draft_q;
  corner_t key_corner;
  // verilator lint_off UNUSEDSIGNAL
  corner_t key_q, work_q, target_q;
  // verilator lint_on UNUSEDSIGNAL
  logic advanced_q;

  always_comb begin
    key_corner = loop.key;
    if (draft_q.other_key && loop.subtracts) key_corner.column ^= 8'(ColumnC);
    if (draft_q.other_key && !loop.subtracts) key_corner.shelf = shelf_t'(ShelfU);
  end

  always_ff @(posedge clk_i) begin
    command_o <= advance ? command : '0;
    advanced_q <= advance;
    op_q[0] <= op;
    draft_q <= draft;

    // `advance` comes too late to reach all of the operation's bits, so it masks them a cycle on.
    op_q[1] <= op_q[0];
    op_q[1].write_key <= draft_q.writes && loop.target.used;
    op_q[1].write_work <= draft_q.writes && !loop.target.used;
    op_q[1].lanes <= draft_q.one_lane ? lanes_t'(1) << draft_q.lane :
                     draft_q.item_lanes ? lanes_t'(2'b11) << {draft_q.lane[4:1], 1'b0} :
                     draft_q.ring_lanes ? shape_i.ring_starts << draft_q.lane[3:0] :
                     {Lanes{draft_q.all_lanes}};
    if (!advanced_q) op_q[1] <= '0;
    key_q <= moved(key_corner, draft_q.key);
    work_q <= moved(loop.work, draft_q.work);
    target_q <= moved(loop.target, draft_q.target);

    for (int age = 2; age <= ScalarDelay; age++) op_q[age] <= op_q[age-1];
    if (op_q[1].from_key) op_q[2].x_cell <= cell_at(1'b1, key_q.shelf, key_q.column);
    if (op_q[1].add_work || op_q[1].peek) begin
      op_q[2].z_cell <= cell_at(1'b0, work_q.shelf, work_q.column);
    end
    if (op_q[1].write_work || op_q[1].write_key || op_q[1].write_pair) begin
      op_q[2].target <= cell_at(target_q.used, target_q.shelf, target_q.column);
    end
  end

  assign op_o = op_q[ScalarDelay];

  pqa_assert every_fetch_fits_its_loop (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(loop.fetches && running && a_ends && b_ends && fetching))
  );

endmodule
