// HPPK DS for any processor.
#define DS_OPERATION(name) pqa_hppk_ds_portable_##name
#include "cpu/hppk/ds.h"
