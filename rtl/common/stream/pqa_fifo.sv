// A FIFO in LUT RAM with a registered output. A word pushed into an empty FIFO is offered in the
// next cycle. The user must not push while level_o is Depth.
//
// It may carry secrets: data_o is zero unless valid_o, and each cycle without a push zeroes one
// spent entry. clear_i empties it at once, and Depth such cycles later no trace is left.
module pqa_fifo #(
    parameter int unsigned Width = 64,
    parameter int unsigned Depth = 16
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic                   push_i,
    input  logic [      Width-1:0] data_i,
    output logic [$clog2(Depth):0] level_o,

    output logic [Width-1:0] data_o,
    output logic             valid_o,
    input  logic             ready_i
);

  localparam int unsigned AddressWidth = $clog2(Depth);
  typedef logic [AddressWidth:0] pointer_t;

  if (Depth < 2 || Depth != 2 ** AddressWidth) begin : g_bad_depth
    $error("Depth must be a power of two, at least 2");
  end

  // Entries from scrub_q up to read_q are spent, those from there up to write_q wait, and the rest
  // are zero. The pointers' extra bit tells a whole lap from none.
  (* ram_style = "distributed" *) logic [Width-1:0] entries_q[Depth];
  pointer_t scrub_q, read_q, write_q;

  logic [Width-1:0] write_data;
  logic [AddressWidth-1:0] write_address;
  logic any_spent, any_waiting, overwrites_spent, out_free;

  assign any_spent = scrub_q != read_q;
  assign any_waiting = level_o > 1;
  assign overwrites_spent = (write_q ^ scrub_q) == pointer_t'(Depth);
  assign out_free = !valid_o || ready_i;

  // A word that goes straight to the output is written too, which keeps ready_i off the RAM's pins.
  assign write_data = push_i ? data_i : '0;
  assign write_address = AddressWidth'(push_i ? write_q : scrub_q);

  always_ff @(posedge clk_i) begin
    if (push_i || any_spent) entries_q[write_address] <= write_data;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) begin
      scrub_q <= '0;
      read_q  <= pointer_t'(Depth);
      write_q <= pointer_t'(Depth);
      level_o <= '0;
      valid_o <= 1'b0;
      data_o  <= '0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (push_i ? overwrites_spent : any_spent) scrub_q <= scrub_q + 1'b1;
      if (push_i != (valid_o && ready_i)) level_o <= push_i ? level_o + 1'b1 : level_o - 1'b1;
      if (out_free) begin
        valid_o <= any_waiting || push_i;
        data_o  <= any_waiting ? entries_q[AddressWidth'(read_q)] : write_data;
        if (any_waiting || push_i) read_q <= read_q + 1'b1;
      end
    end
  end

endmodule
