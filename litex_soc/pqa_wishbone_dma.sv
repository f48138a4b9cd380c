// Moves a core's streams to and from memory, as a 32-bit Wishbone master. host/driver/direct.c
// drives it, and docs/integrate/litex.md has the registers.
//
// It knows nothing of the protocol. Each stream has a queue of pieces: an address and a length in
// bytes, which fill whole 64-bit words. It touches no byte outside a piece, so no answer can write
// beyond a buffer. A burst moves only what its FIFO can take or give, so it never waits on the bus.
//
// The FIFOs and low_q carry secrets. They are zeroed as they empty, and by every stop.
module pqa_wishbone_dma #(
    parameter bit HasKdi = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic        reg_cyc_i,
    input  logic        reg_stb_i,
    input  logic        reg_we_i,
    input  logic [ 5:0] reg_adr_i,
    input  logic [31:0] reg_dat_i,
    output logic [31:0] reg_dat_o,
    output logic        reg_ack_o,

    output logic        mem_cyc_o,
    output logic        mem_we_o,
    output logic [29:0] mem_adr_o,
    output logic [ 3:0] mem_sel_o,
    output logic [ 2:0] mem_cti_o,
    output logic [31:0] mem_dat_o,
    input  logic [31:0] mem_dat_i,
    input  logic        mem_ack_i,
    input  logic        mem_err_i,

    output logic         abort_o,
    output logic         zeroise_o,
    input  logic         busy_i,
    output logic [ 63:0] pdi_data_o,
    output logic         pdi_last_o,
    output logic         pdi_valid_o,
    input  logic         pdi_ready_i,
    output logic [ 63:0] sdi_data_o,
    output logic         sdi_last_o,
    output logic         sdi_valid_o,
    input  logic         sdi_ready_i,
    output logic [ 63:0] rdi_data_o,
    output logic         rdi_valid_o,
    input  logic         rdi_ready_i,
    output logic [127:0] kdi_data_o,
    output logic         kdi_last_o,
    output logic         kdi_valid_o,
    input  logic         kdi_ready_i,
    input  logic [ 63:0] pdo_data_i,
    input  logic         pdo_last_i,
    input  logic         pdo_valid_i,
    output logic         pdo_ready_o,
    input  logic [ 63:0] sdo_data_i,
    input  logic         sdo_last_i,
    input  logic         sdo_valid_i,
    output logic         sdo_ready_o
);

  localparam int unsigned Pdi = 0, Sdi = 1, Rdi = 2, Kdi = 3, Pdo = 4, Sdo = 5, Streams = 6;
  localparam int unsigned FifoDepth = 16, QueueDepth = 8;
  localparam logic [5:0] RegId = 0, RegControl = 2, RegState = 3, RegAddress = 4, RegPiece = 8;
  localparam logic [31:0] Id = 32'h5044_0100;
  localparam logic [2:0] BurstGoesOn = 3'b010, BurstEnds = 3'b111;

  typedef struct packed {
    logic        last;     // it ends its packet
    logic [29:0] address;  // in 32-bit words
    logic [23:0] length;
  } piece_t;

  logic writes, clear, stopping_q, fault_q, answered_q;
  logic [29:0] next_address_q;

  assign writes = reg_cyc_i && reg_stb_i && reg_we_i && !reg_ack_o;

  // ---- The burst in progress ----

  logic loading_q, active_q, high_q, ends_packet_q, beat, ends_piece, ends_word, ends_burst;
  logic [2:0] stream_q;
  logic [23:0] left_q;  // the piece's bytes, from this beat on
  logic [7:0] words_q;  // that the FIFO can still take or give
  logic [31:0] low_q, read_data;
  logic [Streams-1:0] moves_word;

  assign beat = active_q && mem_ack_i && !mem_err_i;
  assign ends_piece = left_q <= 4;
  assign ends_word = high_q || ends_piece;
  assign ends_burst = ends_piece || (high_q && words_q == 1);
  assign moves_word = Streams'(beat && ends_word) << stream_q;

  // ---- A queue of pieces and a FIFO for each stream ----

  piece_t [Streams-1:0] pieces;
  logic [Streams-1:0][20:0] words_moved;  // of the piece
  logic [Streams-1:0][7:0] words;
  logic [Streams-1:0] adds_piece, takes_piece, has_piece, can_move;
  logic [Kdi:Pdi][63:0] in_data;
  logic [Kdi:Pdi] in_last, in_valid, in_ready;
  logic [Sdo:Pdo][63:0] out_data;
  logic [Sdo:Pdo] out_valid, out_ready, out_ends;
  logic unused_coin_last;

  for (genvar i = 0; i < Streams; i++) begin : g_stream
    assign adds_piece[i] = writes && reg_adr_i == RegPiece + 6'(i);
    // Coins that are left over stay where they are.
    assign can_move[i] = has_piece[i] && words[i] != 0 && (i >= Pdo || !answered_q);

    if (i == Kdi && !HasKdi) begin : g_absent
      logic unused_ready;

      assign {pieces[i], words_moved[i], words[i], takes_piece[i], has_piece[i]} = '0;
      assign {in_data[i], in_last[i], in_valid[i]} = '0;
      assign unused_ready = in_ready[i];
    end else begin : g_present
      logic [$clog2(QueueDepth):0] queued;
      logic [20:0] moved_q;
      logic unused_full;

      assign takes_piece[i] = !queued[$clog2(QueueDepth)] && reg_dat_i[23:0] != 0;
      assign words_moved[i] = moved_q;

      pqa_fifo #(
          .Width($bits(piece_t)),
          .Depth(QueueDepth)
      ) u_queue (
          .clk_i,
          .rst_i  (1'b0),
          .clear_i(clear),
          .push_i (adds_piece[i] && takes_piece[i]),
          .data_i ({reg_dat_i[31], next_address_q, reg_dat_i[23:0]}),
          .level_o(queued),
          .data_o (pieces[i]),
          .valid_o(has_piece[i]),
          .ready_i(moves_word[i] && ends_piece)
      );

      always_ff @(posedge clk_i) begin
        if (clear) moved_q <= '0;
        else if (moves_word[i]) moved_q <= ends_piece ? '0 : moved_q + 1'b1;
      end

      if (i < Pdo) begin : g_input
        pqa_axil_inlet #(
            .Depth(FifoDepth)
        ) u_inlet (
            .clk_i,
            .clear_i(clear),
            .push_i (moves_word[i]),
            .data_i (high_q ? {read_data, low_q} : 64'(read_data)),
            .last_i (ends_piece && ends_packet_q),
            .room_o (words[i]),
            .full_o (unused_full),
            .data_o (in_data[i]),
            .last_o (in_last[i]),
            .valid_o(in_valid[i]),
            .ready_i(in_ready[i])
        );
      end else begin : g_output
        pqa_axil_outlet #(
            .Depth(FifoDepth)
        ) u_outlet (
            .clk_i,
            .clear_i(clear),
            .data_i (i == Pdo ? pdo_data_i : sdo_data_i),
            .last_i (i == Pdo ? pdo_last_i : sdo_last_i),
            .valid_i(i == Pdo ? pdo_valid_i : sdo_valid_i),
            .ready_o(out_ready[i]),
            .level_o(words[i]),
            .full_o (unused_full),
            .ends_o (out_ends[i]),
            .data_o (out_data[i]),
            .valid_o(out_valid[i]),
            .pop_i  (moves_word[i])
        );
      end
    end
  end

  assign {pdi_data_o, pdi_last_o, pdi_valid_o} = {in_data[Pdi], in_last[Pdi], in_valid[Pdi]};
  assign {sdi_data_o, sdi_last_o, sdi_valid_o} = {in_data[Sdi], in_last[Sdi], in_valid[Sdi]};
  assign {rdi_data_o, unused_coin_last, rdi_valid_o} = {in_data[Rdi], in_last[Rdi], in_valid[Rdi]};
  assign in_ready[Rdi:Pdi] = {rdi_ready_i, sdi_ready_i, pdi_ready_i};
  assign {sdo_ready_o, pdo_ready_o} = out_ready;

  // Without kdi its inputs are constant, and synthesis removes it.
  pqa_axil_pairer u_pairer (
      .clk_i,
      .clear_i(clear),
      .in_data_i(in_data[Kdi]),
      .in_last_i(in_last[Kdi]),
      .in_valid_i(in_valid[Kdi]),
      .in_ready_o(in_ready[Kdi]),
      .out_data_o(kdi_data_o),
      .out_last_o(kdi_last_o),
      .out_valid_o(kdi_valid_o),
      .out_ready_i(kdi_ready_i)
  );

  // ---- The master ----

  logic [63:0] out_word;

  assign out_word = active_q && mem_we_o ? out_data[stream_q==3'(Sdo)?Sdo : Pdo] : '0;
  assign mem_cyc_o = active_q;
  assign mem_we_o = stream_q >= 3'(Pdo);
  assign mem_sel_o = {left_q > 3, left_q > 2, left_q > 1, 1'b1};
  assign mem_cti_o = ends_burst ? BurstEnds : BurstGoesOn;
  assign mem_dat_o = high_q ? out_word[63:32] : out_word[31:0];

  always_comb begin
    for (int i = 0; i < 4; i++) read_data[8*i+:8] = mem_sel_o[i] ? mem_dat_i[8*i+:8] : '0;
  end

  // A stream is chosen only while it can move, so a fixed order starves none that the core needs.
  always_ff @(posedge clk_i) begin
    if (clear) begin
      {loading_q, active_q, stream_q, low_q} <= '0;
    end else if (loading_q) begin
      mem_adr_o <= pieces[stream_q].address + 30'({words_moved[stream_q], 1'b0});
      left_q <= pieces[stream_q].length - {words_moved[stream_q], 3'b0};
      ends_packet_q <= pieces[stream_q].last;
      words_q <= words[stream_q];
      {loading_q, active_q, high_q} <= 3'b010;
    end else if (!active_q) begin
      for (int i = 0; i < Streams; i++) if (can_move[i]) stream_q <= 3'(i);
      loading_q <= can_move != '0 && !fault_q;
    end else if (beat) begin
      mem_adr_o <= mem_adr_o + 1'b1;
      left_q <= left_q - 24'd4;
      words_q <= words_q - 8'(high_q);
      high_q <= !high_q;
      low_q <= ends_word || mem_we_o ? '0 : read_data;
      active_q <= !ends_burst;
    end else if (mem_err_i) begin
      active_q <= 1'b0;
    end
  end

  // ---- The registers ----

  // A FIFO zeroes one entry in each cycle without a push. The count ends at -1.
  logic [$clog2(FifoDepth):0] wipe_q;
  logic wiping, idle, done, overrun, unused_secret_end;

  // A stop lets the burst end first. The core is held meanwhile, or it would run what is left.
  assign clear = rst_i || (stopping_q && !active_q);
  assign wiping = !wipe_q[$clog2(FifoDepth)];
  assign idle = !busy_i && !stopping_q && !wiping;
  assign done = answered_q && !out_valid[Sdo];
  assign overrun = (out_valid & ~has_piece[Sdo:Pdo]) != '0;
  assign unused_secret_end = out_ends[Sdo];

  always_ff @(posedge clk_i) begin
    if (clear) begin
      {stopping_q, zeroise_o, abort_o, fault_q, answered_q} <= '0;
      wipe_q <= $bits(wipe_q)'(FifoDepth - 1);
    end else begin
      if (wiping) wipe_q <= wipe_q - 1'b1;
      if ((adds_piece & ~takes_piece) != '0 || (active_q && mem_err_i)) fault_q <= 1'b1;
      if (moves_word[Pdo] && out_ends[Pdo] && words[Pdo] == 1) answered_q <= 1'b1;
    end
    if (!rst_i && writes && reg_adr_i == RegControl) begin
      if (reg_dat_i[0]) abort_o <= 1'b1;
      if (reg_dat_i[1]) zeroise_o <= 1'b1;
      if (reg_dat_i[2:0] != '0) stopping_q <= 1'b1;
    end
    if (writes && reg_adr_i == RegAddress) next_address_q <= reg_dat_i[31:2];

    reg_ack_o <= !rst_i && reg_cyc_i && reg_stb_i && !reg_ack_o;
    reg_dat_o <= reg_adr_i == RegId ? Id :
        reg_adr_i == RegState ? 32'({fault_q, 1'b0, overrun, done, idle}) : '0;
  end

endmodule
