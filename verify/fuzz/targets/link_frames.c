// Finding a reply among the bytes from a serial port. The input is a size of read, and the bytes.
//
// However they are cut into reads, the result must be that of one plain pass over all of them.
#include "fake_port.h"
#include "serial_line.h"

static unsigned requests;

static void on_request(uint64_t header) {
    CHECK(PQA_GET(REQUEST_NUMBER, header) == FIRST_NUMBER);
    requests++;
}

// Returns no bytes if the reply is absent.
static pqa_bytes first_reply(pqa_bytes rest) {
    while (rest.len >= WORD) {
        pqa_bytes after = rest;
        const uint64_t header = take_number(&after, WORD);
        const size_t count = PQA_GET(REPLY_WORDS, header), len = (1 + count) * WORD;
        const bool may_start = rest.data[0] == PQA_FRAME_REPLY_SYNC &&
                               count <= PQA_FRAME_MOST_WORDS &&
                               rest.len >= len + PQA_FRAME_CRC_BYTES;
        take_bytes(&after, count * WORD);
        if (!may_start ||
            take_number(&after, PQA_FRAME_CRC_BYTES) != frame_checksum(rest.data, len))
            take_bytes(&rest, 1);
        else if (PQA_GET(REPLY_NUMBER, header) == FIRST_NUMBER)
            return (pqa_bytes){rest.data, len};
        else
            rest = after;
    }
    return (pqa_bytes){rest.data, 0};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    pqa_bytes input = {data, len};
    port_reset(1 + take_number(&input, 2), on_request);
    port_send(input.data, input.len);

    pqa_line line;
    pqa_reply reply;
    pqa_error error;
    CHECK(pqa_line_open(&line, &error, "") == PQA_OK);
    pqa_line_ask(&line, PQA_PUT(REQUEST_KIND, PQA_REQUEST_PDI), NULL, 0);
    // The request is sent again only once the line has fallen silent.
    for (requests = 0; line.waiting && requests < 2;)
        CHECK(pqa_line_wait(&line, &error, &reply, 0) == PQA_OK);

    const pqa_bytes expected = first_reply(input);
    CHECK(line.waiting == (expected.len == 0));
    CHECK(line.waiting || same((const uint8_t *)&reply, expected.len, expected.data, expected.len));
    return 0;
}
