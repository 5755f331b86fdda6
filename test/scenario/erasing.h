/* For the tests of erasure. All that is Ada's holds her name or the word "secret". */
#ifndef TEST_SCENARIO_ERASING_H
#define TEST_SCENARIO_ERASING_H

#include "world.h"

#define ADA "{'platform': 't', 'sender_id': 'u1'}"
#define BO "{'sender_id': 'u2', 'sender_name': 'Bo'}"

void erase_as(int pid);         /* erases Ada, and waits for the answer */
const ndfc_value *tables(void); /* their names */
void assert_gone(void);

#endif
