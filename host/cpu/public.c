#include "cpu/public.h"

bool pqa_make_public(bool fact) {
    return fact;
}
