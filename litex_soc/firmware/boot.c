// A boot loader that runs an image only if its ML-DSA signature verifies.
//
// The image is copied to RAM first, and the copy is what is verified and run: the flash that it
// came from could change between a check and a use. Here a constant stands for the flash.
#include "signed_image.h"
#include "soc_core.h"

// A signed image is this header and then its code.
typedef struct __attribute__((packed)) {
    char magic[2];
    uint32_t code_bytes;
} image_header;

// The MESSAGE field as it lies in RAM. With a header of 6 bytes, the code is aligned.
typedef struct {
    uint64_t form;
    uint8_t is_prehashed, context_bytes; // FIPS 204 puts these before the message
    image_header header;
    uint8_t code[];
} loaded_image;

typedef void entry_point(void (*print)(const char *));

static loaded_image *const loaded = (loaded_image *)SOC_MAIN_RAM_BASE;
static _Alignas(4) uint8_t signature[sizeof flash_signature];

static void read_flash(void) {
    *loaded = (loaded_image){.form = MESSAGE_FORM};
    memcpy(&loaded->header, flash_image, sizeof flash_image);
    memcpy(signature, flash_signature, sizeof signature);
}

// Any result but PQA_RESULT_OK keeps the image from running.
static pqa_result verify(void) {
    // The length is not trusted yet.
    if (memcmp(loaded->header.magic, "PQ", sizeof loaded->header.magic) != 0 ||
        loaded->header.code_bytes > SOC_MAIN_RAM_SIZE - sizeof *loaded)
        return PQA_RESULT_FAILED;
    pqa_request request = {
        .opcode = PQA_OPCODE_VERIFY,
        .set_id = SET_ID,
        .key_place = PQA_KEY_WITH_REQUEST,
        .key = {trusted_key, sizeof trusted_key},
        .message = {(const uint8_t *)loaded, sizeof *loaded + loaded->header.code_bytes},
        .input = {signature, sizeof signature},
    };
    return core_run(&request);
}

static pqa_result boot(const char *what) {
    soc_print(what);
    const uint32_t began = soc_cycles();
    const pqa_result result = verify();
    const uint32_t cycles = soc_cycles() - began;
    soc_print(result == PQA_RESULT_OK ? ": verified in " : ": refused in ");
    soc_print_number(cycles, 0);
    soc_print(" cycles\n");
    if (result == PQA_RESULT_OK) {
        soc_invalidate_code_cache();
        ((entry_point *)loaded->code)(soc_print);
    }
    return result;
}

void soc_main(void) {
    _Static_assert(sizeof flash_image <= SOC_MAIN_RAM_SIZE - offsetof(loaded_image, header),
                   "the image fits the RAM");
    soc_require(core_open(CORE_TIMEOUT_MS) == PQA_RESULT_OK, "the core opens");

    read_flash();
    loaded->code[loaded->header.code_bytes - 1] ^= 1;
    soc_require(boot("an image with one bit changed") == PQA_RESULT_FAILED, "it is refused");

    read_flash();
    signature[0] ^= 1;
    soc_require(boot("a signature with one bit changed") == PQA_RESULT_FAILED, "it is refused");

    read_flash();
    loaded->header.code_bytes = UINT32_MAX;
    soc_require(boot("an image longer than the RAM") == PQA_RESULT_FAILED, "it is refused");

    read_flash();
    soc_require(boot("the image as signed with " SET_NAME) == PQA_RESULT_OK, "it is accepted");
}
