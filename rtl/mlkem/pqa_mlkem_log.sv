// The log: 512 words that hold an instruction's byte strings, in the order in which they are made.
//
// Words are written at a cursor, and filled_o tells the readers how far they may read. That is all
// the bookkeeping that they need to follow a writer closely. The program lets one unit write at a time.
//
// In SeekCheck, words are compared with those at the cursor instead, through port 1. Whether any
// differed is secret in a decapsulation, and nothing here depends on it.
module pqa_mlkem_log
  import pqa_mlkem_pkg::*;
(
    input logic     clk_i,
    input logic     clear_i,
    input logic     sweep_i,
    input logic     sweep_writes_i,
    input address_t sweep_address_i,

    input  logic       seek_i,
    input  seek_e      seek_mode_i,
    input  logic       erase_i,      // zero a range, in the cycles that have no other write
    input  address_t   address_i,
    input  logic [8:0] words_i,
    output logic       erasing_o,

    input  log_write_t write_i,
    output logic       writing_o,
    output address_t   filled_o,
    output logic       differs_o,

    // The data comes LogLatency cycles after the address.
    input  address_t [1:0] read_address_i,
    output word_t    [1:0] read_data_o
);

  log_write_t in_q;
  address_t cursor_q, place, erased_q, write_address_q;
  word_t write_data_q;
  logic [8:0] left_q;
  logic appending_q, checking_q, write_q, stores, checks, erases;

  assign place  = cursor_q + address_t'(in_q.ahead);
  assign stores = in_q.valid && !checking_q;
  assign checks = in_q.valid && checking_q;
  assign erases = erasing_o && !stores;

  always_ff @(posedge clk_i) begin
    in_q <= write_i;
    if (seek_i) begin
      cursor_q <= address_i;
      {appending_q, checking_q} <= {seek_mode_i == SeekAppend, seek_mode_i == SeekCheck};
    end else if (in_q.advances) begin
      cursor_q <= place + 1'b1;
    end
    if (appending_q) filled_o <= cursor_q;

    if (erase_i) {erasing_o, erased_q, left_q} <= {1'b1, address_i, words_i};
    else if (erases) {erasing_o, erased_q, left_q} <= {left_q != 1, erased_q + 1'b1, left_q - 1'b1};

    write_q <= sweep_i ? sweep_writes_i : stores || erases;
    write_address_q <= sweep_i ? sweep_address_i : stores ? place : erased_q;
    write_data_q <= sweep_i || checking_q ? '0 : in_q.data;

    if (clear_i) begin
      {cursor_q, appending_q, checking_q} <= {address_t'(LogStart), 2'b10};
      {erasing_o, erased_q, left_q} <= '0;
    end
  end

  for (genvar port = 0; port < 2; port++) begin : g_port
    address_t address_q;
    word_t data;

    always_ff @(posedge clk_i) begin
      address_q <= port == 1 && checks ? place : read_address_i[port];
      read_data_o[port] <= data;
    end

    pqa_ram #(
        .Width(64)
    ) u_memory (
        .clk_i,
        .write_i        (write_q),
        .write_address_i(write_address_q),
        .write_data_i   (write_data_q),
        .read_address_i (address_q),
        .read_data_o    (data)
    );
  end

  word_t [LogLatency:1] checked_q;
  logic [LogLatency+1:1] checks_q;
  logic [7:0] byte_differs_q;

  always_ff @(posedge clk_i) begin
    checked_q <= {checked_q[LogLatency-1:1], in_q.data};
    checks_q  <= {checks_q[LogLatency:1], checks};
    for (int n = 0; n < 8; n++) begin
      byte_differs_q[n] <= checked_q[LogLatency][8*n+:8] != read_data_o[1][8*n+:8];
    end
    differs_o <= !clear_i && (differs_o || (checks_q[LogLatency+1] && byte_differs_q != '0));
    writing_o <= write_i.valid || in_q.valid || checks_q != '0;
  end

endmodule
