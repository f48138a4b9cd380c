// What the API shell and a scheme's core exchange. pqa_shell.sv states the rules.
package pqa_shell_pkg;

  localparam int unsigned SizeWidth = 24;
  typedef logic [SizeWidth-1:0] size_t;

  // The instruction in progress.
  typedef struct packed {
    logic [3:0] opcode;
    logic [7:0] set_id;
    logic [7:0] batch;
  } command_t;

  // The core's answer to a command: whether it can run it, and its set's sizes in bytes.
  // An output's size is that of the whole batch. For DECRYPT, secret_bytes is the plaintext field's.
  typedef struct packed {
    logic  has_set;
    logic  has_opcode;
    logic  has_batch;
    size_t public_key_bytes;
    size_t private_key_bytes;
    size_t ciphertext_bytes;
    size_t secret_bytes;
    size_t signature_bytes;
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

  // The rest is private to the shell.

  // One field of an instruction. A message has any length, so its `bytes` means nothing.
  typedef struct packed {
    logic       present;
    logic [3:0] kind;
    size_t      bytes;
  } field_t;

  // What an opcode reads and writes.
  typedef struct packed {
    field_t first_in;
    field_t second_in;
    field_t public_out;
    field_t secret_out;
  } plan_t;

endpackage
