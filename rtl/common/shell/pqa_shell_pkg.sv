// What the API shell and a scheme's core exchange. pqa_shell.sv states the rules.
package pqa_shell_pkg;
  import pqa_protocol_pkg::*;

  localparam int unsigned SizeWidth = 24;
  typedef logic [SizeWidth-1:0] size_t;
  typedef logic [7:0] coin_count_t;  // of 64-bit words

  // Bit n stands for opcode n. A core joins these for the shell's `Operations`.
  typedef logic [15:0] operations_t;
  // verilator lint_off UNUSEDPARAM
  localparam operations_t RunsLoadPublic = 16'b1 << OpcodeLoadPublic;
  localparam operations_t RunsLoadPrivate = 16'b1 << OpcodeLoadPrivate;
  localparam operations_t RunsKeygen = 16'b1 << OpcodeKeygen;
  localparam operations_t RunsEncaps = 16'b1 << OpcodeEncaps;
  localparam operations_t RunsDecaps = 16'b1 << OpcodeDecaps;
  localparam operations_t RunsSign = 16'b1 << OpcodeSign;
  localparam operations_t RunsVerify = 16'b1 << OpcodeVerify;
  localparam operations_t RunsEncrypt = 16'b1 << OpcodeEncrypt;
  localparam operations_t RunsDecrypt = 16'b1 << OpcodeDecrypt;
  localparam operations_t RunsLoads = RunsLoadPublic | RunsLoadPrivate;
  localparam operations_t RunsKem = RunsLoads | RunsKeygen | RunsEncaps | RunsDecaps;
  // verilator lint_on UNUSEDPARAM

  // The youngest request.
  typedef struct packed {
    logic [3:0] opcode;
    logic [7:0] set_id;
    logic [7:0] batch;
    logic       with_key;  // its key comes with its input, and is for this request alone
    logic       keep_key;  // a KEYGEN whose private key goes to the slot, and is no result
  } command_t;

  // The core's answer to a command: whether it can run it, and its set's sizes in bytes.
  // An output's size is that of the whole batch. For DECRYPT, secret_bytes is the plaintext field's.
  typedef struct packed {
    logic        has_set;
    logic        has_opcode;
    logic        has_batch;
    logic        has_with_key;
    logic        has_keep_key;
    coin_count_t coin_words;  // for an opcode that draws coins: exactly so many, or 0 if that varies
    size_t       public_key_bytes;
    size_t       private_key_bytes;
    size_t       ciphertext_bytes;
    size_t       secret_bytes;
    size_t       signature_bytes;
  } profile_t;

  // One word of an input field, without its framing. Only a field's last word may hold fewer than
  // 8 bytes, and the bytes beyond `count` are zero. A last word may hold none.
  typedef struct packed {
    logic [63:0] data;
    logic [3:0]  count;
    logic        last;
    logic        is_message;
  } field_word_t;

  // One word of a public key from kdi. The bytes beyond the key's end are zero.
  localparam int unsigned KeyWordBytes = 16;
  typedef struct packed {
    logic [8*KeyWordBytes-1:0] data;
    logic                      last;
  } key_word_t;

  // A place for the shell's outputs that a core without Duplex leaves unused.
  typedef struct packed {
    field_word_t field;
    logic field_valid, result_ready, retire, private_loaded, public_loaded;
  } duplex_outputs_t;

  // The rest is private to the shell.

  // One field of a request. A message has any length, so its `bytes` means nothing.
  typedef struct packed {
    logic       present;
    logic [3:0] kind;
    size_t      bytes;
  } field_t;

  // What a request reads: up to three fields from pdi, in order, and one from sdi.
  typedef struct packed {field_t first, second, third, secret;} inputs_t;

  // What a request's answer needs once its input is in. The queue holds one for each request.
  typedef struct packed {
    field_t      public_out;
    field_t      secret_out;
    coin_count_t coin_words;
  } ticket_t;

  // How the control treats a request.
  typedef struct packed {
    logic identifies, zeroises;  // the shell runs these itself
    logic fills_a_slot;
    logic runs_alone;            // it waits for every earlier status
    logic draws_coins;
    logic overlaps;              // it moves to the queue once its input is in
  } traits_t;

endpackage
