// Gives each new request a context, in rotation, and gathers the units' reports of its progress.
//
// A report shows on the board in the next cycle. Nothing here depends on a secret or on a verdict.
module pqa_mlkem_scoreboard
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth     = MaxDepth,
    parameter int unsigned Reporters = 1
) (
    input logic clk_i,
    input logic halt_i,

    // request_i.slot matters only without own_key. A request that `keeps` takes two contexts, which
    // it finds because the shell runs it alone.
    input  request_t request_i,
    input  logic     start_i,
    output logic     room_o,
    input  logic     leaves_i,   // the oldest request is over, and its memory is zero

    input  report_t [Reporters-1:0] reports_i,
    output scoreboard_t             board_o
);

  localparam context_t LastContext = context_t'(Depth - 1);

  // What the newest request need not wait for.
  request_t newest;
  progress_t given;

  always_comb begin
    newest = board_o.newest_request;
    given = '0;
    given.hash = !newest.expands || (newest.generates && newest.keeps);
    given.z = !newest.expands;
    given.secret_row = !newest.expands;
    for (int unsigned row = 0; row < Columns; row++) begin
      for (int unsigned column = 0; column < Columns; column++) begin
        automatic logic lacked = row > newest.last_column || column > newest.last_column;
        given.entries[row][column] = lacked || !newest.expands;
      end
    end
  end

  context_t next_q;
  request_t request;
  logic [$clog2(MaxDepth):0] in_flight_q;
  // A unit needs its requests two cycles apart, so the load follows its key generation by as much.
  logic [1:0] load_follows_q;
  logic admits;

  assign admits = start_i || load_follows_q[1];

  always_comb begin
    request = request_i;
    if (load_follows_q[1]) begin
      request = '0;
      request.brings_private = 1'b1;
      request.expands = 1'b1;
      request.keeps = 1'b1;
      request.slot = PrivateSlot;
      request.last_column = request_i.last_column;
    end else if (request_i.own_key) begin
      request.slot = slot_of(next_q);
    end
  end

  always_ff @(posedge clk_i) begin
    load_follows_q <= {load_follows_q[0], start_i && request_i.keeps};
    board_o.admits <= admits;
    board_o.newest <= next_q;
    board_o.newest_request <= request;
    if (admits) next_q <= (next_q + 1'b1) & LastContext;
    if (admits != leaves_i) in_flight_q <= admits ? in_flight_q + 1'b1 : in_flight_q - 1'b1;
    room_o <= int'(in_flight_q) < Depth;

    if (halt_i) begin
      load_follows_q <= '0;
      board_o.admits <= 1'b0;
      next_q <= '0;
      in_flight_q <= '0;
    end

    for (int unsigned line = 0; line < MaxDepth; line++) begin
      automatic progress_t progress = board_o.progress[line];
      for (int unsigned unit = 0; unit < Reporters; unit++) begin
        if (reports_i[unit].owner == context_t'(line)) progress |= reports_i[unit].stored;
      end
      board_o.progress[line] <= progress;
      if (board_o.admits && board_o.newest == context_t'(line)) begin
        board_o.requests[line] <= newest;
        board_o.progress[line] <= given;
      end
      if (halt_i || line >= Depth) begin
        board_o.requests[line] <= '0;
        board_o.progress[line] <= '0;
      end
    end
  end

  pqa_assert u_context_is_free (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!admits || int'(in_flight_q) < Depth)
  );

  pqa_assert u_leaver_is_in_flight (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!leaves_i || in_flight_q != '0)
  );

endmodule
