// HQC v5.1.0: its sets, the core's memory map, and what the controller and the units exchange.
//
// pqa_hqc_field_pkg has the field. Symbols are those of docs/schemes/hqc/formats.md.
package pqa_hqc_pkg;

  localparam int unsigned Sets = 3;

  typedef logic [1:0] set_t;
  typedef logic [63:0] word_t;
  typedef logic [15:0] position_t;  // of a coefficient
  typedef logic [10:0] address_t;

  // A value for each set, indexed by set_t.
  typedef logic [Sets-1:0][31:0] set_table_t;

  function automatic set_table_t set_table(int unsigned hqc1, int unsigned hqc3, int unsigned hqc5);
    return {hqc5, hqc3, hqc1};
  endfunction

  // The entry of a set, plus a constant. Each bit is a function of `set` alone, so one LUT.
  function automatic int unsigned for_set(set_t set, set_table_t values, int plus = 0);
    unique case (set)
      2'd1: return values[1] + plus;
      2'd2: return values[2] + plus;
      default: return values[0] + plus;
    endcase
  endfunction

  function automatic set_table_t times(set_table_t values, int unsigned factor);
    return set_table(values[0] * factor, values[1] * factor, values[2] * factor);
  endfunction

  // Rounded up.
  function automatic set_table_t divided(set_table_t values, int unsigned divisor);
    set_table_t quotients;
    for (int set = 0; set < Sets; set++) quotients[set] = (values[set] + divisor - 1) / divisor;
    return quotients;
  endfunction

  function automatic set_table_t remainders(set_table_t values, int unsigned divisor);
    return set_table(values[0] % divisor, values[1] % divisor, values[2] % divisor);
  endfunction

  localparam set_table_t RingBits = set_table(17669, 35851, 57637);  // n
  localparam set_table_t KeyWeight = set_table(67, 101, 132);  // w
  localparam set_table_t NoiseWeight = set_table(76, 114, 150);  // r
  localparam set_table_t MessageBytes = set_table(16, 24, 32);  // k
  localparam set_table_t Correctable = set_table(15, 16, 29);  // t
  localparam set_table_t Copies = set_table(3, 5, 5);  // c

  localparam set_table_t ParityBytes = times(Correctable, 2);
  localparam set_table_t MessageWords = divided(MessageBytes, 8);
  localparam set_table_t RingBytes = divided(RingBits, 8);  // N
  // In every set a polynomial's last word is partial, and v is all of its words but that one.
  localparam set_table_t RingWords = divided(RingBits, 64);
  localparam set_table_t TailBits = remainders(RingBits, 64);
  localparam set_table_t TailBytes = remainders(RingBytes, 8);
  localparam set_table_t TailByteBits = times(TailBytes, 8);

  localparam int unsigned SeedWords = 4;  // a hash and a shared secret have as many
  localparam int unsigned SaltWords = 2;

  // A key's y and x always examine 2w + KeyMargin candidates, where 24 would already fall short
  // less than once in 2^94 keys.
  localparam int unsigned KeyMargin = 32;

  function automatic set_table_t key_stream_words();
    set_table_t words;
    for (int s = 0; s < Sets; s++) words[s] = (3 * (2 * KeyWeight[s] + KeyMargin) + 7) / 8;
    return words;
  endfunction

  localparam set_table_t KeyStreamWords = key_stream_words();  // of stream(d)
  localparam set_table_t NoiseStreamWords = divided(times(NoiseWeight, 12), 8);  // of stream(theta)

  // The ones below a count of bits that depends on the set.
  function automatic word_t low_bits(set_t set, set_table_t count);
    word_t mask = '0;
    for (int s = 0; s < Sets; s++) if (set == set_t'(s)) mask = ~('1 << count[s]);
    return mask;
  endfunction

  // One word of the string that continues `lower` with `upper`, moved up by a count of bits.
  function automatic word_t moved_up(set_t set, set_table_t count, word_t upper, word_t lower);
    word_t word = upper << count[0] | lower >> 64 - count[0];
    for (int s = 1; s < Sets; s++) begin
      if (set == set_t'(s)) word = upper << count[s] | lower >> 64 - count[s];
    end
    return word;
  endfunction

  // The text memory holds what is hashed or sent. Values that one hash reads or writes together
  // are neighbours.
  localparam address_t PublicHashAt = 0;  // H(ek) of the public slot
  localparam address_t PrivateHashAt = 4;  // H(ek) of the private slot; `a` during its load
  localparam address_t SigmaAt = 8;
  localparam address_t ScratchAt = 40;  // from here to TextAt, all is erased after each operation
  localparam address_t CoinsAt = 40;  // the seed, or m and the salt
  localparam address_t SecretAt = 48;  // K; `a` during key generation
  localparam address_t ThetaAt = 52;
  localparam address_t RejectionAt = 56;  // J's result
  localparam address_t KeyStreamSeedAt = 60;  // d
  localparam address_t TextAt = 64;  // the public key, which starts with rho, or the ciphertext
  // In a key memory. s has the same place as in the text memory, so that one write serves both.
  localparam address_t KeySAt = TextAt + address_t'(SeedWords);
  localparam address_t KeyHAt = 1024;
  // In the memory of the received ciphertext, whose u is at 0.
  localparam address_t ReceivedVAt = 1024;
  // In the sampler's memory of random bytes.
  localparam address_t PrivateStreamAt = 256;

  // The instruction in progress. Exactly one of its flags is set.
  typedef struct packed {
    set_t set;
    logic loads_public;
    logic loads_private;
    logic generates;
    logic encapsulates;
    logic decapsulates;
  } mode_t;

  // A word on the write bus. A source that has none drives all zeros, so the bus is an OR.
  typedef struct packed {
    logic     to_text;
    logic     to_public_key;
    logic     to_private_key;
    logic     to_sampler;
    logic     to_filler;
    address_t address;
    word_t    data;
  } write_t;

  // While active, every memory that is not on the write bus stores zero at this address.
  typedef struct packed {
    logic     active;
    address_t address;
  } sweep_t;

  // A word for the lanes' copies of a dense operand.
  typedef struct packed {
    logic       valid;
    logic       operand;
    logic [9:0] index;
    word_t      data;
  } fill_t;

  // A bit of the bitmap to test and set, or a word of it to read and clear.
  typedef struct packed {
    logic      valid;
    logic      sets;
    position_t position;
  } probe_t;

  // A request for half of the inner codeword of one byte of encode(m).
  typedef struct packed {
    logic       valid;
    logic       last_use;  // the byte may be erased
    logic       upper_half;
    logic [6:0] index;
  } lookup_t;

  // One bit for each unit: those to launch, those that are busy, or those to wait for.
  typedef struct packed {
    logic intake;
    logic reader;
    logic hasher;
    logic filler;
    logic sampler;
    logic multiplier;
    logic combiner;
    logic encoder;
    logic decoder;
    logic scratch_eraser;
    logic stream_eraser;
    // Never launched: these are busy as a result of the others' work.
    logic outlet;      // the reader's words have not all been taken
    logic first_list;  // the hasher has not yet written the bytes of r2
    logic products;    // a product has not been read and erased
  } units_t;

  // The reader's jobs. A span that is not a prefix ends the hash's input.
  typedef enum logic [3:0] {
    ReadSeed,
    ReadA,
    ReadD,
    ReadRho,
    ReadKey,
    ReadHashPrefix,
    ReadMessage,
    ReadTheta,
    ReadRejectionPrefix,
    ReadCiphertext,
    SendSeed,
    SendSecret,
    SendKey,
    SendCiphertext
  } span_e;

  // The other units' jobs, each named for its result.
  typedef enum logic [2:0] {
    HashASigma,
    HashDRho,
    HashKeyStream,
    HashH,
    HashKeyDigest,
    HashKTheta,
    HashNoiseStream,
    HashRejection
  } hash_e;

  typedef enum logic [2:0] {
    ListY,
    CountX,
    MarkX,
    ListR2,
    MarkE,
    MarkR1,
    MarkReplaced,
    Unmark
  } sample_e;

  // Bit 0 names the operand.
  typedef enum logic [2:0] {
    FillFromBus  = 3'b000,
    FillHToFirst = 3'b010,
    FillHToOther = 3'b011,
    FillSToFirst = 3'b100,
    FillSToOther = 3'b101
  } fill_e;

  typedef enum logic [2:0] {
    KeyTimesFirst   = 3'b000,
    NoiseTimesFirst = 3'b010,
    NoiseTimesOther = 3'b011,
    EraseList       = 3'b100
  } multiply_e;

  typedef enum logic [2:0] {
    CombineS,
    CombineU,
    CombineV,
    CombineNoisyCodeword
  } combine_e;

  // A line of the program. One that launches nothing ends the operation.
  typedef struct packed {
    units_t     awaited;
    units_t     launched;
    span_e      span;
    logic [2:0] job;
  } order_t;

  typedef logic [6:0] line_t;

  localparam line_t LoadPublicLine = 0;
  localparam line_t LoadPrivateLine = 8;
  localparam line_t KeygenLine = 32;
  localparam line_t EncapsLine = 56;
  localparam line_t DecapsLine = 88;

endpackage
