// Joins a core's streams to AXI4-Stream. It adds no cycle.
//
// The two handshakes differ only at an abort or zeroise, where a core drops its packets half way
// and AXI4-Stream has no way to. So after one, until every packet has ended:
// - the input packets of the instruction that was cut short are read to TLAST and discarded;
// - an output packet that had begun is closed by a beat of zeros with TLAST and TUSER.
module pqa_axis_bridge
  import pqa_protocol_pkg::*;
#(
    parameter bit HasKdi = 1'b0
) (
    input  logic aclk,
    input  logic aresetn,
    input  logic abort_req,
    input  logic zeroise_req,
    output logic busy,

    input  logic [ 63:0] s_axis_pdi_tdata,
    input  logic         s_axis_pdi_tlast,
    input  logic         s_axis_pdi_tvalid,
    output logic         s_axis_pdi_tready,
    input  logic [ 63:0] s_axis_sdi_tdata,
    input  logic         s_axis_sdi_tlast,
    input  logic         s_axis_sdi_tvalid,
    output logic         s_axis_sdi_tready,
    input  logic [ 63:0] s_axis_rdi_tdata,
    input  logic         s_axis_rdi_tvalid,
    output logic         s_axis_rdi_tready,
    input  logic [127:0] s_axis_kdi_tdata,
    input  logic         s_axis_kdi_tlast,
    input  logic         s_axis_kdi_tvalid,
    output logic         s_axis_kdi_tready,
    output logic [ 63:0] m_axis_pdo_tdata,
    output logic         m_axis_pdo_tlast,
    output logic         m_axis_pdo_tuser,
    output logic         m_axis_pdo_tvalid,
    input  logic         m_axis_pdo_tready,
    output logic [ 63:0] m_axis_sdo_tdata,
    output logic         m_axis_sdo_tlast,
    output logic         m_axis_sdo_tuser,
    output logic         m_axis_sdo_tvalid,
    input  logic         m_axis_sdo_tready,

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

  typedef struct packed {logic pdi, sdi, kdi;} packets_t;

  // An input packet is open from the instruction word that announces it.
  packets_t opens, ends, open_q;
  logic closing_q, instruction_fire, pdo_open, sdo_open;
  // Only its flags say which packets follow.
  // verilator lint_off UNUSEDSIGNAL
  instruction_t instruction;
  // verilator lint_on UNUSEDSIGNAL

  assign instruction = s_axis_pdi_tdata;
  assign instruction_fire = s_axis_pdi_tvalid && s_axis_pdi_tready && !open_q.pdi;
  assign opens = '{
          pdi: instruction_fire,
          sdi: instruction_fire && instruction.has_sdi,
          kdi: instruction_fire && instruction.has_kdi && HasKdi
      };
  assign ends = '{
          pdi: s_axis_pdi_tvalid && s_axis_pdi_tready && s_axis_pdi_tlast,
          sdi: s_axis_sdi_tvalid && s_axis_sdi_tready && s_axis_sdi_tlast,
          kdi: s_axis_kdi_tvalid && s_axis_kdi_tready && s_axis_kdi_tlast
      };

  always_ff @(posedge aclk) begin
    if (!aresetn) begin
      open_q <= '0;
      closing_q <= 1'b0;
    end else begin
      open_q <= (open_q | opens) & ~ends;
      closing_q <= abort_req || zeroise_req || (closing_q && {open_q, pdo_open, sdo_open} != '0);
    end
  end

  assign {abort_o, zeroise_o} = {abort_req, zeroise_req};
  assign busy = busy_i || closing_q;

  assign {pdi_data_o, pdi_last_o} = {s_axis_pdi_tdata, s_axis_pdi_tlast};
  assign pdi_valid_o = s_axis_pdi_tvalid && !closing_q;
  assign s_axis_pdi_tready = closing_q ? open_q.pdi : pdi_ready_i;

  assign {sdi_data_o, sdi_last_o} = {s_axis_sdi_tdata, s_axis_sdi_tlast};
  assign sdi_valid_o = s_axis_sdi_tvalid && !closing_q;
  assign s_axis_sdi_tready = closing_q ? open_q.sdi : sdi_ready_i;

  assign {kdi_data_o, kdi_last_o} = {s_axis_kdi_tdata, s_axis_kdi_tlast};
  assign kdi_valid_o = s_axis_kdi_tvalid && !closing_q;
  assign s_axis_kdi_tready = closing_q ? open_q.kdi : kdi_ready_i;

  assign {rdi_data_o, rdi_valid_o} = {s_axis_rdi_tdata, s_axis_rdi_tvalid};
  assign s_axis_rdi_tready = rdi_ready_i;

  // While closing_q the core gets no instruction, so it offers nothing.
  pqa_axis_outlet u_pdo (
      .clk_i(aclk),
      .rst_i(!aresetn),
      .abort_i(abort_req),
      .zeroise_i(zeroise_req),
      .closing_i(closing_q),
      .open_o(pdo_open),
      .data_i(pdo_data_i),
      .last_i(pdo_last_i),
      .valid_i(pdo_valid_i),
      .tdata_o(m_axis_pdo_tdata),
      .tlast_o(m_axis_pdo_tlast),
      .tuser_o(m_axis_pdo_tuser),
      .tvalid_o(m_axis_pdo_tvalid),
      .tready_i(m_axis_pdo_tready)
  );
  assign pdo_ready_o = m_axis_pdo_tready;

  pqa_axis_outlet u_sdo (
      .clk_i(aclk),
      .rst_i(!aresetn),
      .abort_i(abort_req),
      .zeroise_i(zeroise_req),
      .closing_i(closing_q),
      .open_o(sdo_open),
      .data_i(sdo_data_i),
      .last_i(sdo_last_i),
      .valid_i(sdo_valid_i),
      .tdata_o(m_axis_sdo_tdata),
      .tlast_o(m_axis_sdo_tlast),
      .tuser_o(m_axis_sdo_tuser),
      .tvalid_o(m_axis_sdo_tvalid),
      .tready_i(m_axis_sdo_tready)
  );
  assign sdo_ready_o = m_axis_sdo_tready;

endmodule
