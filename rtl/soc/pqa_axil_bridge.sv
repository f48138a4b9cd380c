// Puts a core behind 32-bit AXI4-Lite registers, with a FIFO for each stream. api/registers.py
// defines the map, and docs/integrate/soc.md is the manual.
//
// It never holds up the bus: an access that cannot be served has no effect on the streams, gets
// SLVERR and sets `fault`. The FIFOs and word_q carry secrets. They are zeroed as they empty, and
// within FifoDepth + 2 cycles of an abort, a zeroise or a reset.
module pqa_axil_bridge
  import pqa_registers_pkg::*;
#(
    parameter int unsigned CoreId    = 0,
    parameter bit          HasKdi    = 1'b0,
    parameter int unsigned FifoDepth = 16
) (
    input  logic aclk,
    input  logic aresetn,
    output logic irq,

    input  logic [ 7:0] s_axil_awaddr,
    input  logic [ 2:0] s_axil_awprot,
    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [31:0] s_axil_wdata,
    input  logic [ 3:0] s_axil_wstrb,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    output logic [ 1:0] s_axil_bresp,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    input  logic [ 7:0] s_axil_araddr,
    input  logic [ 2:0] s_axil_arprot,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,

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

  if (FifoDepth > 128) begin : g_bad_depth
    $error("FifoDepth must be at most 128, for a level to fit its field");
  end

  localparam int unsigned Pdi = 0, Sdi = 1, Rdi = 2, Kdi = 3;
  localparam int unsigned Pdo = 0, Sdo = 1;
  localparam reg_state_t Events = '{unused_above_fault: '0, default: 1'b1};

  logic write, write_refused, read, read_refused, unused_protection;
  logic [31:0] read_data;

  assign unused_protection = ^{s_axil_awprot, s_axil_arprot};

  pqa_axil_port u_port (
      .write_o(write),
      .write_refused_i(write_refused),
      .read_o(read),
      .read_refused_i(read_refused),
      .read_data_i(read_data),
      .*
  );

  // ---- The FIFOs ----

  logic [63:0] word_q;
  logic [3:0] push_q, in_full, in_last, in_valid, in_ready;
  logic [1:0] pop_q, out_full, out_ends, out_valid, out_ready;
  logic [3:0][63:0] in_data;
  logic [1:0][63:0] out_data;
  logic [3:0][7:0] room;
  logic [1:0][7:0] level;
  logic last_q, clear, status_fire, coins_are_spare, drops_coins_q, unused_coin_last;

  assign clear = !aresetn || abort_o || zeroise_o;
  assign status_fire = pdo_valid_i && pdo_ready_o && pdo_last_i;

  // Without `overlap`, coins belong to one instruction. Those left at its status are dropped, as are
  // those that the host sends before it has read that status.
  pqa_overlap_counter u_overlaps (
      .clk_i(aclk),
      .clear_i(clear),
      .pdi_data_i(pdi_data_o),
      .pdi_last_i(pdi_last_o),
      .pdi_fire_i(pdi_valid_o && pdi_ready_i),
      .status_fire_i(status_fire),
      .coins_are_spare_o(coins_are_spare)
  );

  always_ff @(posedge aclk) if (!out_ends[Pdo]) drops_coins_q <= coins_are_spare;

  for (genvar i = 0; i < (HasKdi ? 4 : 3); i++) begin : g_inlet
    pqa_axil_inlet #(
        .Depth(FifoDepth)
    ) u_inlet (
        .clk_i  (aclk),
        .clear_i(clear || (i == Rdi && status_fire && coins_are_spare)),
        .push_i (push_q[i] && !(i == Rdi && out_ends[Pdo] && drops_coins_q)),
        .data_i (word_q),
        .last_i (i != Rdi && last_q),
        .room_o (room[i]),
        .full_o (in_full[i]),
        .data_o (in_data[i]),
        .last_o (in_last[i]),
        .valid_o(in_valid[i]),
        .ready_i(in_ready[i])
    );
  end

  assign {pdi_data_o, pdi_last_o, pdi_valid_o} = {in_data[Pdi], in_last[Pdi], in_valid[Pdi]};
  assign {sdi_data_o, sdi_last_o, sdi_valid_o} = {in_data[Sdi], in_last[Sdi], in_valid[Sdi]};
  assign {rdi_data_o, unused_coin_last, rdi_valid_o} = {in_data[Rdi], in_last[Rdi], in_valid[Rdi]};
  assign in_ready[Rdi:Pdi] = {rdi_ready_i, sdi_ready_i, pdi_ready_i};

  if (HasKdi) begin : g_kdi
    pqa_axil_pairer u_pairer (
        .clk_i(aclk),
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
  end else begin : g_no_kdi
    logic unused_kdi;
    assign {room[Kdi], in_data[Kdi], in_last[Kdi], in_valid[Kdi], in_ready[Kdi]} = '0;
    assign {kdi_data_o, kdi_last_o, kdi_valid_o} = '0;
    assign in_full[Kdi] = 1'b1;
    assign unused_kdi = ^{push_q[Kdi], in_data[Kdi], in_last[Kdi], in_ready[Kdi]};
  end

  for (genvar i = 0; i < 2; i++) begin : g_outlet
    pqa_axil_outlet #(
        .Depth(FifoDepth)
    ) u_outlet (
        .clk_i  (aclk),
        .clear_i(clear),
        .data_i (i == Pdo ? pdo_data_i : sdo_data_i),
        .last_i (i == Pdo ? pdo_last_i : sdo_last_i),
        .valid_i(i == Pdo ? pdo_valid_i : sdo_valid_i && !out_ends[Pdo]),
        .ready_o(out_ready[i]),
        .level_o(level[i]),
        .full_o (out_full[i]),
        .ends_o (out_ends[i]),
        .data_o (out_data[i]),
        .valid_o(out_valid[i]),
        .pop_i  (pop_q[i])
    );
  end

  // A secret waits until the status before it has been read, so a host never sees two requests' words.
  assign sdo_ready_o = out_ready[Sdo] && !out_ends[Pdo];
  assign pdo_ready_o = out_ready[Pdo];

  // A FIFO zeroes one entry in each cycle without a push, so none is allowed for FifoDepth cycles.
  // The count ends at -1.
  logic [$clog2(FifoDepth):0] wipe_q;
  logic wiping;

  assign wiping = !wipe_q[$clog2(FifoDepth)];

  always_ff @(posedge aclk) begin
    if (clear) wipe_q <= $bits(wipe_q)'(FifoDepth - 1);
    else if (wiping) wipe_q <= wipe_q - 1'b1;
  end

  // ---- Writing ----

  reg_control_t control;
  reg_state_t state, irq_enable_q;
  logic [3:0] target;
  logic writes, sent_q, fault_q, unused_control;

  assign target[Pdi] = s_axil_awaddr inside {RegPdiHigh, RegPdiLast};
  assign target[Sdi] = s_axil_awaddr inside {RegSdiHigh, RegSdiLast};
  assign target[Rdi] = s_axil_awaddr == RegRdiHigh;
  assign target[Kdi] = s_axil_awaddr inside {RegKdiHigh, RegKdiLast};
  assign write_refused = s_axil_wstrb != '1 || !((!wiping && (target & ~in_full) != '0) ||
      s_axil_awaddr inside {RegControl, RegIrqEnable, RegInLow});
  assign writes = aresetn && write && s_axil_wstrb == '1;
  assign control = writes && s_axil_awaddr == RegControl ? s_axil_wdata : '0;
  assign unused_control = ^control.unused_above_clear_fault;

  // A push or pop acts a cycle after its access, which is still before the next one looks.
  always_ff @(posedge aclk) begin
    {abort_o, zeroise_o} <= {control.abort, control.zeroise};
    sent_q <= writes && target != '0;
    push_q <= writes && !wiping ? target & ~in_full : '0;
    last_q <= write && s_axil_awaddr inside {RegPdiLast, RegSdiLast, RegKdiLast};

    word_q[63:32] <= writes && target != '0 ? s_axil_wdata : '0;
    if (clear || sent_q) word_q[31:0] <= '0;
    else if (writes && s_axil_awaddr == RegInLow) word_q[31:0] <= s_axil_wdata;

    if (!aresetn) irq_enable_q <= '0;
    else if (writes && s_axil_awaddr == RegIrqEnable) irq_enable_q <= s_axil_wdata & Events;

    if (!aresetn) fault_q <= 1'b0;
    else if ((write && write_refused) || (read && read_refused)) fault_q <= 1'b1;
    else if (control.abort || control.zeroise || control.clear_fault) fault_q <= 1'b0;

    irq <= aresetn && (state & irq_enable_q) != '0;
  end

  // ---- Reading ----

  assign state = '{
          idle: !busy_i && !wiping && !pdi_valid_o,
          done: out_ends[Pdo],
          blocked: out_full != '0,
          starved: busy_i && ({kdi_ready_i && !kdi_valid_o, in_ready[Rdi:Pdi]} & ~in_valid) != '0,
          fault: fault_q,
          default: '0
      };

  always_comb begin
    read_data = '0;
    read_refused = 1'b0;
    unique case (s_axil_araddr)
      RegId:
      read_data = reg_id_t'{magic: 16'(MapMagic), version: 8'(MapVersion), core: 8'(CoreId)};
      RegConfig: read_data = reg_config_t'{depth: 8'(FifoDepth), has_kdi: HasKdi, default: '0};
      RegState: read_data = state;
      RegIrqEnable: read_data = irq_enable_q;
      RegRoom:
      if (!wiping) begin
        read_data = reg_room_t'{pdi: room[Pdi], sdi: room[Sdi], rdi: room[Rdi], kdi: room[Kdi]};
      end
      RegWaiting:
      read_data = reg_waiting_t'{
          pdo: level[Pdo],
          pdo_ends: out_ends[Pdo],
          sdo: level[Sdo],
          sdo_ends: out_ends[Sdo],
          default: '0
      };
      RegPdoLow: {read_refused, read_data} = {!out_valid[Pdo], out_data[Pdo][31:0]};
      RegPdoHigh: {read_refused, read_data} = {!out_valid[Pdo], out_data[Pdo][63:32]};
      RegSdoLow: {read_refused, read_data} = {!out_valid[Sdo], out_data[Sdo][31:0]};
      RegSdoHigh: {read_refused, read_data} = {!out_valid[Sdo], out_data[Sdo][63:32]};
      default: read_refused = 1'b1;
    endcase
  end

  always_ff @(posedge aclk) begin
    pop_q[Pdo] <= read && s_axil_araddr == RegPdoHigh && out_valid[Pdo];
    pop_q[Sdo] <= read && s_axil_araddr == RegSdoHigh && out_valid[Sdo];
  end

endmodule
