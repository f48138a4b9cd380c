// The driver's two halves: requests.c fills the input lanes, and answers.c empties the output
// lanes.
#ifndef PQA_DRIVER_STREAMS_H
#define PQA_DRIVER_STREAMS_H

#include "driver/driver.h"

// Refills each input that has run dry, from the oldest request that still has words for it.
pqa_result pqa_offer_requests(pqa_driver *driver);
// Whether the words of the oldest request have all gone, but for its coins.
bool pqa_oldest_is_sent(const pqa_driver *driver);
// Moves every input past the oldest request, which has its status.
void pqa_pass_oldest(pqa_driver *driver);

// Makes the outputs ready for the answer to the oldest request.
void pqa_await_answer(pqa_driver *driver);
// Checks what has arrived, and makes room for what is due next. Once the answer is whole, it sets
// *is_whole and gives the request's result.
pqa_result pqa_read_answer(pqa_driver *driver, bool *is_whole);

#endif
